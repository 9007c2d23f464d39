"""Read forecasts and questions into a book."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from brierbook.errors import UnreadableError, UsageError
from brierbook.formats.extras import Extras, read_extras
from brierbook.formats.forecasts import read_forecasts
from brierbook.formats.gathered import Gathered
from brierbook.formats.gathering import gather
from brierbook.formats.options import ReadOptions
from brierbook.formats.places import Places
from brierbook.formats.questions import read_questions
from brierbook.formats.refusals import refusal, refuse_rows
from brierbook.formats.roles import FORECAST_ROLES, assign_roles
from brierbook.formats.rows import Part, Rows
from brierbook.formats.tables.loading import Data
from brierbook.formats.tables.table import Table, spelt
from brierbook.formats.vocabularies import columns_in_words, find_columns, missing
from brierbook.formats.yes_no import as_yes_no
from brierbook.model.book import Book
from brierbook.model.columns import Bools, Ints, take
from brierbook.model.intake import Note, RowCounts, Skipped, Understood
from brierbook.model.wording import listing, quote
from brierbook.scoring.selection import why_late

_OR_A_FORM = (
    " If it has a column for each question, add an answer key that lists those headers under "
    "“question”, each with its “outcome”."
)


@dataclass(frozen=True, slots=True)
class Reading:
    """A book, and the account of the rows that it came from."""

    book: Book
    notes: tuple[Note, ...]
    sources: tuple[str, ...]
    columns: tuple[str, ...]
    unusable: tuple[Skipped, ...]
    ignored: tuple[Skipped, ...]
    """An export's rows that were never forecasts, such as comments and aggregates."""
    understood: tuple[Understood, ...]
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
        # There may be thousands of ignored rows, which must not bury the faults.
        return RowCounts(self._read, kept, later, self._places.in_order(listed) + self.ignored)


def read_book(
    data: Data, questions: Data | None, options: ReadOptions, *, strict: bool = False
) -> Reading:
    """Read a book. Unusable rows are left out and listed or, with `strict`, refused."""
    found = gather(data, questions, options)
    _check_filled(found)
    rows = Rows(_parts(found.tables, options), found.sources, options)
    built, facts, choices = read_questions(rows)
    forecasts, of_row = read_forecasts(facts, built, choices)

    unusable = rows.places.in_order(
        [*rows.skipped(), *(row for row in found.left_out if row.code == "unusable")]
    )
    notes = tuple(dict.fromkeys([*found.notes, *rows.notes]))
    if len(forecasts) == 0:
        advice = "If a column was taken for the wrong role, --column ROLE= switches that role off."
        raise refusal(" ".join(["No row can be used.", *(n.text for n in notes), advice]), unusable)
    if strict and unusable:
        raise refuse_rows(unusable)
    tables, book = found.tables, Book(built, forecasts)
    read = sum(t.frame.height + len(t.broken) for t in tables if not t.lists_questions)
    return Reading(
        book=as_yes_no(book) if any(table.roles for table in tables) else book,
        notes=notes,
        sources=tuple(found.sources),
        columns=tuple(dict.fromkeys(name for table in tables for name in table.frame.columns)),
        unusable=unusable,
        ignored=rows.places.in_order(row for row in found.left_out if row.code == "ignored"),
        understood=tuple(_understood(part, rows) for part in rows.parts),
        extras=read_extras(facts, forecasts) if options.to_keep else None,
        _read=read + found.forecasts_left_out,
        _places=rows.places,
        _forecast_of_row=of_row,
    )


def _check_filled(found: Gathered) -> None:
    for table in found.tables:
        if table.frame.height == 0:
            broken = [Skipped(table.name, line, "unusable", why) for line, why in table.broken]
            if broken:
                raise refusal("No row can be used.", tuple(broken))
            raise UnreadableError(f"{table.name} has no rows.")
    # An export's reader hands back no table where it found nothing to put in one.
    if all(table.lists_questions and table.roles for table in found.tables):
        headline = f"There are no forecasts in {listing(found.sources, most=3)}."
        raise refusal(headline, tuple(found.left_out))
    if not any(t.roles is None or t.lists_questions or "outcome" in t.roles for t in found.tables):
        headline = f"There are no usable questions in {listing(found.sources, most=3)}."
        raise refusal(headline, tuple(found.left_out))


def _understood(part: Part, rows: Rows) -> Understood:
    table, pinned = part.table, rows.options.columns
    columns = {
        role: "+".join(names) if role in pinned else table.origins.get(role, "+".join(names))
        for role, names in part.roles.items()
    }
    return Understood(
        file=table.name,
        format=table.format,
        holds="questions" if table.lists_questions else "forecasts",
        columns={role: name for role, name in columns.items() if name},
        scale=rows.scales.get(part.start, table.scale if "probabilities" in columns else None),
        date_order=rows.date_orders.get(part.start),
        zone=str(part.zone(rows.options)),
    )


def _parts(tables: list[Table], options: ReadOptions) -> list[Part]:
    for role, name in options.columns.items():
        if name and not any(find_columns(table, name) for table in tables):
            there = " ".join(map(columns_in_words, tables))
            raise UsageError(f"There is no column {quote(name)} to be the {role}. {there}")

    roles = [assign_roles(table, options.columns) for table in tables]
    for table, found in zip(tables, roles, strict=True):
        _classify(table, found, among_others=len(tables) > 1)
    if all(table.lists_questions for table in tables):
        raise missing(tables[0], ["probability"])
    decided = any("outcome" in found or t.in_book for t, found in zip(tables, roles, strict=True))
    if not (decided or options.to_keep):
        raise missing(
            tables[-1], ["outcome"], more=" Outcomes may also come from --questions FILE."
        )
    starts = accumulate((table.frame.height for table in tables), initial=0)
    return list(map(Part, tables, roles, starts))


def _classify(table: Table, roles: dict[str, list[str]], *, among_others: bool) -> None:
    """Decide whether a table holds forecasts or only questions, and note how it was matched."""
    if table.lists_questions or not roles.keys() & FORECAST_ROLES:
        is_key = among_others and {"question", "outcome"} <= roles.keys()
        if not (table.lists_questions or is_key):
            also = [] if among_others or "outcome" in roles else [["outcome"]]
            raise missing(table, ["probability"], *also, more=_OR_A_FORM)
        if "question" not in roles:
            raise missing(table, ["question"])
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
        if len(names) == 1 and spelt(names[0]) != spelt(role) and role not in table.origins
    ]
    if guessed:
        table.notes.append(Note("columns", f"Read {listing(guessed)}."))
