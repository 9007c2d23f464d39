"""The consensus as a forecaster, and the Relative score against it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import polars as pl

from brierbook.errors import UsageError
from brierbook.model.book import Book, Forecasts, Kind
from brierbook.model.columns import Columnar, Floats, Labels, Ragged, constant, first_rows
from brierbook.rules.rulebook import Method, Rulebook
from brierbook.scoring.runs import Runs, ratio
from brierbook.scoring.selection import Selection
from brierbook.scoring.timed.consensus import Consensus, consensuses
from brierbook.scoring.timed.log_scores import LogScores
from brierbook.scoring.timed.timeline import Timeline, Timelines

NAMES: dict[Method, str] = {
    "recency": "(recency-weighted median)",
    "median": "(median)",
    "geometric": "(geometric mean of odds)",
}


@dataclass(frozen=True, slots=True)
class RelativeScores(Columnar):
    """In the order of `TimedScores`, and averaged over the life that the question really had."""

    relative: Floats
    """log₂(own p / the recency-weighted consensus's p). Within ±10 on a yes/no question. 0 is level
    with the consensus, and higher is better."""
    relative_coverage: Floats
    """The share of that life with a forecast standing, from 0 to 1. Under `hidden_weighting`, the
    hidden period counts for `hidden_weight` of it however short it is."""


def all_consensuses(
    timelines: Timelines, method: Method, rulebook: Rulebook, *, most: int | None = None
) -> list[Consensus]:
    def of_block(timeline: Timeline, _: slice) -> list[Consensus]:
        return list(
            consensuses(timelines.book, timeline, timelines.lives, method, rulebook, most=most)
        )

    return list(chain.from_iterable(timelines.each(of_block)))


def with_consensus(
    selection: Selection, methods: Sequence[Method], rulebook: Rulebook
) -> Selection:
    """Add each consensus to the book as a forecaster outside the pool, after all the others."""
    timelines = Timelines.of_scored(selection, rulebook.timed)
    book, lives, forecasts = selection.book, timelines.lives, selection.book.forecasts
    first = first_rows(forecasts.question, len(book.questions))
    for method in methods:
        if NAMES[method] in forecasts.forecaster.names:
            raise UsageError(
                f"A forecaster is called {NAMES[method]}, as the consensus is. Rename them."
            )
        if not (found := all_consensuses(timelines, method, rulebook)):
            continue
        added = _as_forecasts(book, found, NAMES[method])
        timed = lives.timed[added.question]
        undated = np.where(selection.dated, selection.opens_at, np.nan)[added.question]
        added = replace(
            added,
            made_at=np.where(timed, added.made_at, undated),
            attributes={
                name: labels.take(first[added.question])
                for name, labels in book.forecasts.attributes.items()
                if name == "domain"
            },
        )
        selection = selection.followed_by(added)
    return selection


def relative_scores(timelines: Timelines, rulebook: Rulebook) -> RelativeScores:
    size, book, lives = timelines.count_answers(), timelines.book, timelines.lives
    scores = RelativeScores(np.empty(size), np.empty(size))

    def score(timeline: Timeline, place: slice) -> None:
        answers, question = timeline.answers(), timeline.question
        opens, reveals, stops = (t[question] for t in (lives.opens, lives.reveals, lives.stops))
        stood = timeline.end - timeline.start
        coverage = ratio(stood, stops - opens, 0)
        covered = answers.sum(coverage) > 0
        if rulebook.timed.hidden_weighting:
            hidden = np.maximum(np.minimum(timeline.end, reveals) - timeline.start, 0)
            weight = rulebook.timed.hidden_weight
            parts = weight * ratio(hidden, reveals - opens) + (1 - weight) * ratio(
                stood - hidden, stops - reveals
            )
            coverage = np.where(np.isnan(parts), coverage, parts)
        found = list(consensuses(book, timeline, lives, "recency", rulebook))
        lead = ratio(_lead_over(book, timeline, found, rulebook) / np.log(2), stops - opens, 0)
        scores[place] = RelativeScores(
            np.where(covered, answers.sum(lead), np.nan), answers.sum(coverage)
        )

    timelines.each(score)
    return scores


def _lead_over(
    book: Book, timeline: Timeline, found: list[Consensus], rulebook: Rulebook
) -> Floats:
    """Integrate each forecast's lead in ln p over the consensus, while there was one."""
    lead = np.zeros(len(timeline))
    if not found:
        return lead
    own = LogScores(book, timeline.rows, timeline.question, rulebook).log
    crowd = _as_forecasts(book, found, "")
    logs = LogScores(
        Book(book.questions, crowd), np.arange(len(crowd)), crowd.question, rulebook
    ).log
    for consensus, log in zip(found, np.split(logs, Runs(crowd.question).starts[1:]), strict=True):
        rows = slice(
            *np.searchsorted(timeline.question, [consensus.question, consensus.question + 1])
        )
        start, end = timeline.start[rows], timeline.end[rows]
        lasted = np.maximum(np.minimum(consensus.until, end.max()) - consensus.start, 0)
        edges = np.column_stack([consensus.start, consensus.start + lasted]).ravel()
        for rate, factor in ((np.ones(len(log)), own[rows]), (log, -1)):
            integral = np.append(0, np.cumsum(rate * lasted)).repeat(2)[1:-1]
            lead[rows] += factor * (
                np.interp(end, edges, integral) - np.interp(start, edges, integral)
            )
    return lead


def _as_forecasts(book: Book, found: Sequence[Consensus], name: str) -> Forecasts:
    sizes = [len(consensus.start) for consensus in found]
    question = np.repeat([consensus.question for consensus in found], sizes).astype(np.int32)
    widths = np.repeat([consensus.values.shape[1] for consensus in found], sizes)
    lists = Ragged.packed(np.concatenate([c.values.ravel() for c in found]), widths)
    until = np.concatenate([consensus.until for consensus in found])
    binary, size = book.questions.kind[question] == Kind.BINARY, len(question)
    return Forecasts(
        forecaster=Labels(np.zeros(size, np.int32), pl.Series([name])),
        question=question,
        made_at=np.concatenate([consensus.start for consensus in found]),
        ends_at=np.where(np.isinf(until), np.nan, until),
        probability=np.where(binary, lists.values[lists.starts], np.nan),
        distribution=replace(lists, lengths=np.where(binary, 0, widths)),
        levels=Ragged.empty(size),
        quantiles=Ragged.empty(size),
        in_pool=constant(False, size),
        opted_out=constant(False, size),
        is_price=constant(False, size),
        attributes={},
    )
