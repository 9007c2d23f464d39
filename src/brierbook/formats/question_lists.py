"""Read a table of questions that are still to be asked."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from brierbook.errors import TooLargeError, UnreadableError, UsageError
from brierbook.formats.cells.answers import read_answers
from brierbook.formats.cells.lists import read_names
from brierbook.formats.cells.text import as_text
from brierbook.formats.roles import KINDS
from brierbook.formats.tables.loading import Loader
from brierbook.formats.tables.table import plain, spelt
from brierbook.model.wording import listing, quote

_MOST = 1_000
_HEADERS = {
    "title": "title question questiontitle questiontext",
    "closes": "closes closesat close closedate due duedate deadline",
    "criteria": "criteria resolutioncriteria",
    "source": "source resolutionsource",
    "domain": "domain category topic",
    "opens": "opens opensat",
    "hidden_until": "hiddenuntil",
    "type": "type questiontype",
    "options": "options choices",
    "range_min": "rangemin min",
    "range_max": "rangemax max",
    **{name: spelt(name) for name in ("zero_point", "open_lower", "open_upper", "buckets")},
    **{name: name for name in ("slug", "cluster", "weight", "blind", "round")},
    **{name: name for name in ("criterion", "market", "crisis")},
}
NEEDED = ("title", "closes", "criteria", "source", "domain")
"""A question on a site says in advance what will decide it."""
_FLAGS = ("blind", "crisis", "open_lower", "open_upper")


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: dict[str, str]
    broken: str | None = None

    def terms(self) -> tuple[str, dict[str, Any]]:
        """Return the title, and the other keywords of `ask`."""
        if self.broken:
            raise UsageError(f"{self.broken.capitalize()}.")
        if absent := [name for name in NEEDED if name not in self.cells]:
            raise UsageError(f"It has no {listing(absent, last='or')}.")
        terms = {name: _read(name, cell) for name, cell in self.cells.items()}
        if terms.get("type") in ("numeric", "discrete", "date") and "range_min" not in terms:
            raise UsageError(f"A {terms['type']} question needs a range_min and a range_max.")
        return terms.pop("title"), terms


def read_question_list(path: Path) -> list[Row]:
    known = {word: name for name, words in _HEADERS.items() for word in words.split()}
    table, *others = Loader(known).load(path, "the table")
    if others:
        raise UsageError("The file has several tables. Upload one at a time.")
    columns = {known[plain(h)]: h for h in reversed(table.frame.columns) if plain(h) in known}
    if absent := [name for name in NEEDED if name not in columns]:
        raise UnreadableError(f"The table has no column for {listing(absent, last='or')}.")
    if table.frame.height > _MOST:
        raise TooLargeError(f"The table has {table.frame.height:,} rows. The limit is {_MOST:,}.")
    frame = pl.DataFrame({n: as_text(table.frame[h]).str.strip_chars() for n, h in columns.items()})
    rows = [
        Row(line, {name: cell for name, cell in cells.items() if cell})
        for line, cells in zip(table.lines.tolist(), frame.to_dicts(), strict=True)
    ]
    rows += [Row(line, {}, why) for line, why in table.broken]
    if not rows:
        raise UnreadableError("The table has no rows.")
    return sorted(rows, key=lambda row: row.line)


def _read(name: str, cell: str) -> Any:
    try:
        if name in _FLAGS:
            return {0: False, 1: True}[read_answers(pl.Series([cell]))[0]]
        if name == "type":
            return KINDS[spelt(cell)].name.lower()
        if name == "options":
            return read_names(cell)
        # A workbook holds a day as its midnight, but as a deadline all of that day is meant.
        if name in ("closes", "hidden_until"):
            return cell.split(" 00:00:00")[0]
        return float(cell) if name == "weight" else cell
    except (KeyError, ValueError, RecursionError):
        raise UsageError(f"Its {name} cannot be {quote(cell)}.") from None
