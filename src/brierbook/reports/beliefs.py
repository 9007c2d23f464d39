"""What each cohort believes, how far they differ, and how people answer to seeing the crowd."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from brierbook.arena import reveals, rulebooks
from brierbook.arena.books import Extract, extract
from brierbook.arena.cohorts import Cohort
from brierbook.arena.cuts import Cut
from brierbook.arena.scopes import Scope
from brierbook.arena.values import Mark
from brierbook.gate.gate import Gate
from brierbook.model.book import Kind
from brierbook.model.columns import Floats
from brierbook.model.figures import Crowd, Herding
from brierbook.model.instants import SECOND
from brierbook.scoring.crowds import crowds, standing
from brierbook.scoring.herding import Pair, herding

Beliefs = Mapping[str, Crowd]
"""By the key of each cohort that has a forecast standing."""


@dataclass(frozen=True, slots=True)
class Divergence:
    """A cohort against everyone, on the yes/no questions that it forecast."""

    cohort: str
    questions: int
    lean: float | None
    """The mean of its median less everyone's. Above 0, it thinks yes likelier."""
    distance: float | None
    """The mean size of that gap, from 0 to 1."""


def beliefs(
    gate: Gate, questions: Collection[int], cohorts: Sequence[Cohort]
) -> dict[int, Beliefs]:
    view, cut = gate.view, Cut.of(gate.view)
    rulebook = rulebooks.in_force(view, cut)
    found = extract(gate, cut, rulebook, Scope(questions=frozenset(questions), every_agent=True))
    stands = standing(found.book, view.now / SECOND)
    who, voices, present = found.who, found.voices, {p.position: p for p in found.people}
    result: dict[int, dict[str, Crowd]] = {question: {} for question in questions}
    for cohort in cohorts:
        scope = cohort.scope(present)
        among = stands & (found.marks & scope.having == scope.having)
        if scope.forecasters is not None:
            among &= np.isin(who, list(scope.forecasters))
        for row, crowd in crowds(found.book, among, "median", rulebook, voices).items():
            result[found.states[row].position][cohort.key] = crowd
    return dict(result)


def divergence(on_questions: Collection[Beliefs], cohorts: Sequence[Cohort]) -> list[Divergence]:
    everyone, *others = cohorts

    def of(cohort: Cohort) -> Divergence:
        gaps = [
            (found[cohort.key].values[0] or 0) - (found[everyone.key].values[0] or 0)
            for found in on_questions
            if cohort.key in found
        ]
        means = (fmean(gaps), fmean(map(abs, gaps))) if gaps else (None, None)
        return Divergence(cohort.name, len(gaps), *means)

    return list(map(of, others))


def herding_of(
    gate: Gate, cohorts: Sequence[Cohort], among: Collection[int] | None = None
) -> dict[str, Herding]:
    """Pair each last blind forecast with the last one after the reveal, but not on a range.

    The result is by cohort. A pair has a trait if either of its forecasts has: dropping only the
    other would pass for staying put.
    """
    cut, shown = Cut.of(gate.view), reveals.firsts(gate)
    shown = [entry for entry in shown if among is None or entry.ids["question"] in among]
    rulebook = rulebooks.in_force(gate.view, cut)
    scope = Scope(questions=frozenset(entry.ids["question"] for entry in shown), without=Mark.PROXY)
    found = extract(gate, cut, rulebook, scope)
    questions, forecasts = found.book.questions, found.book.forecasts
    asked = np.array([state.position for state in found.states], np.int64)[forecasts.question]
    who = found.who
    blind, after = (
        {(int(asked[r]), int(who[r])): r for r in np.flatnonzero(found.marks & mark).tolist()}
        for mark in (Mark.BLIND, Mark.REVEALED)
    )
    pairs = []
    for entry in shown:
        key = entry.ids["question"], entry.ids["forecaster"]
        if key in blind and not questions.numeric[question := int(forecasts.question[blind[key]])]:
            crowd = np.array(reveals.read(entry).crowd.values, np.float64)
            outcome = questions.outcome[question]
            before, last = blind[key], after.get(key, blind[key])
            pair = Pair(
                question,
                blind=_chances(found, before),
                crowd=np.append(1 - crowd, crowd) if len(crowd) == 1 else crowd,
                after=_chances(found, last),
                outcome=None if np.isnan(outcome) else int(outcome),
            )
            pairs.append((pair, key[1], int(found.marks[before] | found.marks[last])))
    present = {person.position: person for person in found.people}

    def of(own: Scope) -> Herding:
        kept = [
            pair
            for pair, maker, marks in pairs
            if (own.forecasters is None or maker in own.forecasters)
            and marks & own.having == own.having
        ]
        return herding(kept, rulebook)

    return {cohort.key: of(cohort.scope(present)) for cohort in cohorts}


def _chances(found: Extract, row: int) -> Floats:
    forecasts = found.book.forecasts
    if found.book.questions.kind[forecasts.question[row]] == Kind.BINARY:
        return np.array([1 - forecasts.probability[row], forecasts.probability[row]])
    return forecasts.distribution[row]
