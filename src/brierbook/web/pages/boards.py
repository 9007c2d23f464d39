"""The site's boards, for each population apart, and two forecasters head to head."""

from brierbook.arena import forecasters
from brierbook.arena.cohorts import cohorts
from brierbook.errors import BrierbookError
from brierbook.reports import card_grids
from brierbook.scoring.periods import read_period
from brierbook.web import board_readouts, listings, readouts
from brierbook.web.access import Access
from brierbook.web.forms import in_plain_words
from brierbook.web.replies import Page, Reply
from brierbook.web.routing import Routes
from brierbook.web.visits import Visit

routes = Routes()
BOARDS = {
    "brier": "Brier",
    "blind": "Blind",
    "peer": "Peer",
    "baseline": "Baseline",
    "writing": "Question writing",
    "comments": "Comments",
}
_APART, _ALONE = 15, 50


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
        sections.append(
            (cohort, listings.standings_of(visit, league, cohort.key, most=most, mixed=mixed))
        )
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
