"""One question, with its forecasts, its history and its comments."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import tzinfo
from typing import Any

from brierbook.arena import (
    comments,
    forecasts,
    proposals,
    reveals,
    states,
    tournaments,
    trails,
)
from brierbook.arena.cohorts import cohorts
from brierbook.arena.panel import briefings, storylines
from brierbook.arena.resolver import attempts
from brierbook.model.instants import moment, read_instant
from brierbook.model.records import Event, Question
from brierbook.model.wording import ERASED
from brierbook.reports import documents
from brierbook.web import listings, phrases, readouts
from brierbook.web.access import Access
from brierbook.web.replies import Page, Records, Reply
from brierbook.web.routing import Routes
from brierbook.web.visits import Visit

routes = Routes()
_TERMS = ("title", "criteria", "source", "domain", "closes")
_COMMENTS = 10  # An agent's can be a whole report.


@dataclass(frozen=True, slots=True)
class Revision:
    event: Event
    earlier: dict[str, str]
    """What each term that it changed was before."""


@routes.get("/questions/{question:int}", Access.READER)
def question_page(visit: Visit, question: int) -> Reply:
    view, gate, me = visit.view, visit.gate, visit.gate.viewer.forecaster or 0
    asked, hidden = visit.question(question), question in gate.hidden("forecast")
    groups, beliefs = cohorts(view), readouts.beliefs_on(visit, [question]).get(question, {})
    revealed = reveals.last(view, question, me) if hidden and me else None
    consensus = revealed.crowd if revealed else beliefs.get(groups[0].key)
    by_cohort = [(group, beliefs[group.key]) for group in groups if group.key in beliefs]

    made = listings.paged(
        visit,
        lambda most, skip: forecasts.on(
            view, visit.cut, question, me if hidden else None, most=most, skip=skip
        ),
    )
    said = listings.events(visit, made.items)
    past = listings.events(visit, trails.course_of(gate, visit.cut, question))
    waiting = set(proposals.pending(gate, question=question))
    written, hidden_comments = comments.on(gate, question)
    told, _ = readouts.story(visit, question) or (None, None)
    scored = listings.scores_on(visit, question)
    state = states.find(view, question)

    def comment_records() -> Records:
        records = [
            documents.as_dict(each) | {"forecaster": visit.people[each.forecaster].name}
            for each in written
        ]
        return listings.with_populations(visit, records, "forecaster")

    context = {
        "q": asked,
        "author": visit.people.get(state.author or 0),
        "may_revise": visit.may(Access.AUTHOR)
        and visit.stands_for(state.author)
        and not asked.outcome,
        "hidden": hidden,
        "revealed": revealed,
        "consensus": consensus,
        "by_cohort": by_cohort,
        "tournaments": tournaments.visible(
            gate, visit.cut, tournaments.of_question(view, question)
        ),
        "has_forecast": bool(forecasts.on(view, visit.cut, question, me, most=1)),
        "made": made,
        "made_events": said,
        "past": past,
        "decision": next((event for event in past if event.position == state.decided_by), None),
        "proposed": {event.position: event for event in past if event.kind == "proposal"},
        "waiting_here": [event for event in past if event.position in waiting],
        "behind": attempts.behind(gate, [e.position for e in past if e.kind == "proposal"]),
        "tried": attempts.read(gate, attempts.latest(gate, most=1, question=question)),
        "may_mark": visit.stands_for(state.author) or visit.may(Access.REVIEWER),
        "storyline": storylines.of_questions(view, [question]).get(question),
        "has_ruling": bool(briefings.rulings(view, [question])),
        "revisions": _revisions(past),
        "comments": _around(written, visit.number("comment")),
        "hidden_comments": hidden_comments,
        "scored": scored,
        "outcomes": _outcomes(asked),
        "defaults": _defaults(asked, visit.settings.zone),
        "fewest": reveals.FEWEST_OTHERS,
    }
    tables: dict[str, Any] = {
        "forecasts": said,
        "history": past,
        "cohorts": lambda: [
            {"cohort": c.name, **documents.as_dict(crowd)} for c, crowd in by_cohort
        ],
        "scores": scored,
        "comments": comment_records,
    }
    figures = {f"chart-{n}": each for n, each in enumerate(told.figures if told else (), 1)}
    facts = listings.Card(asked, consensus).record()
    facts["next"] = visit.url(page=made.number + 1) if made.has_next else None
    facts["forecast_count"] = facts.pop("forecasts")
    return Page("question.html", asked.title, context, tables, figures, facts)


def _around(newest_first: Sequence[comments.Comment], wanted: int | None) -> dict[str, Any]:
    """Return the page that has a comment, so that a link to it holds as others are added."""
    positions = [each.position for each in newest_first]
    start = positions.index(wanted) // _COMMENTS * _COMMENTS if wanted in positions else 0
    end = start + _COMMENTS
    beside = {"Newer": positions[:start][-_COMMENTS:], "Older": positions[end:]}
    links = {word: found[0] for word, found in beside.items() if found}
    return {"shown": newest_first[start:end], "links": links}


def _revisions(newest_first: Sequence[Event]) -> list[Revision]:
    terms: dict[str, str] = {}
    found = []
    for event in reversed(newest_first):
        if event.kind in ("question", "revision") and event.value is not None:
            now = {**dict.fromkeys(event.erased, ERASED), **event.texts}
            if close := event.value.get("closes_on") or event.value.get("closes_at"):
                now["closes"] = close
            if event.kind == "revision":
                found.append(Revision(event, {n: terms.get(n, "") for n in _TERMS if n in now}))
            terms |= now
    return found[::-1]


def _outcomes(question: Question) -> dict[str, str]:
    """Return what may be proposed."""
    choices = {f"option:{name}": name for name in question.options} or {
        "value": phrases.TYPES[question.type]
    }
    if question.type == "binary":
        choices = {"yes": "Yes", "no": "No"}
    choices |= {} if question.status == "annulled" else {"annul": "Annul it"}
    return choices | ({"reopen": "Reopen it"} if question.outcome else {})


def _defaults(question: Question, zone: tzinfo) -> dict[str, str]:
    """Fill the form with the visitor's standing forecast."""

    def typed(at: str) -> str:
        return str(moment(read_instant(at), zone).date()) if question.type == "date" else at

    value = (question.mine and question.mine.value) or {}
    chances = (
        [value["probability"]]
        if "probability" in value
        else value.get("probabilities", {}).values()
    )
    return {
        **{f"chance-{n}": f"{float(chance or 0) * 100:.6g}" for n, chance in enumerate(chances)},
        **{f"level-{p}": typed(at) for p, at in value.get("quantiles", {}).items()},
    }
