"""The site's boards, for each population apart, the rows behind them, and a head to head."""

from brierbook.arena import forecasters, tournaments
from brierbook.arena.cohorts import Cohort, cohorts
from brierbook.errors import BrierbookError
from brierbook.model.records import Person
from brierbook.reports import card_grids, standings
from brierbook.reports.contributions import Contributions
from brierbook.scoring.periods import read_period
from brierbook.scoring.timed.boards import Summed
from brierbook.web import board_readouts, listings, readouts
from brierbook.web.access import Access
from brierbook.web.forms import in_plain_words
from brierbook.web.replies import Page, Records, Reply
from brierbook.web.routing import Routes
from brierbook.web.visits import Visit, address

routes = Routes()
BOARDS = {
    "brier": "Brier",
    "blind": "Blind",
    "peer": "Peer",
    "baseline": "Baseline",
    "writing": "Question writing",
    "comments": "Comments",
}
_SUMMED: dict[Summed, None] = {"peer": None, "baseline": None}
_APART, _ALONE, _ROWS = 15, 50, 100


@routes.get("/boards", Access.READER)
def boards(visit: Visit) -> Reply:
    board, groups = visit.choice("board", BOARDS, "brier"), {c.key: c for c in cohorts(visit.view)}
    chosen, part = visit.choice("cohort", {"": None, **groups}, ""), readouts.Slice.of(visit)
    period = read_period(visit.query.get("period") or None, visit.settings.zone)
    early = "early" in visit.query
    shown = [groups[chosen]] if chosen else board_readouts.populations(visit)
    horizons = {"": "Any horizon"} | {h: h.capitalize() for h in board_readouts.horizons(visit)}
    # The tabs keep the query, so the other boards pass over a horizon that was chosen here.
    horizon = visit.choice("horizon", horizons, "") if board == "brier" else ""
    sections = []
    for cohort in shown:
        league = board_readouts.site_league(
            visit, board, cohort, part, period, early=early, horizon=horizon or None
        )
        most, mixed = _ALONE if len(shown) == 1 else _APART, not cohort.is_population
        scope = _scope(visit, board, cohort) if board in _SUMMED else None
        found = listings.standings_of(
            visit, league, cohort.key, most=most, mixed=mixed, scope=scope
        )
        sections.append((cohort, found))
    periods = {name for _, found in sections for name in found.league.periods}
    filters = {
        "cohort": {"": "Each population"} | {key: group.name for key, group in groups.items()},
        "period": {"": "Any period"}
        | {p: p for p in sorted({*periods, *[str(period)] * bool(period)}, reverse=True)},
        "domain": listings.domain_choices(visit),
        **({"horizon": horizons} if board == "brier" else {}),
        "window": readouts.WINDOWS,
        "times": readouts.TIMES,
    }
    context = {
        "boards": BOARDS,
        "board": board,
        "sections": sections,
        "filters": filters,
    }
    return Page(
        "boards.html",
        "Boards",
        context,
        {name: table for _, found in sections for name, table in found.tables.items()},
        {name: figure for _, found in sections for name, figure in found.figures.items()},
    )


@routes.get("/people/{person:int}/contributions", Access.READER)
def contributions(visit: Visit, person: int) -> Reply:
    who = forecasters.person(visit.view, person)
    if (tournament := visit.number("tournament")) is None:
        found, where, back = _on_the_site(visit, who)
    else:
        found, where, back = _in_a_tournament(visit, tournament)
    reckoning, rows = found.of(who)
    context = {
        "person": who,
        "found": found,
        "reckoning": reckoning,
        "rows": listings.page_of(visit, rows, _ROWS),
        "is_weighted": any(row.weight != 1 for row in rows),
        "where": list(filter(None, where)),
        "back": back,
        "rules": address("/method", {"tournament": tournament}),
        "write": standings.writer(found.board),
    }
    tables: dict[str, Records] = {"contributions": rows, "standing": [reckoning]}
    return Page("contributions.html", f"Contributions of {who.name}", context, tables)


@routes.get("/compare", Access.READER)
def compare(visit: Visit) -> Reply:
    names = [visit.query.get(side, "") for side in "ab"]
    if not all(names):
        return Page("compare.html", "Head to head", {"found": None, "lines": []})
    try:
        pair = [visit.people[forecasters.find(visit.view, name)] for name in names]
        found, rulebook = board_readouts.comparison(visit, *pair)
    except BrierbookError as error:
        return Page("compare.html", "Head to head", {"found": None, "lines": in_plain_words(error)})
    grid = card_grids.head_to_head(found, rulebook) if found.n else None
    context = {"found": found, "pair": pair, "grid": grid, "lines": []}
    records = listings.with_populations(visit, found.to_frame().to_dicts(), "a", "b")
    return Page("compare.html", "Head to head", context, {"comparison": records})


def _scope(visit: Visit, board: str, cohort: Cohort) -> dict[str, object]:
    """Return the query that a board and its contributions share."""
    kept = {name: visit.query.get(name) for name in ("period", "domain", "window", "times")}
    return {"board": board, "cohort": cohort.key, **kept, "early": int("early" in visit.query)}


def _on_the_site(visit: Visit, who: Person) -> tuple[Contributions, list[str | None], str]:
    """Return the rows, their scope in words, and the address of their board."""
    board, part = visit.choice("board", _SUMMED, "peer"), readouts.Slice.of(visit)
    cohort = board_readouts.cohort_of(visit, who, visit.query.get("cohort"))
    period = read_period(visit.query.get("period") or None, visit.settings.zone)
    early = "early" in visit.query
    found = board_readouts.site_contributions(visit, board, cohort, part, period, early=early)
    where = [
        cohort.name,
        str(period) if period else None,
        part.domain,
        readouts.WINDOWS[visit.query["window"]] if part.since else None,
        readouts.TIMES["witnessed"] if part.own_only else None,
        "Early outcomes too" if early and not period else None,
    ]
    return found, where, address("/boards", _scope(visit, board, cohort))


def _in_a_tournament(visit: Visit, position: int) -> tuple[Contributions, list[str | None], str]:
    tournament = tournaments.find(visit.gate, position)
    rounds = dict.fromkeys(board_readouts.rounds(visit, tournament))
    round_ = visit.choice("round", rounds, "") or None
    found = board_readouts.tournament_contributions(visit, tournament, round_)
    back = address(f"/tournaments/{position}", {"round": round_})
    return found, [tournament.terms.name, round_], back
