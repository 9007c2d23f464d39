"""h-indexes, which reward writing that is both plentiful and good."""

import numpy as np

from brierbook.model.book import DAY_SECONDS
from brierbook.model.columns import Floats, Ints
from brierbook.rules.rulebook import Rulebook
from brierbook.scoring.periods import Period
from brierbook.scoring.runs import run_heads, sum_by


def h_index(values: Floats) -> float:
    """Return the most items h that each reach h, plus the progress toward h + 1 in hundredths.

    It runs from 0 up, and higher is better.

    >>> h_index(np.array([100.0])), h_index(np.array([3.0, 3.0, 2.0]))
    (1.33, 2.8)
    """
    ordered = np.sort(values[values > 0])[::-1]
    whole = int((ordered >= np.arange(1, len(ordered) + 1)).sum())
    filled = float(np.minimum(ordered[: whole + 1], whole + 1).sum())
    return round(whole + round((filled - whole**2) / (2 * whole + 1), 2), 2)


def comment_indexes(
    *,
    author: Ints,
    written_at: Floats,
    comment: Ints,
    vote: Floats,
    voted_at: Floats,
    period: Period,
    rulebook: Rulebook,
) -> dict[int, tuple[float, int]]:
    """Return each author's h-index of net votes, and how many comments earned any.

    `author` and `written_at` describe comments, and the other three the votes on them. Older
    comments count too, by the votes cast in the period or its buffer.
    """
    in_time = (voted_at >= period.start) & (
        voted_at <= period.end + rulebook.periods.buffer_days * DAY_SECONDS
    )
    net = sum_by(comment, vote * in_time, len(author))
    return _indexes(author, np.where(written_at < period.end, net, 0))


def writing_indexes(
    *,
    author: Ints,
    question: Ints,
    forecaster: Ints,
    made_at: Floats,
    period: Period | None,
    rulebook: Rulebook,
) -> dict[int, tuple[float, int]]:
    """Return each author's h-index of forecasters per question, in tens, and their questions.

    `author` describes questions, with -1 for none, and the other three the forecasts on them. A
    question counts in every period, by those who forecast it then.
    """
    counts = (author >= 0)[question]
    if period is not None:
        counts &= (made_at >= period.start) & (made_at < period.end)
    pairs = np.sort(np.left_shift(question[counts], 32, dtype=np.int64) | forecaster[counts])
    drawn = np.bincount(pairs[run_heads(pairs)] >> 32, minlength=len(author))
    return _indexes(author, drawn / rulebook.medals.forecasters_per_point)


def _indexes(author: Ints, values: Floats) -> dict[int, tuple[float, int]]:
    order = np.flatnonzero(values > 0)
    order = order[np.argsort(author[order])]
    authors, starts = np.unique(author[order], return_index=True)
    shares = np.split(values[order], starts[1:]) if len(order) else []
    return {
        code: (h_index(own), len(own)) for code, own in zip(authors.tolist(), shares, strict=True)
    }
