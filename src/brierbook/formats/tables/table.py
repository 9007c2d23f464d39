"""A table as it was saved: named columns, and where each row stood."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo
from functools import lru_cache

import numpy as np
import polars as pl

from brierbook.formats.options import DateOrder, Scale
from brierbook.formats.tables import limits
from brierbook.formats.tables.dictionary import Dictionary
from brierbook.model.columns import Ints, Labels
from brierbook.model.intake import Note
from brierbook.model.parallel import in_parallel

HEADER_SEARCH_ROWS = 100
# A column is stored as codes if at most this share of its first cells differ.
_MOST_DISTINCT = 0.75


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
    sheet: str | None = None
    delimiter: str | None = None
    cut_at: int | None = None
    """The column in which a text file stops, if its last row is unfinished."""
    in_bundle: bool = False
    """It was found in a folder or a zip, and not named."""
    document: str | None = None
    about: Mapping[str, str] = field(default_factory=dict)
    """The JSON document that held it, and that document's own plain fields."""

    # The rest is known only of a table that was made from an export or a layout.
    format: str = "table"
    roles: Mapping[str, list[str]] | None = None
    origins: Mapping[str, str] = field(default_factory=dict)
    """By role: the input's columns that it was made from."""
    files: Labels | None = None
    """Each row's file, if it joins several."""
    scale: Scale | None = None
    date_order: DateOrder | None = None
    zone: tzinfo | None = None

    @property
    def file(self) -> str:
        return self.document or self.name


@lru_cache(maxsize=4096)
def spelt(header: str) -> str:
    """Reduce a column's name to its letters and digits.

    >>> spelt(" Made at (UTC) "), spelt("Résultat?")
    ('madeatutc', 'resultat')
    """
    letters = unicodedata.normalize("NFKD", header[:200]).casefold()
    return re.sub(r"[\W_]", "", letters) or letters.strip()


@lru_cache(maxsize=4096)
def plain(header: str) -> str:
    """Do as `spelt`, leaving out what is in brackets, such as a unit."""
    return spelt(re.sub(r"\(.*?\)|\[.*?\]", "", header[:200])) or spelt(header)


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


def assemble(
    name: str, pieces: Iterable[tuple[pl.DataFrame, Ints]], *, coded: bool = True
) -> Table:
    """Join pieces of a table, each with its lines, leaving out the rows that are blank."""
    frames: list[pl.DataFrame] = []
    lines: list[Ints] = []
    dictionaries: dict[str, Dictionary] = {}

    def stored(column: pl.Series) -> pl.Series:
        if column.dtype != pl.String:
            return column
        sizes = column.str.len_bytes()
        if (sizes > limits.CELL_BYTES).any():
            where = f"a cell on line {lines[-1][sizes.arg_max() or 0]}"
            raise limits.too_large(name, where, limits.CELL_BYTES, "bytes")
        if coded and not frames and column.hash().n_unique() <= len(column) * _MOST_DISTINCT:
            dictionaries[column.name] = Dictionary()
        return dictionaries[column.name].encode(column) if column.name in dictionaries else column

    for piece, piece_lines in pieces:
        limits.take_room(rows=piece.height)
        if len(blank := _blank_rows(piece)):
            filled = np.delete(np.arange(piece.height), blank)
            piece, piece_lines = piece[filled], piece_lines[filled]
        lines.append(piece_lines)
        frames.append(pl.DataFrame(in_parallel(stored, piece) if coded else [*map(stored, piece)]))
    return Table(name, pl.concat(frames, rechunk=False), np.concatenate(lines, dtype=np.int32))


def _blank_rows(piece: pl.DataFrame) -> Ints:
    if piece.width == 0:
        return np.empty(0, np.int64)
    # Blank text sorts before "!", which rules out most rows without copying any.
    first = piece.to_series()
    suspect = (first < "!").fill_null(True) if first.dtype == pl.String else first.is_null()
    rows = suspect.arg_true().to_numpy().astype(np.int64)
    for column in piece:
        if len(rows) == 0:
            break
        cells = column.gather(rows).cast(pl.String)
        rows = rows[(cells.str.strip_chars() == "").fill_null(True).to_numpy()]
    return rows
