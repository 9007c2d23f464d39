"""What the resolver has done, and the policy that approves its outcomes."""

from brierbook.arena import states
from brierbook.arena.resolver import attempts, metrics
from brierbook.reports import documents, resolver_sheets
from brierbook.web import listings
from brierbook.web.access import Access
from brierbook.web.replies import Page, Redirect, Reply
from brierbook.web.routing import Routes
from brierbook.web.visits import Visit

routes = Routes()


@routes.get("/resolver", Access.READER)
def resolver(visit: Visit) -> Reply:
    gate, named = visit.gate, visit.query.get("question")
    only = states.find_through(gate, named).position if named else None
    shown = listings.paged(
        visit, lambda most, skip: attempts.latest(gate, most=most, skip=skip, question=only)
    )
    found, tried = metrics.metrics(gate), attempts.read(gate, shown.items)
    grids = resolver_sheets.tables(found)
    context = {
        "found": found,
        "grids": grids,
        "shown": shown,
        "tried": tried,
        "about": listings.questions_of(visit, listings.events(visit, shown.items)),
        "only": only and visit.question(only),
    }
    tables = {**grids, "attempts": tried}
    return Page("resolver.html", "The resolver", context, tables, facts=documents.as_dict(found))  # type: ignore[arg-type]


@routes.post("/resolver/policy", Access.REVIEWER, back=resolver)
def switch(visit: Visit) -> Reply:
    policy = visit.member.resolver.auto(on=visit.form["automatic"] == "on")
    return Redirect("/resolver", f"Automatic approval is {'on' if policy else 'off'}.")


@routes.post("/questions/{question:int}/crisis", Access.MEMBER, back=None)
def mark_crisis(visit: Visit, question: int) -> Reply:
    visit.member.resolver.set(question, crisis=True)
    return Redirect(f"/questions/{question}", "A person must now approve its outcome.")
