"""Every row of the input, read into typed columns, with the reasons for any left out."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import tzinfo
from functools import partial
from itertools import chain

import numpy as np
import polars as pl

from brierbook.errors import AmbiguousError
from brierbook.formats.cells.answers import UNKNOWN, read_answers
from brierbook.formats.cells.probabilities import read_probabilities
from brierbook.formats.cells.text import NOT_GIVEN, NOTHING, as_text, fold, joined, merged, stacked
from brierbook.formats.cells.times import TimeColumn, settle_order
from brierbook.formats.options import DateOrder, ReadOptions, Scale
from brierbook.formats.places import Places
from brierbook.formats.tables.table import Table
from brierbook.model.columns import Bools, Floats, Ints, Labels, constant
from brierbook.model.intake import Note, Skipped
from brierbook.model.wording import quote

# Each role that holds a time, and whether a bare date there means the end of the day.
_TIMES = dict.fromkeys(["made_at", "opens_at"], False)
_TIMES |= dict.fromkeys(["ends_at", "closes_at", "known_at", "spot_at", "hidden_until"], True)
_SUMMARY = re.compile(
    r"(grand )?(totals?|sum|average|avg|mean|summe|gesamt|mittelwert|durchschnitt|moyenne|somme"
    r"|promedio|suma|totale|média|totaal|gemiddelde|razem|średnia|summa|итого|среднее)\W*"
)
_SUMMARY_ROWS = 3
# Roles in which "NA" or "None" may be somebody's name for something, not an empty cell.
_ANY_NAME = ("forecaster", "question", "title", "option", "domain")


@dataclass(frozen=True, slots=True)
class Part:
    """A table, the role of its columns, and its place among all the rows."""

    table: Table
    roles: dict[str, list[str]]
    start: int

    @property
    def size(self) -> int:
        return self.table.frame.height

    @property
    def span(self) -> slice:
        return slice(self.start, self.start + self.size)

    def zone(self, options: ReadOptions) -> tzinfo:
        return self.table.zone or options.zone

    def column(self, role: str) -> pl.Series:
        return self.table.frame[self.roles[role][0]]


class Rows:
    """The input's tables end to end. A row is skipped for the first reason found."""

    def __init__(self, parts: list[Part], sources: Sequence[str], options: ReadOptions) -> None:
        self.parts, self.options = parts, options
        self.size = sum(part.size for part in parts)
        self.usable = np.ones(self.size, np.bool_)
        self.is_forecast = np.ones(self.size, np.bool_)
        self.places = Places([(part.start, part.table) for part in parts], sources)
        self.scales: dict[int, Scale] = {}
        self.date_orders: dict[int, DateOrder] = {}
        """The conventions that were used, by each part's start."""
        self.notes: list[Note] = []
        self._skipped: list[tuple[Ints, list[str]]] = []
        self._labels: dict[str, Labels] = {}
        for part in parts:
            self.is_forecast[part.span] = not part.table.lists_questions
            self.note(part, part.table.notes)
            self.skip(part.start + _summary_rows(part), "it is a summary row")
        self.is_data = self.usable.copy()
        """False for a row that sums up the others, which says nothing about any question."""
        self.unreadable: dict[str, Ints] = {}
        """For each role that holds times, the rows whose cell is not one."""
        self.times = self._read_times()

    def has(self, role: str) -> bool:
        return any(role in part.roles for part in self.parts)

    def skip(self, rows: Bools | Ints, why: str | Callable[[int], str]) -> None:
        """Leave out some rows, given as a mask or by number, unless they are out already."""
        rows = np.flatnonzero(rows) if rows.dtype == np.bool_ else rows.astype(np.int64)
        rows = rows[self.usable[rows]]
        self.usable[rows] = False
        reasons = [why] * len(rows) if isinstance(why, str) else list(map(why, rows.tolist()))
        self._skipped.append((rows, reasons))

    def skip_by_item(self, row: Ints, faulty: Bools, why: Callable[[int], str]) -> None:
        """Leave out each row that has a faulty item, for the reason of its first."""
        items = np.flatnonzero(faulty)[::-1]
        first = dict(zip(row[items].tolist(), items.tolist(), strict=True))
        self.skip(np.array(sorted(first), np.int64), lambda number: why(first[number]))

    def skip_followers(self, leader: Ints) -> None:
        """Leave out, for the same reason, the rows of a forecast whose first row is out."""
        if (orphans := self.usable & ~self.usable[leader]).any():
            pairs = (zip(rows.tolist(), why, strict=True) for rows, why in self._skipped)
            reasons = dict(chain.from_iterable(pairs))
            self.skip(orphans, lambda row: reasons[leader[row]])

    def skipped(self) -> Iterator[Skipped]:
        for part in self.parts:
            for line, reason in part.table.broken:
                yield Skipped(part.table.name, line, "unusable", reason)
        for rows, reasons in self._skipped:
            yield from self.places.listed(rows, "unusable", reasons)

    def cell(self, role: str, row: int) -> str:
        """Return a cell as it was written."""
        part = next(part for part in self.parts if row < part.span.stop)
        return str(as_text(part.column(role).slice(row - part.start, 1))[0]).strip()

    def complaint(self, role: str, fault: str, row: int) -> str:
        return f"{role} {quote(self.cell(role, row))} {fault}"

    def text(self, role: str) -> Labels:
        """Return a role's cells exactly as they were written."""
        return self.columns(lambda part: part.roles.get(role))

    def labels(self, role: str, absent: Callable[[Part], Labels] | None = None) -> Labels:
        """Return a role's cells as names, using `absent` for the tables that lack it."""
        if role not in self._labels:
            cells = self.columns(lambda part: part.roles.get(role), absent)
            self._labels[role] = self.names(cells, role)
        return self._labels[role]

    def names(self, cells: Labels, role: str) -> Labels:
        if len(cells.names) == 0:
            return cells
        labels, notes = merged(
            cells, role, () if role in _ANY_NAME else NOT_GIVEN, lambda row: self.places[row][1]
        )
        self.notes += notes
        return labels

    def columns(
        self,
        find: Callable[[Part], list[str] | None],
        absent: Callable[[Part], Labels] | None = None,
    ) -> Labels:
        """Stack the columns that `find` picks in each table."""
        if absent is None and not any(map(find, self.parts)):
            return Labels.repeat(None, self.size)
        pieces = []
        for part in self.parts:
            if names := find(part):
                pieces.append(joined([part.table.frame[name] for name in names]))
            else:
                pieces.append(absent(part) if absent else Labels.repeat(None, part.size))
        return stacked(pieces)

    def probabilities(self, role: str, among: Bools) -> tuple[Floats, Callable[[int], str]]:
        """Return a column on the scale that the rows `among` show, and why a row has no value."""
        read = {}
        for part in self.having(role):
            scale = self.options.scale if role == "probability" else None
            scale = scale or ("fraction" if part.table.in_book else part.table.scale)
            with blaming(part):
                read[part.start] = read_probabilities(
                    part.column(role), role, scale, self.is_data[part.span] & among[part.span]
                )
            self.note(part, read[part.start].notes)
            if role == "probability":
                self.scales[part.start] = read[part.start].scale

        def why(row: int) -> str:
            start = max(part.start for part in self.parts if part.start <= row)
            return read[start].why(row - start) if start in read else f"there is no {role}"

        return self._stack({start: found.values for start, found in read.items()}), why

    def flags(self, role: str) -> Floats:
        """Return a column of yes and no as 1 and 0, and NaN where it is empty."""
        if not self.has(role):
            return constant(np.nan, self.size)
        cells = self.text(role)
        said = cells.spread(read_answers(cells.names), np.nan)
        self.skip(said == UNKNOWN, partial(self.complaint, role, "is neither true nor false"))
        return np.where((said == 0) | (said == 1), said, np.nan)

    def filled(self, role: str) -> Bools:
        """Tell which rows have something in a role's column."""
        found = np.zeros(self.size, np.bool_)
        for part in self.having(role):
            cells = part.column(role)
            if not cells.dtype.is_numeric():
                start = as_text(cells).str.strip_chars().str.head(8).str.to_lowercase()
                cells = start.replace(list(NOTHING), None)
            found[part.span] = cells.is_not_null()
        return found

    def having(self, role: str) -> list[Part]:
        return [part for part in self.parts if role in part.roles]

    def _stack(self, by_start: dict[int, Floats]) -> Floats:
        if not by_start:
            return constant(np.nan, self.size)
        pieces = [by_start.get(part.start, constant(np.nan, part.size)) for part in self.parts]
        return pieces[0] if len(pieces) == 1 else np.concatenate(pieces)

    def note(self, part: Part, notes: list[Note]) -> None:
        prefix = f"{part.table.name}: " if len(self.parts) > 1 else ""
        self.notes += [Note(note.code, prefix + note.text) for note in notes]

    def _read_times(self) -> dict[str, Floats]:
        columns = [
            (role, part, TimeColumn(part.column(role), self.options.date_order))
            for role in _TIMES
            for part in self.having(role)
        ]
        telling = [(part, column) for _, part, column in columns if column.proofs()]
        self.time_columns = [column for _, column in telling]
        times: dict[str, dict[int, Floats]] = {role: {} for role in _TIMES}
        for role, part, column in columns:
            # A file's own columns are better evidence than another file's.
            others = [other for of, other in telling if of is part]
            usual = part.table.date_order
            if any(other.proofs().keys() - {usual} for other in others):
                usual = None
            with blaming(part):
                order, notes = settle_order(
                    column, others or self.time_columns, self.options.date_order or usual
                )
            if column.proofs() or column.doubt():
                self.date_orders.setdefault(part.start, order)
            self.note(part, notes + column.notes())
            times[role][part.start], unreadable = column.read(
                order, part.zone(self.options), deadline=_TIMES[role]
            )
            why = partial(self.complaint, role, "is not a date")
            self.skip(bad := np.flatnonzero(unreadable) + part.start, why)
            self.unreadable[role] = np.append(self.unreadable.get(role, bad[:0]), bad)
        return {role: self._stack(by_start) for role, by_start in times.items()}


