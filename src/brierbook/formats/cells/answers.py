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
    "ja wahr oui vrai sí si sì verdadero vero sim verdadeiro waar tak prawda да истина "
    "sant sand sann kyllä tosi ano pravda igen ναι",
    0.0: "no n false f 0 0% ✗ ✘ ❌ "
    "nein falsch non faux falso não nao nee onwaar nie fałsz nej нет ложь "
    "nei falskt falsk usann ei epätosi ne nepravda nem όχι",
    ANNULLED: "annulled annul void voided cancelled canceled cancel ambiguous invalid n/a "
    "annulliert ungültig storniert annulé annulée anulado anulada cancelado annullato annullata "
    "geannuleerd ongeldig anulowane отменено",
    np.nan: "open pending unresolved undecided unknown tbd tba ongoing "
    "offen ausstehend ouvert ouverte abierto abierta pendiente aperto aperta aberto pendente "
    "lopend otwarte öppen открыт",
}
YES = tuple(_SPELLINGS[1.0].split())
_MEANINGS = {word: meaning for meaning, words in _SPELLINGS.items() for word in words.split()}
_MEANINGS |= dict.fromkeys([*NOTHING, "not yet", "en cours", "en attente", "in corso"], np.nan)
_MEANINGS |= dict.fromkeys(["did not happen", "didn't happen", "didn’t happen"], 0.0)
# These may judge the forecaster as well as the statement.
_RIGHT = "right correct richtig korrekt juste correcto acierto giusto corretto certo correto goed"
_WRONG = "wrong incorrect incorrecto fallo sbagliato errato errado incorreto fout"
_VERDICTS = dict.fromkeys(_RIGHT.split(), 1.0) | dict.fromkeys(_WRONG.split(), 0.0)
# Beside "richtig", "falsch" is a verdict too, and not the opposite of "wahr".
_OPPOSITES = {"richtig": "falsch", "korrekt": "falsch", "juste": "faux"}


def read_answers(text: pl.Series) -> Floats:
    """Return 1, 0, `ANNULLED`, NaN for no answer yet, or `UNKNOWN`.

    >>> read_answers(pl.Series(["Yes.", "FALSE", "1.0", "tbd"])).tolist()
    [1.0, 0.0, 1.0, nan]
    """
    return _look_up(text, _MEANINGS, UNKNOWN)


def read_verdicts(text: pl.Series) -> Floats:
    """Return 1 for a word such as "right", 0 for one such as "wrong", and otherwise NaN."""
    said = set(fold(text.fill_null("")))
    paired = {wrong: 0.0 for right, wrong in _OPPOSITES.items() if right in said}
    return _look_up(text, _VERDICTS | paired, np.nan)


def _look_up(text: pl.Series, meanings: dict[str, float], default: float) -> Floats:
    words = fold(text.fill_null("")).str.replace(r"([.,]0+|[.!\u{fe0f}])$", "")
    return words.replace_strict(meanings, default=default, return_dtype=pl.Float64).to_numpy()
