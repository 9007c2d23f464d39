"""Where the cohorts differ, and what people do when they are shown the crowd."""

from brierbook.arena import showing
from brierbook.arena.cohorts import cohorts
from brierbook.reports import beliefs, documents
from brierbook.web import board_readouts, listings, readouts
from brierbook.web.access import Access
from brierbook.web.replies import Page, Reply
from brierbook.web.routing import Routes
from brierbook.web.visits import Visit

routes = Routes()


@routes.get("/cohorts", Access.READER)
def divergence(visit: Visit) -> Reply:
    groups, found = cohorts(visit.view), readouts.compared(visit)
    widest = list(found)[: listings.PAGE]
    asked = {q.position: q for q in showing.questions(visit.gate, visit.cut, widest)}
    gaps, herding = (
        beliefs.divergence(found.values(), groups),
        board_readouts.herding(visit, groups[0]),
    )
    apart = [(own, board_readouts.herding(visit, own)) for own in board_readouts.populations(visit)]
    present = [group for group in groups if any(group.key in found[at] for at in widest)]
    context = {
        "cohorts": groups,
        "gaps": gaps,
        "present": present,
        "rows": [(asked[at], found[at]) for at in widest],
        "compared": len(found),
        "herding": herding,
        "apart": apart,
    }
    by_question = [
        {"question": at, "title": asked[at].title, "cohort": group.name}
        | {"forecasters": crowd.forecasters, "median": crowd.values[0]}
        | {"operators": crowd.operators, "unpooled": crowd.apart.values[0]}
        for at in widest
        for group in present
        if (crowd := found[at].get(group.key))
    ]
    tables = {
        "divergence": gaps,
        "questions": by_question,
        "herding": [herding],
        "herding-by-population": [
            {"population": own.populations[0]} | documents.as_dict(moved) for own, moved in apart
        ],
    }
    return Page("cohorts.html", "Cohorts", context, tables)  # type: ignore[arg-type]
