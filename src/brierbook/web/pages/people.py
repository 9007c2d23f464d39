"""The forecasters, and each one's record."""

from dataclasses import asdict

from brierbook.arena import agents, forecasters, roles
from brierbook.model.figures import Group
from brierbook.reports import card_grids, frames
from brierbook.web import listings, medals, readouts
from brierbook.web.access import Access
from brierbook.web.replies import Page, Reply
from brierbook.web.routing import Routes
from brierbook.web.visits import Visit

routes = Routes()


@routes.get("/people", Access.READER)
def people(visit: Visit) -> Reply:
    wanted = visit.query.get("q", "").casefold()
    found = [person for person in visit.people.values() if wanted in person.name.casefold()]
    found.sort(key=lambda person: person.name.casefold())
    shown = listings.page_of(visit, found, 120)
    return Page("people.html", "Forecasters", {"shown": shown}, {"people": found})


@routes.get("/people/{person:int}", Access.READER)
def record(visit: Visit, person: int) -> Reply:
    who = forecasters.person(visit.view, person)
    found = readouts.record(visit, person, readouts.Slice.of(visit))
    card, close_up, awards = found.card, found.close_up, medals.awards(visit, person)
    context = {
        "person": who,
        "record": found,
        "versions": agents.history(visit.view, person),
        "grid": card_grids.scorecard(card, found.rulebook) if card and card.brier else None,
        "awards": awards,
        "vouching": listings.events(visit, roles.verifications(visit.view, person))[:1],
        "rows": listings.page_of(visit, found.rows),
        "filters": {
            "domain": listings.domain_choices(visit),
            "window": readouts.WINDOWS,
            "times": readouts.TIMES,
        },
    }
    cards = [Group({}, (card,) if card else ())]
    grids = {"surprises": close_up.surprises, "domains": close_up.by_domain} if close_up else {}
    tables = {
        "questions": found.rows,
        "scorecard": lambda: frames.scorecards(cards).to_dicts(),
        "calibration": card.calibration if card else (),
        "medals": awards,
        **({"versions": found.versions} if who.operator else {}),
        **{name: grid for name, grid in grids.items() if grid},
    }
    figures = {"calibration": close_up.calibration, "trend": close_up.trend} if close_up else {}
    return Page("record.html", who.name, context, tables, figures, asdict(who))  # type: ignore[arg-type]
