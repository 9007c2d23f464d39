"""The forecasts that feedback rests on: those on questions resolved in the last 30 days."""

import numpy as np

from brierbook.model.book import DAY_SECONDS
from brierbook.model.columns import Floats
from brierbook.scoring.history import History
from brierbook.scoring.scorer import Scorer

WINDOW_SECONDS = 30 * DAY_SECONDS


def ages(scorer: Scorer) -> Floats:
    """Return, for each question, the seconds since it was resolved, or NaN if that is unknown."""
    age = scorer.selection.now - scorer.book.questions.decided_at
    return np.where(age < 0, np.nan, age)  # It was resolved early, and nobody said when.


def recent(scorer: Scorer) -> History:
    """An outcome without a date counts. What was imputed does not, nor does a market's price."""
    history = scorer.history
    is_belief = ~scorer.book.forecasts.is_price[history.rows]
    is_stated = history.rows < len(scorer.stated.book.forecasts)
    is_old = ages(scorer)[history.question] >= WINDOW_SECONDS
    return history[np.flatnonzero(is_belief & is_stated & ~is_old)]
