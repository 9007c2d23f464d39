"""Read forecasts and questions into a book."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from brierbook.errors import AmbiguousError, UnreadableError, UnusableRowsError, UsageError
from brierbook.formats.extras import Extras, read_extras
from brierbook.formats.forecasts import read_forecasts
from brierbook.formats.options import ReadOptions
from brierbook.formats.places import Places
from brierbook.formats.questions import read_questions
from brierbook.formats.roles import FORECAST_ROLES, assign_roles, find_columns, known_names
from brierbook.formats.rows import Part, Rows
from brierbook.formats.tables.loading import Data, load_tables
from brierbook.formats.tables.table import Table, spelt
from brierbook.model.book import Book
from brierbook.model.columns import Bools, Ints, take
from brierbook.model.intake import Note, RowCounts, Skipped
from brierbook.model.wording import count, listing, quote
from brierbook.scoring.selection import why_late

_SHOWN_ROWS = 10


@dataclass(frozen=True, slots=True)
class Reading:
    """A book, and the account of the rows that it came from."""

    book: Book
    notes: tuple[Note, ...]
    sources: tuple[str, ...]
    columns: tuple[str, ...]
    unusable: tuple[Skipped, ...]
    extras: Extras | None
    """Only of input that is read to keep."""
    _read: int
    _places: Places
    _forecast_of_row: Ints | None

    def account(
        self, *, existing: Bools, late: Bools, refused: Mapping[int, str] | None = None
    ) -> RowCounts:
        """Count and list the rows, given which forecasts had been made, and which too late.

        `refused` gives the reason for each forecast that a ledger could not take.
        """
        of_row = self._forecast_of_row

        def by_row(marked: Bools) -> Bools:
            return marked if of_row is None else take(np.append(marked, False), of_row)

        def rows_of(marked: Bools) -> tuple[Ints, Ints]:
            rows = np.flatnonzero(by_row(marked))
            return rows, rows if of_row is None else of_row[rows]

        rows, forecasts = rows_of(late)
        listed = [
            *self.unusable,
            *self._places.listed(rows, "late", why_late(self.book, forecasts)),
        ]
        used = existing & ~late
        if refused:
            used[list(refused)] = False
            rows, forecasts = rows_of(np.isin(np.arange(len(used)), list(refused)))
            listed += self._places.listed(
                rows, "unusable", [refused[f] for f in forecasts.tolist()]
            )
        kept, later = (int(np.count_nonzero(by_row(marked))) for marked in (used, ~existing))
        return RowCounts(self._read, kept, later, self._places.in_order(listed))


def read_book(
    data: Data, questions: Data | None, options: ReadOptions, *, strict: bool = False
) -> Reading:
    """Read a book. Unusable rows are left out and listed or, with `strict`, refused."""
    rows = Rows(_parts(_tables(data, questions, options), options), options)
    built, facts, choices = read_questions(rows)
    forecasts, of_row = read_forecasts(facts, built, choices)

    unusable = rows.places.in_order(list(rows.skipped()))
    if len(forecasts) == 0:
        advice = "If a column was taken for the wrong role, --column ROLE= switches that role off."
        raise _refusal(
            " ".join(["No row can be used.", *(n.text for n in rows.notes), advice]), unusable
        )
    if strict and unusable:
        raise refuse_rows(unusable)
    tables = [part.table for part in rows.parts]
    return Reading(
        book=Book(built, forecasts),
        notes=tuple(dict.fromkeys(rows.notes)),
        sources=tuple(table.name for table in tables),
        columns=tuple(dict.fromkeys(name for table in tables for name in table.frame.columns)),
        unusable=unusable,
        extras=read_extras(facts, forecasts) if options.to_keep else None,
        _read=sum(t.frame.height + len(t.broken) for t in tables if not t.lists_questions),
        _places=rows.places,
        _forecast_of_row=of_row,
    )


def refuse_rows(unusable: tuple[Skipped, ...]) -> UnusableRowsError:
    return _refusal(f"{count(len(unusable), 'row')} cannot be used.", unusable)


def _tables(data: Data, questions: Data | None, options: ReadOptions) -> list[Table]:
    known = known_names(options.columns)
    tables = load_tables(data, name="data", known=known, sheets=options.sheets)
    if questions is not None:
        for table in load_tables(questions, name="questions", known=known, sheets=options.sheets):
            table.lists_questions = True
            tables.append(table)
    if missing := [name for name in options.sheets if all(t.sheet != name for t in tables)]:
        raise UsageError(f"No workbook has a table on a sheet called {quote(missing[0])}.")
    for table in tables:
        if table.frame.height == 0:
            broken = [Skipped(table.name, line, "unusable", why) for line, why in table.broken]
            if broken:
                raise _refusal("No row can be used.", tuple(broken))
            raise UnreadableError(f"{table.name} has no rows.")
    return tables


def _parts(tables: list[Table], options: ReadOptions) -> list[Part]:
    for role, name in options.columns.items():
        if name and not any(find_columns(table, name) for table in tables):
            raise UsageError(f"There is no column {quote(name)} to be the {role}. {_has(tables)}")

    roles = [assign_roles(table, options.columns) for table in tables]
    for table, found in zip(tables, roles, strict=True):
        _classify(table, found, among_others=len(tables) > 1)
    if all(table.lists_questions for table in tables):
        raise _missing("probability", tables[0])
    decided = any("outcome" in found or t.in_book for t, found in zip(tables, roles, strict=True))
    if not (decided or options.to_keep):
        raise _missing("outcome", tables[-1], " Outcomes may also come from --questions FILE.")
    starts = accumulate((table.frame.height for table in tables), initial=0)
    return list(map(Part, tables, roles, starts))


def _classify(table: Table, roles: dict[str, list[str]], *, among_others: bool) -> None:
    """Decide whether a table holds forecasts or only questions, and note how it was matched."""
    if table.lists_questions or not roles.keys() & FORECAST_ROLES:
        is_key = among_others and {"question", "outcome"} <= roles.keys()
        if not (table.lists_questions or is_key):
            raise _missing("probability", table, " Each forecast needs a row of its own.")
        if "question" not in roles:
            raise _missing("question", table)
        table.lists_questions = True
        for role in (*FORECAST_ROLES, "value", "forecaster", "made_at", "ends_at"):
            roles.pop(role, None)
    if not table.lists_questions and "question" not in roles:
        text = (
            "There is no question column, so each row is a question of its own. If some rows "
            "share one, name it with --column question=NAME."
        )
        table.notes.append(Note("questions", text))
    guessed = [
        f"{quote(names[0])} as {role}"
        for role, names in roles.items()
        if len(names) == 1 and spelt(names[0]) != spelt(role)
    ]
    if guessed:
        table.notes.append(Note("columns", f"Read {listing(guessed)}."))


def _has(tables: list[Table]) -> str:
    return " ".join(
        f"{table.name} has {listing(map(quote, table.frame.columns), most=30)}." for table in tables
    )


def _missing(role: str, table: Table, more: str = "") -> AmbiguousError:
    return AmbiguousError(
        f"There is no {role} column. {_has([table])} "
        f"Say which it is with --column {role}=NAME.{more}"
    )


def _refusal(headline: str, skipped: tuple[Skipped, ...]) -> UnusableRowsError:
    lines = [f"{row.file}, line {row.line}: {row.reason}" for row in skipped[:_SHOWN_ROWS]]
    if len(skipped) > _SHOWN_ROWS:
        lines.append(f"and {len(skipped) - _SHOWN_ROWS:,} more")
    return UnusableRowsError("\n  ".join([headline, *lines]), [row.reason for row in skipped])
