"""Baseline and Peer scores, by one sweep through each question's events."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from brierbook.model.columns import Bools, Columnar, Floats, Ints, take
from brierbook.model.parallel import in_parallel, stretches
from brierbook.rules.rulebook import Rulebook
from brierbook.scoring.runs import Runs, order_within, ratio
from brierbook.scoring.timed.log_scores import LogScores
from brierbook.scoring.timed.timeline import Lives, Timeline, Timelines

# Running sums are kept in whole numbers, which add without error. A question's scores are then
# the same to the last bit whatever else is in the book. This leaves room for values up to 128.
_UNIT = 2.0**56


@dataclass(frozen=True, slots=True)
class TimedScores(Columnar):
    """One row for each question and forecaster. Higher scores are better, and NaN is no score.

    A time-averaged score is the integral of the momentary one over the time that a forecast
    stood, divided by the scheduled life. Time with nothing standing scores 0.
    """

    question: Ints
    forecaster: Ints
    baseline: Floats
    """Against a flat prior, which scores 0. See `LogScores.baseline`."""
    peer: Floats
    """c × (own ln p − the mean ln p of the other pool members standing), and 0 without any.
    c is 100, or 50 on a range. It is within ±691 at the usual floor, and the pool's sum to 0."""
    spot_baseline: Floats
    spot_peer: Floats
    """The same two at the spot time alone."""
    coverage: Floats
    """The share of the scheduled life with a forecast standing, from 0 to 1."""
    had_peers: Bools
    in_pool: Bools
    """With every one of these forecasts."""
    opted_out: Bools
    """As declared with the first forecast. Later changes of mind do not count."""
    floored: Bools


def timed_scores(timelines: Timelines, rulebook: Rulebook) -> TimedScores:
    size, book, lives = timelines.count_answers(), timelines.book, timelines.lives
    kinds: list[Any] = [np.int32] * 2 + [np.float64] * 5 + [np.bool_] * 4
    scores = TimedScores(*(np.empty(size, kind) for kind in kinds))

    def score(timeline: Timeline, place: slice) -> None:
        logs = LogScores(book, timeline.rows, timeline.question, rulebook)
        questions, answers = Runs(timeline.question), timeline.answers()
        share = (timeline.end - timeline.start) / lives.length.take(timeline.question)
        lead, had_peers = _lead_over_time(timeline, questions, logs.log, lives)
        spot = lives.spot.take(timeline.question)
        stands = (timeline.start <= spot) & (spot < timeline.until)
        spot_lead = _lead_at_spot(timeline, questions, logs.log, stands)

        coverage = answers.sum(share)
        if_covered = np.where(coverage > 0, 1, np.nan)
        if_spotted = np.where(answers.sum(stands) > 0, 1, np.nan)
        scores[place] = TimedScores(
            question=timeline.question.take(answers.starts),
            forecaster=timeline.forecaster.take(answers.starts),
            baseline=answers.sum(logs.baseline * share) * if_covered,
            peer=answers.sum(logs.points * lead) * if_covered,
            spot_baseline=answers.sum(logs.baseline * stands) * if_spotted,
            spot_peer=answers.sum(logs.points * spot_lead) * if_spotted,
            coverage=coverage,
            had_peers=answers.sum(had_peers) > 0,
            in_pool=answers.sum(~timeline.in_pool) == 0,
            opted_out=take(book.forecasts.opted_out, timeline.rows.take(answers.starts)),
            floored=answers.sum(logs.floored & ((share > 0) | stands)) > 0,
        )

    timelines.each(score)
    return scores


def _lead_over_time(
    timeline: Timeline, questions: Runs, log: Floats, lives: Lives
) -> tuple[Floats, Bools]:
    """Integrate each forecast's lead in ln p over the others, and tell whether there were any.

    With n pool members standing whose logs sum to S, a member leads by (n ln p − S) / (n − 1) and
    an outsider by (n ln p − S) / n. Both are linear in ln p, so two running integrals serve all.
    """
    size, times = len(timeline), np.concatenate([timeline.start, timeline.end])
    which = questions.ids().astype(np.int32)
    order = order_within(np.tile(which, 2), times)
    times, which = take(times, order), which.repeat(2)
    place = np.empty(2 * size, np.int32)
    place[order] = np.arange(2 * size, dtype=np.int32)

    def standing(each: Ints) -> Ints:
        """Return the sum of `each` over the forecasts that stand after every event."""
        return take(np.concatenate([each, -each]), order).cumsum()

    unit = _UNIT / 2 ** np.ceil(np.log2(questions.sizes))
    length = lives.length.take(timeline.question[questions.starts])
    n = standing(timeline.in_pool.astype(np.int8))
    total = standing(np.rint(log * questions.spread(unit)).astype(np.int64) * timeline.in_pool)

    def lead_of(*, members: bool) -> tuple[Floats, Bools]:
        before = np.zeros((2, 2 * size), np.int64)

        def fill(part: slice) -> None:
            # Nobody stands between one question and the next, so that jump counts for nothing.
            after, asked = slice(part.start + 1, part.stop + 1), which[part]
            each = ratio((times[after] - times[part]) / length.take(asked), n[part] - members, 0)
            before[:, after] = n[part] * each * _UNIT, total[part] / unit.take(asked) * each * _UNIT

        def integral(steps: Ints) -> Floats:
            # The running sum may wrap round, which differences do not mind.
            at = np.cumsum(steps, out=steps).take(place)
            return np.asarray((at[size:] - at[:size]) / _UNIT)

        in_parallel(fill, stretches(2 * size - 1))
        own_weight, of_pool = in_parallel(integral, before)
        return log * own_weight - of_pool, own_weight > 0

    lead, had_peers = lead_of(members=True)
    if not timeline.in_pool.all():
        for found, outside in zip((lead, had_peers), lead_of(members=False), strict=True):
            np.copyto(found, outside, where=~timeline.in_pool)
    return lead, had_peers


def _lead_at_spot(timeline: Timeline, questions: Runs, log: Floats, stands: Bools) -> Floats:
    member = stands & timeline.in_pool
    n, total = (questions.spread(questions.sum(values)) for values in (member, log * member))
    return ratio(n * log - total, n - member, 0) * stands
