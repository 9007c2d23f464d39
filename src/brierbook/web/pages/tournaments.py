"""Tournaments, as their members and the room see them."""

from brierbook.arena import search, showing, tournaments
from brierbook.arena.search import Filter
from brierbook.web import board_readouts, listings
from brierbook.web.access import Access
from brierbook.web.replies import Page, Redirect, Reply
from brierbook.web.routing import Routes
from brierbook.web.visits import Visit

routes = Routes()
_AT = "/tournaments/{tournament:int}"
_BOARDS = {"tournament": "Standings", "brier": "Brier", "blind": "Blind", "relative": "Relative"}
_PROJECTED, _REFRESH = 10, "30"


@routes.get("/tournaments", Access.READER)
def tournament_list(visit: Visit) -> Reply:
    view, cut = visit.view, visit.cut
    shown = listings.page_of(visit, tournaments.visible(visit.gate, cut))
    records = [
        {
            "position": each.position,
            "name": each.terms.name,
            "description": each.terms.description,
            "private": each.private,
            "blind": each.blind,
            "questions": len(tournaments.listed(view, cut, each.position)),
            "prize_pool": each.terms.rulebook.tournament.prize_pool,
        }
        for each in shown.items
    ]
    context = {"shown": shown, "records": records}
    return Page("tournaments.html", "Tournaments", context, {"tournaments": records})


@routes.get(_AT, Access.READER)
def tournament_page(visit: Visit, tournament: int) -> Reply:
    view, cut, found = visit.view, visit.cut, tournaments.find(visit.gate, tournament)
    rounds = {"": "All rounds"} | {r: r for r in board_readouts.rounds(visit, found)}
    board, round_ = visit.choice("board", _BOARDS, "tournament"), visit.choice("round", rounds, "")
    league, is_final = board_readouts.tournament_league(visit, found, board, round_ or None)
    scope = {"tournament": tournament, "round": round_} if board == "tournament" else None
    standings = listings.standings_of(visit, league, "standings", most=25, mixed=True, scope=scope)
    wanted = Filter(tournament=tournament, round=round_ or None)
    shown = listings.paged(
        visit, lambda most, skip: search.find(visit.gate, wanted, most=most, skip=skip)
    )
    cards, members = listings.cards(visit, shown.items), tournaments.members(view, cut, tournament)
    reasons = tournaments.taken_out(view, cut, tournament)
    taken_out = [(q, reasons[q.position]) for q in showing.questions(visit.gate, cut, reasons)]
    teams = board_readouts.teams(visit, found, league, is_final=is_final)
    herding = board_readouts.tournament_herding(visit, tournament) if board == "blind" else None
    changed = tournaments.amendments(view, tournament)
    context = {
        "t": found,
        "boards": _BOARDS,
        "board": board,
        "rounds": rounds,
        "standings": standings,
        "is_final": is_final,
        "is_frozen": board_readouts.is_frozen(visit, found),
        "teams": teams,
        "members": members,
        "team_names": sorted({team for team in members.values() if team}),
        "shown": shown,
        "cards": cards,
        "herding": herding,
        "taken_out": taken_out,
        "changes": [(event, changed[event.position]) for event in listings.events(visit, changed)],
    }
    tables = {
        "standings": standings.records,
        **standings.tables,
        "teams": teams,
        **({"herding": [herding]} if herding else {}),
        "questions": listings.records_of(cards),
        "taken-out": [
            {"question": q.position, "title": q.title, "reason": why} for q, why in taken_out
        ],
    }
    facts = {"name": found.terms.name, "final": is_final}
    return Page("tournament.html", found.terms.name, context, tables, standings.figures, facts)  # type: ignore[arg-type]


@routes.post(f"{_AT}/join", Access.MEMBER, back=tournament_page)
def join(visit: Visit, tournament: int) -> Reply:
    with visit.member.writing() as (writer, gate):
        tournaments.join(
            writer, tournaments.find(gate, tournament), visit.form["team"], invited=False
        )
    return Redirect(f"/tournaments/{tournament}", "You are in.")


@routes.get(f"{_AT}/projector", Access.READER)
def projector(visit: Visit, tournament: int) -> Reply:
    found = tournaments.find(visit.gate, tournament)
    league, is_final = board_readouts.tournament_league(visit, found, "tournament")
    open_now = search.find(visit.gate, Filter(tournament=tournament, stage="open"), most=4)
    standings = listings.standings_of(visit, league, "standings", most=_PROJECTED, mixed=True)
    context = {
        "t": found,
        "is_final": is_final,
        "standings": standings,
        "leaders": league.board.standings[:_PROJECTED] if league.board else (),
        "teams": board_readouts.teams(visit, found, league, is_final=is_final)[:5],
        "cards": listings.cards(visit, open_now),
    }
    headers = {} if is_final else {"refresh": _REFRESH}
    tables = {"standings": standings.records}
    return Page("projector.html", found.terms.name, context, tables, headers=headers)
