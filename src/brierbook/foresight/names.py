"""When two names are the same: after case, spacing and Unicode, and after nothing else."""

import unicodedata

import polars as pl

from brierbook.formats.cells.text import as_text, distinct, is_coded
from brierbook.model.columns import Labels

KEY = ["subject_key", "object_key"]


def normalised(name: str) -> str:
    """Reduce a name to the form in which it is compared.

    >>> normalised(" Crohn’s\\u00a0 DISEASE "), normalised("ＩＬ-６"), normalised("Straße\\u200b")
    ('crohn’s disease', 'il-6', 'strasse')
    """
    seen = "".join(c for c in name if unicodedata.category(c) != "Cf")
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", seen).casefold())
    return " ".join(folded.split())


def keyed(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.with_columns(
        subject_key=_keys(frame["subject"]), object_key=_keys(frame["object"])
    )


def _keys(column: pl.Series) -> pl.Series:
    """Do what `normalised` does, to a column, and give codes, which are quick to join."""
    if is_coded(column):
        cells = distinct(column)
        return Labels(cells.codes, _keys(cells.names)).to_series()
    text = as_text(column)
    # Tidy ASCII needs only lower case.
    untidy = text.str.contains(r"[^ -~]|^ | $|  ").arg_true()
    own = text.gather(untidy)
    tidied = own.replace_strict({name: normalised(name) for name in own.unique()}, default=None)
    return text.str.to_lowercase().scatter(untidy, tidied.cast(pl.String)).cast(pl.Categorical)
