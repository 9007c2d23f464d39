"""Outcomes such as "right" and "wrong", which may describe the event or the forecaster."""

import numpy as np

from brierbook.errors import AmbiguousError
from brierbook.formats.cells.answers import read_answers, read_verdicts
from brierbook.formats.rows import Rows
from brierbook.model.columns import Bools, Floats, Labels
from brierbook.model.wording import quote

_QUESTION = (
    "could mean “it happened” or “I was right”, which differ on a forecast below 50%. "
    "Say which with --right-means happened or --right-means correct"
)


def settle_verdicts(rows: Rows, cells: Labels, outcomes: Floats, on_binary: Bools) -> Floats:
    """Replace the verdicts among yes/no `outcomes` by what happened, if the user has said how."""
    verdict = cells.spread(read_verdicts(cells.names), np.nan)
    judged = on_binary & ~np.isnan(verdict)
    if not judged.any():
        return outcomes
    meaning = rows.options.right_means
    if meaning == "happened":
        return np.where(judged, verdict, outcomes)
    if meaning == "correct":
        side = _favoured(rows, on_binary)
        why = "needs a forecast on its row that favours one side"
        rows.skip(judged & np.isnan(side), lambda row: rows.complaint("outcome", why, row))
        return np.where(judged, np.where(verdict == 1, side, 1 - side), outcomes)
    if not (on_binary & ~judged & ((outcomes == 0) | (outcomes == 1))).any():
        row = int(judged.argmax())
        raise AmbiguousError(
            f"The outcome {quote(cells[row])} on {rows.places.describe(row)} {_QUESTION}."
        )
    rows.skip(judged, lambda row: rows.complaint("outcome", _QUESTION, row))
    return np.where(judged, np.nan, outcomes)


def _favoured(rows: Rows, on_binary: Bools) -> Floats:
    """Return the side that each row backs: 1 for yes, 0 for no, and NaN for neither."""
    if rows.has("side"):
        cells = rows.text("side")
        side = cells.spread(read_answers(cells.names), np.nan)
        return np.where((side == 0) | (side == 1), side, np.nan)
    probability, _ = rows.probabilities("probability", on_binary)
    return np.where(probability > 0.5, 1, np.where(probability < 0.5, 0, np.nan))
