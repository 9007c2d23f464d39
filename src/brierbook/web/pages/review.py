"""The queue of proposed outcomes, and the record of everything that was changed afterwards."""

from brierbook.arena import proposals, trails
from brierbook.arena.resolver import attempts
from brierbook.model.wording import count
from brierbook.web import listings
from brierbook.web.access import Access
from brierbook.web.replies import Page, Redirect, Reply
from brierbook.web.routing import Routes
from brierbook.web.visits import Visit

routes = Routes()


@routes.get("/review", Access.REVIEWER)
def queue(visit: Visit) -> Reply:
    waiting = proposals.pending(visit.gate)
    shown = listings.page_of(visit, waiting)
    events = listings.events(visit, shown.items)[::-1]
    about = listings.questions_of(visit, events)
    batches = proposals.by_import(visit.gate)
    context = {
        "shown": shown,
        "events": events,
        "about": about,
        "behind": attempts.behind(visit.gate, shown.items),
        "stakes": proposals.forecast_by(visit.view, visit.me, {q.position for q in about.values()}),
        "imports": [(event, batches[event.position]) for event in listings.events(visit, batches)],
    }
    return Page("review.html", "Review", context, {"proposals": events})


@routes.post("/review/{entry:int}", Access.REVIEWER, back=queue)
def review(visit: Visit, entry: int) -> Reply:
    approving = visit.form["verdict"] == "approve"
    settle = visit.member.approve if approving else visit.member.reject
    settled = count(len(settle(entry, note=visit.form["note"])), "proposal")
    return Redirect("/review", f"{'Approved' if approving else 'Rejected'} {settled}.")


@routes.post("/questions/{question:int}/proposals/{entry:int}/take-back", Access.MEMBER, back=None)
def take_back(visit: Visit, question: int, entry: int) -> Reply:
    visit.member.reject(entry)
    return Redirect(f"/questions/{question}", "The proposal is taken back.")


@routes.get("/corrections", Access.READER)
def corrections(visit: Visit) -> Reply:
    shown = listings.paged(
        visit, lambda most, skip: trails.amendments(visit.view, most=most, skip=skip)
    )
    events = listings.events(visit, shown.items)
    context = {
        "shown": shown,
        "events": events,
        "about": listings.questions_of(visit, events),
        "proposed": {
            e.position: e
            for e in listings.events(visit, [e.proposal for e in events if e.proposal])
        },
    }
    return Page("corrections.html", "Corrections", context, {"corrections": events})
