"""The panel's record and its drafts, and the history of any forecast."""

from functools import partial

from brierbook.arena import rulebooks
from brierbook.arena.panel import briefings, storylines, suggestions
from brierbook.arena.showing import questions
from brierbook.reports import card_grids, documents
from brierbook.reports.charts import courses, records
from brierbook.reports.charts.style import NARROW
from brierbook.reports.page.figures import Figure
from brierbook.reports.panel import histories, sheets
from brierbook.web import readouts
from brierbook.web.access import Access
from brierbook.web.replies import Page, Redirect, Reply
from brierbook.web.routing import Routes
from brierbook.web.visits import Visit

routes = Routes()
_LATEST = 10
_STORYLINES = 50


@routes.get("/panel", Access.READER)
def panel(visit: Visit) -> Reply:
    found, view, figures = readouts.panel(visit), visit.view, {}
    if found.calibration:
        figures["calibration"] = Figure(
            lambda _: records.calibration(found.calibration),
            "How often things happened, against what the panel said. The diagonal is perfect.",
            card_grids.calibration(found.calibration, rulebooks.in_force(view, visit.cut)),
            NARROW,
        )
    ruled = briefings.rulings(view)
    context = {
        "found": found,
        "latest": list(
            questions(visit.gate, visit.cut, sorted(ruled, key=ruled.__getitem__)[-_LATEST:])
        ),
        "drafts": suggestions.waiting(view) if visit.may(Access.AUTHOR) else (),
        "stories": [storylines.read(view, at) for at in storylines.every(view)[::-1][:_STORYLINES]],
    }
    tables = sheets.tables(found)
    return Page("panel.html", "The panel", context, tables, figures, documents.as_dict(found))


@routes.post("/panel/drafts/{draft:int}", Access.AUTHOR, back=panel)
def settle(visit: Visit, draft: int) -> Reply:
    form, own = visit.form, visit.member.panel
    if form["verdict"] != "accept":
        own.dismiss(draft)
        return Redirect("/panel", "The draft is dismissed.")
    asked = own.accept(
        draft,
        criterion=form["criterion"] or None,
        **{name: form.needed(name) for name in ("title", "criteria", "closes")},
    )
    return Redirect(f"/questions/{asked.position}", "The question is recorded.")


@routes.get("/forecasts/{forecast:int}", Access.READER)
def history(visit: Visit, forecast: int) -> Reply:
    found, figures = histories.of_entry(visit.gate, forecast), {}
    course = [(point.at, point.probability) for point in found.updates if point.at]
    if len(course) > 1:
        first, last = (sheets.exactly(course[end][1]) or "withdrawn" for end in (0, -1))
        draw = partial(courses.steps, {"Forecast": course}, "Chance of yes")
        figures["course"] = Figure(draw, f"It began at {first}, and was last {last}.")
    context = {"found": found, "q": visit.question(found.question_position), "forecast": forecast}
    tables = {"updates": found.updates}
    return Page("forecast.html", found.title, context, tables, figures, documents.as_dict(found))


@routes.post("/forecasts/{forecast:int}", Access.MEMBER, back=history)
def update(visit: Visit, forecast: int) -> Reply:
    form, question = visit.form, histories.of_entry(visit.gate, forecast).question_position
    visit.let_go()
    made = visit.member.update(
        question,
        form.number("ratio", 0),
        trigger=form["trigger"],
        confidence=form["confidence"],  # type: ignore[arg-type]
    )
    return Redirect(f"/forecasts/{made.position}", sheets.updated(made).summary)