@contextmanager
def blaming(part: Part) -> Iterator[None]:
    try:
        yield
    except AmbiguousError as error:
        raise AmbiguousError(f"{part.table.name}: {error}") from None


def _summary_rows(part: Part) -> Ints:
    """Find the last rows that begin with a word such as "Total"."""
    tail = part.table.frame.tail(_SUMMARY_ROWS)
    texts = pl.DataFrame([fold(as_text(column).fill_null("")) for column in tail])
    found = []
    for row, cells in enumerate(texts.rows(named=True), start=part.size - tail.height):
        # A forecaster may well be called "Average", but then has a question, or more rows.
        keys = [part.roles.get(role, [""])[0] for role in ("forecaster", "question")]
        complete = all(cells.get(key) for key in keys)
        name, word = next(((name, cell) for name, cell in cells.items() if cell), ("", ""))
        # Columns may stand in any order, but a question with an outcome is a real one.
        outcome = part.roles.get("outcome", [""])[0]
        if outcome and not cells[outcome] and _SUMMARY.fullmatch(cells.get(keys[1], "")):
            name, word = keys[1], cells[keys[1]]
        if _SUMMARY.fullmatch(word) and not complete:
            column = as_text(part.table.frame[name])
            if (column == column[row]).sum() == 1:
                found.append(row)
    return np.array(found, np.int64)
