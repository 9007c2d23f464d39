"""One table's columns as plain values. A cell that cannot be read is a fault of its line."""

from collections.abc import Callable, Mapping
from datetime import UTC, date
from typing import Any, TypeVar

import numpy as np
import polars as pl

from brierbook.formats.cells.answers import read_answers
from brierbook.formats.cells.probabilities import read_probabilities
from brierbook.formats.cells.text import NOT_GIVEN, as_text, distinct, fold, merged, tidy
from brierbook.formats.cells.times import TimeColumn, settle_order
from brierbook.formats.options import ReadOptions
from brierbook.formats.refusals import refuse_any
from brierbook.formats.tables.table import Table
from brierbook.formats.vocabularies import require
from brierbook.model.book import DAY_SECONDS
from brierbook.model.wording import listing, quote

_T = TypeVar("_T")
_DAYS = ("said_on", "deadline", "happened_on", "checked_through")
_OWN_ANSWERS = {"not_occurred": "no", "not occurred": "no", "unresolvable": "void"}
# Leaves room to add any window to a day.
_LAST_DAY = (date(9000, 1, 1) - date(1970, 1, 1)).days


class Cells:
    """Each method gives a value for every row, and `None` for an empty cell or an absent column."""

    def __init__(self, table: Table, roles: dict[str, str], options: ReadOptions) -> None:
        self.name, self.roles, self.notes = table.name, roles, list(table.notes)
        self.lines: list[int] = table.lines.tolist()
        self._table, self._frame, self._options = table, table.frame, options
        self._faults = dict(table.broken)
        self._times = {
            role: TimeColumn(table.frame[roles[role]], options.date_order)
            for role in _DAYS
            if role in roles
        }

    def require(self, *roles: str) -> None:
        require(self._table, self.roles, *roles)

    def fault(self, line: int, reason: str) -> None:
        self._faults.setdefault(line, reason)

    def refuse_faults(self) -> None:
        """A score that left out some claims would not be the person's, so none is skipped."""
        refuse_any(self.name, self._faults)

    def verbatim(self, role: str) -> list[str | None]:
        return self._text(role).str.strip_chars().replace("", None).to_list()

    def words(self, role: str) -> list[str | None]:
        return tidy(self._text(role)).set(~self._filled(role), None).to_list()

    def names(self, role: str) -> list[str | None]:
        """Give each name its first spelling. Someone may well be called "Na"."""
        blanks = ("-", "–", "—", "?") if role == "person" else NOT_GIVEN
        names, notes = merged(distinct(self._text(role)), role, blanks, self.lines.__getitem__)
        self.notes += notes
        return names.to_series().to_list()

    def read(self, role: str, meaning: Callable[[str], _T | None], fault: str) -> list[_T | None]:
        """Read cells by a function that gives `None` for what it does not know."""
        cells = self.words(role)
        meanings = {cell: meaning(cell) for cell in set(cells) if cell}
        for line, cell in zip(self.lines, cells, strict=True):
            if cell and meanings[cell] is None:
                self.fault(line, f"{role} {quote(cell)} {fault}")
        return [meanings[cell] if cell else None for cell in cells]

    def one_of(self, role: str, choices: Mapping[str, str]) -> list[str | None]:
        """Read cells that name a row of the rulebook, by any of its spellings."""
        folded = {spelling(word): name for word, name in choices.items()}
        known = listing(dict.fromkeys(choices.values())) or "none"
        fault = f"is not in the rulebook, which has {known}"
        return self.read(role, lambda cell: folded.get(spelling(cell)), fault)

    def answers(self, role: str, meanings: Mapping[float, _T], fault: str) -> list[_T | None]:
        """Read yes, no and the like. Words such as "pending" are as good as an empty cell."""
        found = read_answers(fold(self._text(role)).replace(_OWN_ANSWERS))
        for row in np.flatnonzero(~np.isin(found, list(meanings)) & ~np.isnan(found)).tolist():
            self.fault(self.lines[row], f"{role} {quote(self._text(role)[row])} {fault}")
        return list(map(meanings.get, found.tolist()))

    def flags(self, role: str) -> list[bool | None]:
        return self.answers(role, {1: True, 0: False}, "is neither true nor false")

    def days(self, role: str) -> list[date | None]:
        if role not in self._times:
            return [None] * len(self.lines)
        column = self._times[role]
        order, notes = settle_order(column, [*self._times.values()], self._options.date_order)
        self.notes += notes + column.notes()
        times, unreadable = column.read(order, UTC, deadline=False)
        days = np.floor(times / DAY_SECONDS)
        for row in np.flatnonzero(unreadable | (days > _LAST_DAY)).tolist():
            self.fault(self.lines[row], f"{role} {quote(self._text(role)[row])} is not a date")
        return pl.Series(days, nan_to_null=True).cast(pl.Int32).cast(pl.Date).to_list()

    def probabilities(self, role: str) -> list[float | None]:
        filled = self._filled(role).to_numpy()
        if not filled.any():
            return [None] * len(self.lines)
        read = read_probabilities(self._frame[self.roles[role]], role, self._options.scale, filled)
        self.notes += read.notes
        for row in np.flatnonzero(filled & np.isnan(read.values)).tolist():
            self.fault(self.lines[row], read.why(row))
        return pl.Series(read.values, nan_to_null=True).to_list()

    def _text(self, role: str) -> pl.Series:
        if role in self.roles:
            return as_text(self._frame[self.roles[role]])
        return pl.repeat(None, len(self.lines), dtype=pl.String, eager=True)

    def _filled(self, role: str) -> pl.Series:
        return ~fold(self._text(role).fill_null("")).is_in(NOT_GIVEN)


def spelling(word: str) -> str:
    """Reduce a name or a phrase to the form in which it is looked up.

    >>> spelling("Won’t"), spelling("OUT_OF_AREA")
    ("won't", 'out of area')
    """
    return word.casefold().replace("’", "'").replace("_", " ")


def by_row(columns: Mapping[str, list[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
