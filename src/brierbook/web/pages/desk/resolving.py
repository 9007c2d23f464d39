"""A resolver's queue, the page on which an event is resolved, and challenges to outcomes."""

from brierbook.arena.claims.corrections import finding_in_words
from brierbook.reports.claims import desk_sheets
from brierbook.reports.claims.readings import bounds_in_words
from brierbook.web import listings
from brierbook.web.access import Access
from brierbook.web.replies import Page, Redirect, Reply
from brierbook.web.routing import Routes
from brierbook.web.visits import Visit

routes = Routes()


@routes.get("/desk/outcomes", Access.RESOLVER)
def queue(visit: Visit) -> Reply:
    tasks = visit.member.claims.due()
    context = {"shown": listings.page_of(visit, tasks)}
    return Page("desk/outcomes.html", "Outcomes to look up", context, {"events": tasks})


@routes.get("/desk/outcomes/{event:int}", Access.RESOLVER)
def outcome_page(visit: Visit, event: int) -> Reply:
    return _page(visit, event, "desk/outcome.html", "Resolve")


@routes.post("/desk/outcomes/{event:int}/resolve", Access.RESOLVER, back=outcome_page)
def resolve(visit: Visit, event: int) -> Reply:
    form = visit.form
    more = {name: form[name] or None for name in ("on", "published", "link")}
    answer = form["figure"] or form.needed("answer")
    found = visit.member.claims.resolve(event, answer, evidence=form["evidence"], **more)
    return Redirect("/desk/outcomes", desk_sheets.resolved(found).summary)


@routes.post("/desk/outcomes/{event:int}/rechecks/{entry:int}", Access.RESOLVER, back=outcome_page)
def recheck(visit: Visit, event: int, entry: int) -> Reply:
    found = visit.member.claims.recheck(entry, visit.form["verdict"], note=visit.form["note"])
    then = " Record the right one." * (found.verdict == "overturned")
    return Redirect(f"/desk/outcomes/{event}", desk_sheets.rechecked(found).summary + then)


@routes.get("/desk/events/{event:int}/challenge", Access.MEMBER)
def challenge_page(visit: Visit, event: int) -> Reply:
    return _page(visit, event, "desk/challenge.html", "Challenge the outcome of")


@routes.post("/desk/events/{event:int}/challenge", Access.MEMBER, back=challenge_page)
def challenge(visit: Visit, event: int) -> Reply:
    found = visit.member.claims.challenge(event, visit.form["ground"], note=visit.form["note"])
    return Redirect(visit.path, desk_sheets.rechecked(found).summary)


def _page(visit: Visit, event: int, template: str, verb: str) -> Page:
    found = visit.member.claims.event(event)
    context = {
        "event": found,
        "threshold": bounds_in_words(found.terms.bounds),
        "outcome": found.finding and finding_in_words(found.finding),
    }
    return Page(template, f"{verb} {found.key}", context, facts={"event": found})
