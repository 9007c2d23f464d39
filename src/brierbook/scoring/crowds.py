"""What a group of forecasters believes now, or believed when a question closed."""

import numpy as np

from brierbook.model.book import Book, Kind, Questions
from brierbook.model.columns import Bools, Floats, Ints
from brierbook.model.figures import Crowd
from brierbook.rules.rulebook import Method, Rulebook
from brierbook.scoring.distributions import Axes, quantiles_of
from brierbook.scoring.runs import Runs
from brierbook.scoring.selection import made_late
from brierbook.scoring.timed.consensus import blend_of

FAN_LEVELS = np.array([0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95])


def standing(book: Book, now: float) -> Bools:
    """For each forecast: it is its maker's last in time, in the pool, and not withdrawn."""
    forecasts = book.forecasts
    rows = np.flatnonzero(~made_late(book) & ~(forecasts.made_at > now))
    pair = forecasts.question[rows] * np.int64(len(forecasts.forecaster.names))
    pair += forecasts.forecaster.codes[rows]
    order = np.lexsort((np.nan_to_num(forecasts.made_at[rows]), pair))
    stands = np.zeros(len(forecasts), np.bool_)
    stands[rows[order[Runs(pair[order]).lasts]]] = True
    until = np.fmin(book.questions.stops_at, now)[forecasts.question]
    return np.asarray(stands & forecasts.in_pool & ~(forecasts.ends_at <= until))


def crowds(
    book: Book, among: Bools, method: Method, rulebook: Rulebook, voices: Ints | None = None
) -> dict[int, Crowd]:
    """Return the consensus of the marked forecasts, on each question that has any.

    With `voices`, a number for each forecast, it is the consensus of each voice's own consensus.
    """
    forecasts = book.forecasts
    rows: Ints = np.flatnonzero(among & book.questions.has_log_score[forecasts.question])
    rows = rows[np.lexsort((np.nan_to_num(forecasts.made_at[rows]), forecasts.question[rows]))]

    def consensus(own: Ints, voiced: Ints) -> tuple[float | None, ...]:
        blended = blend_of(book, own, method, rulebook, voiced)[None]
        [values] = readable(book.questions, int(forecasts.question[own[0]]), blended)
        return tuple(v if np.isfinite(v) else None for v in values.tolist())

    def crowd(own: Ints) -> Crowd:
        voiced, unpooled = own if voices is None else voices[own], consensus(own, own)
        operators = len(np.unique(voiced))
        pooled = consensus(own, voiced) if operators < len(own) else unpooled
        return Crowd(len(own), pooled, operators, unpooled)

    parts = np.split(rows, Runs(forecasts.question[rows]).starts[1:]) if len(rows) else []
    return {int(forecasts.question[own[0]]): crowd(own) for own in parts}


def readable(questions: Questions, question: int, values: Floats) -> Floats:
    """Turn rows of CDFs into quantiles at `FAN_LEVELS`, and leave probabilities as they are."""
    if (kind := questions.kind[question]) < Kind.NUMERIC:
        return values
    axes = Axes.of(questions.ranges[np.full(len(values), question)])
    return quantiles_of(
        axes, values, FAN_LEVELS, discrete=np.full(len(values), kind == Kind.DISCRETE)
    )
