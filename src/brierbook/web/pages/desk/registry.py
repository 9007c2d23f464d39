"""The registry as coders keep it, without outcomes."""

from typing import Any

from brierbook.arena.claims.checks import in_force
from brierbook.errors import NotFoundError
from brierbook.model.desk import Registration
from brierbook.reports.claims.readings import bounds_in_words
from brierbook.web import listings
from brierbook.web.access import Access
from brierbook.web.forms import Form
from brierbook.web.replies import Page, Redirect, Reply
from brierbook.web.routing import Routes
from brierbook.web.visits import Visit

routes = Routes()


@routes.get("/desk/events", Access.CODER)
def registry(visit: Visit) -> Reply:
    events = visit.member.claims.events()[::-1]
    context = {
        "shown": listings.page_of(visit, events),
        "rulebook": in_force(visit.view, visit.cut),
    }
    return Page("desk/events.html", "The registry", context, {"events": events})


@routes.post("/desk/events", Access.CODER, back=registry)
def register(visit: Visit) -> Reply:
    event = visit.member.claims.register(visit.form.needed("key"), **terms_of(visit.form))
    return Redirect(f"/desk/events/{event.position}", with_notes("It is registered.", event))


@routes.get("/desk/events/{event:int}", Access.CODER)
def event_page(visit: Visit, event: int) -> Reply:
    for found in visit.member.claims.events():
        if found.position == event:
            context = {
                "event": found,
                "threshold": bounds_in_words(found.terms.bounds),
                "rulebook": in_force(visit.view, visit.cut),
            }
            return Page("desk/event.html", found.key, context, facts={"event": found})
    raise NotFoundError("There is no such event.")


@routes.post("/desk/events/{event:int}/revise", Access.CODER, back=event_page)
def revise(visit: Visit, event: int) -> Reply:
    form = visit.form
    found = visit.member.claims.register(f"@{event}", reason=form["reason"], **terms_of(form))
    message = with_notes(f"This is version {found.terms.version}.", found)
    return Redirect(f"/desk/events/{event}", message)


@routes.post("/desk/events/{event:int}/price", Access.CODER, back=event_page)
def price(visit: Visit, event: int) -> Reply:
    form = visit.form
    form.needed("price")
    days = {name: form.needed(name) for name in ("on", "deadline")}
    visit.member.claims.price(event, form.number("price", 0), link=form["link"], **days)
    return Redirect(f"/desk/events/{event}", "The price is recorded.")


def with_notes(message: str, event: Registration) -> str:
    return " ".join([message, *(note.text for note in event.notes)])


def terms_of(form: Form) -> dict[str, Any]:
    needed = {name: form.needed(name) for name in ("template", "proposition", "area")}
    return needed | {name: form[name] for name in ("criterion", "source", "readings", "threshold")}
