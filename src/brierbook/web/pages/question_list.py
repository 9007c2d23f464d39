"""The list of questions, with its search and filters."""

from typing import Any

from brierbook.arena import search
from brierbook.arena.search import Filter
from brierbook.web import listings
from brierbook.web.access import Access
from brierbook.web.phrases import TYPES
from brierbook.web.replies import Page, Reply
from brierbook.web.routing import Routes
from brierbook.web.visits import Visit

routes = Routes()
_STAGES = {
    "": "Any status",
    "open": "Open",
    "upcoming": "Upcoming",
    "overdue": "Awaiting an outcome",
    "decided": "Resolved or annulled",
}
_MINE = {"": "Forecast or not", "any": "Forecast by anyone"}
_OWN = {"yes": "Forecast by me", "no": "Not forecast by me"}
_TYPES = {"": "Any type", **{str(key): name for key, name in TYPES.items()}}
_ORDERS = {"": "Usual order", "new": "Newest first"}


@routes.get("/questions", Access.READER)
def questions(visit: Visit) -> Reply:
    stage: Any = visit.choice("status", _STAGES, "") or None
    kind: Any = visit.choice("type", _TYPES, "") or None
    mine = visit.choice("mine", _MINE | _OWN, "")
    wanted = Filter(
        stage=stage,
        types=[kind] if kind else None,
        words=visit.query.get("q", "")[:200],
        domain=visit.query.get("domain"),
        tournament=visit.number("tournament"),
        answered={"yes": True, "no": False}.get(mine),
        has_forecasts=mine == "any",
        newest=bool(visit.choice("order", _ORDERS, "")),
    )
    found = listings.paged(
        visit, lambda most, skip: search.find(visit.gate, wanted, most=most, skip=skip)
    )
    cards = listings.cards(visit, found.items)
    filters = {
        "status": _STAGES,
        "domain": listings.domain_choices(visit),
        "type": _TYPES,
        "mine": _MINE | _OWN if visit.person else _MINE,
        "order": _ORDERS,
    }
    context = {"cards": cards, "found": found, "filters": filters}
    following = visit.url(page=found.number + 1) if found.has_next else None
    tables = {"questions": listings.records_of(cards)}
    return Page("questions.html", "Questions", context, tables, facts={"next": following})
