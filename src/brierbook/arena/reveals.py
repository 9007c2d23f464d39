"""Someone who has committed on a hidden question may ask to see what the others believe.

The answer is logged as it was at that moment. A consensus that kept moving would give away each
new forecast to whoever watched it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import func, select

from brierbook.arena import forecasters, forecasts, rulebooks
from brierbook.arena.cuts import Cut, provenance_of
from brierbook.arena.scopes import Scope
from brierbook.arena.states import State
from brierbook.arena.tables import reveals
from brierbook.arena.values import Mark, read_number, write_number
from brierbook.errors import ConflictError
from brierbook.gate.gate import SEES_ALL, Gate
from brierbook.ledger.view import View
from brierbook.ledger.writer import Kind, Writer
from brierbook.model.figures import Crowd
from brierbook.model.instants import DAY, SECOND
from brierbook.proofs.entries import Draft, Entry

FEWEST_OTHERS = 5


@dataclass(frozen=True, slots=True)
class Reveal:
    at: int
    crowd: Crowd

    def is_fresh(self, now: int) -> bool:
        return now < self.at + DAY


def reveal(writer: Writer, question: State) -> Reveal:
    """Show the recorder the median of the others, at most once a day for a household."""
    from brierbook.arena.books import extract
    from brierbook.scoring.crowds import crowds, standing

    who, cut = writer.recorder, Cut.of(writer)
    assert who
    if not question.is_hidden(writer.now):
        raise ConflictError("The question is not hidden, so there is nothing to reveal.")
    if (earlier := last(writer, question.position, who)) and earlier.is_fresh(writer.now):
        return earlier
    if not forecasts.standing(writer, cut, who, [question.position]):
        raise ConflictError("Commit a forecast of your own first.")
    # Whoever entered a forecast for somebody else knows it, and could subtract it.
    entered = Mark.CLAIMED | Mark.PROXY
    others = Scope(
        questions=frozenset([question.position]),
        barred=forecasters.household(writer, who),
        without=entered,
        every_agent=True,
    )
    rulebook = rulebooks.in_force(writer, cut)
    found = extract(Gate(writer, SEES_ALL, ()), cut, rulebook, others)
    stands = standing(found.book, writer.now / SECOND)
    crowd = crowds(found.book, stands, "median", rulebook, found.voices).get(0)
    if crowd is None or crowd.operators < FEWEST_OTHERS:
        raise ConflictError(
            f"Fewer than {FEWEST_OTHERS} other people stand behind the consensus, so it would give "
            "their forecasts away. Nothing was shown, and your next forecast is still blind."
        )
    written = [None if number is None else write_number(number) for number in crowd.values]
    value = {"forecasters": crowd.forecasters, "operators": crowd.operators, "consensus": written}
    writer.add(Draft("reveal", value, {"question": question.position, "forecaster": who}))
    # The unpooled figure would be that of whoever has the most agents.
    return Reveal(writer.now, replace(crowd, unpooled=None))


def last(view: View, question: int, forecaster: int) -> Reveal | None:
    ours = forecasters.household(view, forecaster)
    own = (reveals.c.question == question) & reveals.c.forecaster.in_(ours)
    position = view.connection.scalar(select(func.max(reveals.c.position)).where(own))
    return read(view.entry(position)) if position else None


def firsts(gate: Gate) -> list[Entry]:
    """Return each person's first reveal on each question that is no longer hidden."""
    question = reveals.c.question
    first = select(func.min(reveals.c.position)).group_by(question, reveals.c.forecaster)
    shown = first.where(gate.shows(question), question.not_in(gate.hidden("reveal")))
    return list(gate.entries(gate.view.connection.scalars(shown).all()))


def read(entry: Entry) -> Reveal:
    numbers = tuple(
        None if text is None else read_number(text) for text in entry.value["consensus"]
    )
    size: int = entry.value["forecasters"]
    return Reveal(entry.recorded_at, Crowd(size, numbers, entry.value.get("operators", size), None))


def _project(writer: Writer, entries: Sequence[Entry]) -> None:
    rows = [(*provenance_of(e), e.ids["question"], e.ids["forecaster"]) for e in entries]
    writer.insert(reveals, rows)


KINDS = (Kind("reveal", _project, {"question", "forecaster"}),)
