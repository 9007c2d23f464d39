"""The ways in which people write yes, no, "annulled" and "still open"."""

import numpy as np
import polars as pl

from brierbook.formats.cells.text import NOTHING, fold
from brierbook.model.columns import Floats

# Beyond any real outcome, so that one array of numbers can hold them too.
ANNULLED = float(np.finfo(np.float64).min)
UNKNOWN = float(np.finfo(np.float64).max)

_SPELLINGS = {
    1.0: "yes y true t 1 100% happened occurred ✓ ✔ ✅ ☑ "
    "ja wahr oui vrai sí si sì verdadero vero sim verdadeiro waar tak prawda да истина",
    0.0: "no n false f 0 0% ✗ ✘ ❌ "
    "nein falsch non faux falso não nao nee onwaar nie fałsz nej нет ложь",
    ANNULLED: "annulled annul void voided cancelled canceled cancel ambiguous invalid n/a",
    np.nan: "open pending unresolved undecided unknown tbd tba ongoing",
}
_MEANINGS = {word: meaning for meaning, words in _SPELLINGS.items() for word in words.split()}
_MEANINGS |= dict.fromkeys([*NOTHING, "not yet"], np.nan)
_MEANINGS |= dict.fromkeys(["did not happen", "didn't happen", "didn’t happen"], 0.0)


def read_answers(text: pl.Series) -> Floats:
    """Return 1, 0, `ANNULLED`, NaN for no answer yet, or `UNKNOWN`.

    >>> read_answers(pl.Series(["Yes.", "FALSE", "1.0", "tbd"])).tolist()
    [1.0, 0.0, 1.0, nan]
    """
    words = fold(text.fill_null("")).str.replace(r"([.,]0+|[.!\u{fe0f}])$", "")
    meanings = words.replace_strict(_MEANINGS, default=UNKNOWN, return_dtype=pl.Float64)
    return meanings.to_numpy()
