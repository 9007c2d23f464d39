"""A storyline: its interpretations, how the evidence has moved them, and its questions."""

from functools import partial

from brierbook.arena.panel import links, storylines
from brierbook.errors import about
from brierbook.model.wording import shorten
from brierbook.reports import documents
from brierbook.reports.charts import courses
from brierbook.reports.escaping import printable
from brierbook.reports.page.figures import Figure
from brierbook.web import listings
from brierbook.web.access import Access
from brierbook.web.pages.panel import panel
from brierbook.web.replies import Page, Redirect, Reply
from brierbook.web.routing import Routes
from brierbook.web.visits import Visit

routes = Routes()


@routes.post("/storylines", Access.AUTHOR, back=panel)
def begin(visit: Visit) -> Reply:
    form = visit.form
    made = visit.member.storylines.add(form.needed("title"), form.lines("interpretations"))
    return Redirect(f"/storylines/{made.position}", "The storyline has begun.")


@routes.get("/storylines/{storyline:int}", Access.READER)
def storyline_page(visit: Visit, storyline: int) -> Reply:
    story, figures = storylines.read(visit.view, storyline), {}
    if len(story.developments) > 1:
        weights = {
            f"{place + 1}. {printable(shorten(name, 60))}": [
                (each.at, each.weights[place]) for each in story.developments
            ]
            for place, name in enumerate(story.interpretations)
        }
        caption = f"Purity went from {story.developments[0].purity:.2f} to {story.purity:.2f}."
        figures["weights"] = Figure(partial(courses.steps, weights, "Weight"), caption)
    joined = [k for k in links.in_force(visit.view) if {k.cause, k.effect} & {*story.questions}]
    ends = sorted({at for link in joined for at in (link.cause, link.effect)})
    context = {
        "story": story,
        "cards": listings.cards(visit, story.questions),
        "links": joined,
        "titles": {c.question.position: c.question.title for c in listings.cards(visit, ends)},
    }
    tables = {"developments": story.developments}
    return Page("storyline.html", story.title, context, tables, figures, documents.as_dict(story))


@routes.post("/storylines/{storyline:int}/weigh", Access.AUTHOR, back=storyline_page)
def weigh(visit: Visit, storyline: int) -> Reply:
    form, own = visit.form, visit.member.storylines
    size = len(own.show(storyline).interpretations)
    ratios = [form.number(f"ratio-{place}", 1) for place in range(size)]
    own.weigh(storyline, ratios, evidence=form["evidence"])
    return Redirect(f"/storylines/{storyline}", "The evidence is weighed.")


@routes.post("/storylines/{storyline:int}/tie", Access.AUTHOR, back=storyline_page)
def tie(visit: Visit, storyline: int) -> Reply:
    with about("question"):
        visit.member.storylines.tie(visit.form.needed("question"), storyline)
    return Redirect(f"/storylines/{storyline}", "The question is part of it now.")
