"""Pass the panel's changes of mind, and outcomes, along the links between questions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from brierbook.arena import forecasts, outcomes, states
from brierbook.arena.cuts import Cut
from brierbook.arena.panel import briefings, links, updates
from brierbook.arena.wording import wordings
from brierbook.ledger.view import View
from brierbook.ledger.writer import Writer
from brierbook.model.instants import DAY
from brierbook.model.panel import QuestionLink, Ruling
from brierbook.panel.matters import Matter
from brierbook.panel.updating import moved
from brierbook.scoring.feedback import shadows
from brierbook.scoring.feedback.cascades import Shift, cascade


class _Change(NamedTuple):
    position: int
    """Of the update or the outcome."""
    question: int
    size: float


def pass_on(writer: Writer, matters: Sequence[Matter]) -> Iterator[Ruling]:
    """Apply to each question what has changed since its last ruling or cascade, and so only once.

    The recorder is the arbiter. A cascade starts no other.
    """
    who, joined = writer.recorder or 0, links.in_force(writer)
    if not joined:
        return
    touched = {at for link in joined for at in (link.cause, link.effect)}
    caught_up = briefings.rulings(writer, touched)
    for entry in writer.entries(updates.of(writer, who, touched)):
        if "shift" in entry.value and (at := entry.ids["question"]) in caught_up:
            caught_up[at] = max(caught_up[at], entry.position)
    arriving: dict[int, list[Shift]] = defaultdict(list)
    for change in _changes(writer, who, joined):
        earlier = [link for link in joined if link.position < change.position]
        for shift in cascade(earlier, change.question, change.size):
            if change.position > caught_up.get(shift.effect, change.position):
                arriving[shift.effect].append(shift)
    for matter in matters:
        question = states.find(writer, matter.position)
        if question.position in arriving and question.status(writer.now) == "open":
            sources = _sources(writer, arriving[question.position])
            shadow = shadows.of_cascade(sources) if len(sources) > 1 else None
            total = sum(each.size for each in sources)
            causes = {shift.cause for shift in arriving[question.position]}
            at = updates.by_cascade(writer, question, total, shadow, causes)
            yield moved(writer, matter, at)


def _changes(view: View, who: int, joined: Sequence[QuestionLink]) -> Iterator[_Change]:
    """A hidden forecast is left out, since its effects would give it away."""
    cut = Cut.of(view)
    causes = states.states(view, cut, {link.cause for link in joined})
    shown = [state for state in causes if not state.is_hidden(view.now)]
    among = [state.position for state in shown]
    for entry in view.entries(updates.of(view, who, among)):
        if "ratio" in entry.value:
            size = float(entry.value["posterior"]) - float(entry.value["prior"])
            yield _Change(entry.position, entry.ids["question"], size)
    last = forecasts.latest(view, cut, who, among)
    for question, forecast in last.items():
        # A correction or an annulment takes back what the outcome before it passed on.
        said = before = float(view.entry(forecast).value["probability"])
        for position, outcome in outcomes.course(view, cut, question):
            after = said if outcome is None else outcome
            yield _Change(position, question, after - before)
            before = after


def _sources(view: View, shifts: Sequence[Shift]) -> list[shadows.Source]:
    """Pool the shifts that arrive from each question."""
    cut, causes = Cut.of(view), {shift.cause for shift in shifts}
    worded = wordings(view, cut, causes)
    return [
        shadows.Source(
            sum(shift.size for shift in shifts if shift.cause == state.position),
            worded[state.position].title,
            worded[state.position].texts.get("domain"),
            ((state.closes_at or view.now) - view.now) / DAY,
        )
        for state in states.states(view, cut, causes)
    ]
