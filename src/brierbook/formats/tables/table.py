"""A table as it was saved: named columns, and where each row stood."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from brierbook.formats.tables import limits
from brierbook.model.columns import Ints
from brierbook.model.intake import Note

HEADER_SEARCH_ROWS = 100


@dataclass(slots=True)
class Table:
    name: str
    frame: pl.DataFrame
    lines: Ints
    broken: list[tuple[int, str]] = field(default_factory=list)
    """Lines that could not be split into cells, each with the reason."""
    notes: list[Note] = field(default_factory=list)
    lists_questions: bool = False
    """It is known to hold questions and no forecasts."""
    in_book: bool = False


def plain(header: str) -> str:
    """Reduce a column's name to what matching looks at.

    >>> plain(" Made at (UTC) "), plain("madeAt"), plain("Résultat?")
    ('madeat', 'madeat', 'resultat')
    """
    letters = unicodedata.normalize("NFKD", header[:200]).casefold()
    bare = re.sub(r"\(.*?\)|\[.*?\]|[\W_]", "", letters)
    return bare or letters.strip()


def find_header(rows: Sequence[Sequence[str | None]], known: Collection[str]) -> tuple[int, int]:
    """Return which of a table's first rows is its header, and how many known names it holds.

    It is the row with the most known names or, where none has any, the first of the usual width.
    """
    filled = [[cell for cell in row if cell and cell.strip()] for row in rows]
    found = [len({plain(cell) for cell in row}.intersection(known)) for row in filled]
    if any(found):
        return found.index(max(found)), max(found)
    widths = [len(row) for row in filled]
    usual = max(Counter(filter(None, widths)).most_common(1), default=(0, 0))[0]
    return next((index for index, width in enumerate(widths) if width >= usual), 0), 0


def column_names(header: Sequence[object], source: str) -> list[str]:
    """Give every column a name of its own."""
    if len(header) > limits.COLUMNS:
        raise limits.too_large(source, "its width", limits.COLUMNS, "columns")
    names: dict[str, None] = {}
    for place, cell in enumerate(header, start=1):
        name = " ".join(str("" if cell is None else cell).split()) or f"column {place}"
        while name in names:
            name = f"{name} ({place})"
        names[name] = None
    return list(names)


def assemble(name: str, pieces: Iterable[tuple[pl.DataFrame, Ints]]) -> Table:
    """Join pieces of a table, each with its lines, leaving out the rows that are blank."""
    frames, lines = [], []
    repetitive: dict[str, pl.Categorical] | None = None
    for piece, piece_lines in pieces:
        _check_cell_sizes(name, piece, piece_lines)
        if len(blank := _blank_rows(piece)):
            filled = np.delete(np.arange(piece.height), blank)
            piece, piece_lines = piece[filled], piece_lines[filled]
        if repetitive is None:
            repetitive = _repetitive_columns(piece)
        frames.append(piece.with_columns(pl.col(c).cast(kind) for c, kind in repetitive.items()))
        lines.append(piece_lines.astype(np.int32))
    return Table(name, pl.concat(frames, rechunk=False), np.concatenate(lines))


def _text_columns(frame: pl.DataFrame) -> list[pl.Series]:
    return [column for column in frame if column.dtype == pl.String]


def _check_cell_sizes(name: str, piece: pl.DataFrame, lines: Ints) -> None:
    for column in _text_columns(piece):
        sizes = column.str.len_bytes()
        if (sizes > limits.CELL_BYTES).any():
            where = f"a cell on line {lines[sizes.arg_max() or 0]}"
            raise limits.too_large(name, where, limits.CELL_BYTES, "bytes")


def _blank_rows(piece: pl.DataFrame) -> Ints:
    rows = np.arange(piece.height)
    for column in piece:
        cells = column if len(rows) == piece.height else column.gather(rows)
        if cells.dtype == pl.String:
            rows = rows[(cells.str.strip_chars() == "").fill_null(True).to_numpy()]
        else:
            rows = rows[cells.is_null().to_numpy()]
    return rows


def _repetitive_columns(piece: pl.DataFrame) -> dict[str, pl.Categorical]:
    """Pick the columns to store as codes, which saves memory and lets each value be read once."""
    return {
        column.name: pl.Categorical(pl.Categories.random())
        for column in _text_columns(piece)
        if column.n_unique() <= piece.height * 0.75
    }
