"""Cells as text: their distinct values, and which spellings are the same name."""

from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

from brierbook.model.columns import Ints, Labels, first_rows
from brierbook.model.intake import Note
from brierbook.model.parallel import in_parallel, stretches
from brierbook.model.wording import listing, quote

NOTHING = ("", "-", "–", "—", "?", "na", "nan", "nat", "null", "none")
"""What people and programs put in a cell that has no value, in lower case."""
NOT_GIVEN = (*NOTHING, "n/a")
"""The same for columns other than the outcome, where "N/A" annuls the question."""


def distinct(column: pl.Series) -> Labels:
    """Return a column as codes into its distinct cells, which are in no particular order."""
    kind = column.dtype
    if not isinstance(kind, pl.Categorical):
        kind = pl.Categorical(pl.Categories.random())
        column = as_text(column).cast(kind)
    codes = np.empty(len(column), np.int32)
    physical = column.to_physical().fill_null(2**32 - 1)  # Which is -1 once it is signed.
    in_parallel(
        lambda p: np.copyto(codes[p], physical[p].to_numpy(), "unsafe"), stretches(len(codes))
    )
    return Labels(codes, kind.categories.to_series())


def as_text(column: pl.Series) -> pl.Series:
    text = column.cast(pl.String)
    # A column of whole numbers becomes floats as soon as one cell is empty.
    return text.str.strip_suffix(".0") if column.dtype.is_float() else text


def is_coded(column: pl.Series) -> bool:
    """Tell whether a column is stored as codes, so that each value need be read only once."""
    return isinstance(column.dtype, pl.Categorical)


def tidy(text: pl.Series) -> pl.Series:
    """Drop differences that no reader sees: odd spaces, and accents stored apart."""
    spaced = text.str.replace_all(r"[\s\x00]+", " ").str.replace_all(r"[\u{200b}\u{feff}]", "")
    return spaced.str.normalize("NFC").str.strip_chars()


def fold(text: pl.Series) -> pl.Series:
    """Reduce a word or a number to the form in which it is looked up."""
    return tidy(text).str.normalize("NFKC").str.to_lowercase()


def joined(columns: Sequence[pl.Series]) -> Labels:
    """Return one label for each row from several columns, empty only where they all are."""
    if len(columns) == 1:
        return distinct(columns[0])
    parts = {}
    for place, cells in enumerate(map(distinct, columns)):
        # Escaping keeps ("a / b", "c") apart from ("a", "b / c").
        names = tidy(cells.names).str.replace_all(" / ", " // ", literal=True)
        parts[str(place)] = Labels(cells.codes, names).to_series().fill_null("")
    key = pl.when(pl.any_horizontal(pl.all() != "")).then(pl.concat_str(pl.all(), separator=" / "))
    return distinct(pl.DataFrame(parts).select(key).to_series())


def stacked(parts: Sequence[Labels]) -> Labels:
    """Put columns end to end. A name that several have is repeated until `merged`."""
    if len(parts) == 1:
        return parts[0]
    codes, offset = [], 0
    for part in parts:
        codes.append(part.spread(np.arange(len(part.names), dtype=np.int32) + offset, -1))
        offset += len(part.names)
    return Labels(np.concatenate(codes), pl.concat([part.names for part in parts]))


def merged(
    cells: Labels, role: str, blanks: Sequence[str], line_of: Callable[[int], int]
) -> tuple[Labels, list[Note]]:
    """Give each name one code, in order of first appearance, and its first spelling.

    Case and a final full stop are ignored, except in identifiers: `aB3` and `Ab3` are two things.
    """
    first = first_rows(cells.codes, len(cells.names))
    name, folded = pl.col("name"), pl.col("folded")
    is_identifier = name.str.contains(r"\d") & ~name.str.contains(" ")
    frame = (
        pl.DataFrame({"name": tidy(cells.names), "first": first})
        .with_row_index("old")
        .filter(name != "", pl.col("first") < len(cells.codes))
        .sort("first")
        .with_columns(folded=name.str.normalize("NFKC").str.to_lowercase().str.strip_suffix("."))
        .filter(~folded.is_in(list(blanks)))
        .with_columns(key=pl.when(is_identifier).then(name).otherwise(folded))
    )
    kept = frame.filter(pl.col("key").is_first_distinct()).with_row_index("new")
    pairs = frame.join(kept.select("key", "new"), on="key")
    codes: Ints = np.full(len(cells.names), -1, np.int32)
    codes[pairs["old"].to_numpy()] = pairs["new"].to_numpy()

    notes = []
    if frame["folded"].n_unique() < frame["name"].n_unique():
        groups = frame.group_by("folded", maintain_order=True).agg(
            pl.col("name", "first").filter(name.is_first_distinct()),
            one=pl.col("key").n_unique() == 1,
        )
        for (one,), found in groups.filter(name.list.len() > 1).group_by(
            "one", maintain_order=True
        ):
            alike = listing(
                (
                    f"{' / '.join(map(quote, names))} "
                    f"(lines {listing(str(line_of(row)) for row in rows)})"
                    for names, rows in found.select("name", "first").iter_rows()
                ),
                most=5,
            )
            done = "Merged" if one else "Kept apart"
            notes.append(Note("spellings", f"{done} similar spellings of {role}: {alike}."))
    return Labels(cells.spread(codes, -1), kept["name"]), notes
