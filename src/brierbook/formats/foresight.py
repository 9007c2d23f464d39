"""Read predictions of pairs, and a registry's records of them.

A row that was skipped could bend the denominator, so one that may matter and cannot be read is an
error. Times are whole microseconds.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl

from brierbook.errors import UnreadableError
from brierbook.formats.cells.text import as_text, distinct, is_coded
from brierbook.formats.cells.times import TimeColumn, settle_order
from brierbook.formats.options import ReadOptions
from brierbook.formats.refusals import refuse_any
from brierbook.formats.tables.loading import Data
from brierbook.formats.vocabularies import Vocabulary, read_table, require
from brierbook.model.columns import Labels
from brierbook.model.intake import Note
from brierbook.model.time_columns import instants
from brierbook.model.wording import quote

_SUBJECT = "subject | drug drug_canonical drug_name intervention intervention_name compound"
_OBJECT = "object | disease disease_context condition indication"
_PREDICTIONS = Vocabulary(
    {
        "subject": _SUBJECT,
        "object": _OBJECT,
        "recorded_at": "recorded predicted_at predicted_on made_at | created_at date timestamp",
        "reasoning": "rationale reason",
    },
    mark="subject",
)
_RECORDS = Vocabulary(
    {
        "record": "record_id nct_id nct_number | id trial study",
        "record_subject": _SUBJECT,
        "record_object": _OBJECT,
        "registered_at": "registered registered_on first_submitted study_first_submit_date | date",
    },
    mark="registered_at",
)


@dataclass(frozen=True, slots=True)
class Rows:
    name: str
    frame: pl.DataFrame
    notes: list[Note]


def read_predictions(data: Data, options: ReadOptions, *, dated: bool) -> Rows:
    """Give `subject`, `object`, `reasoning` and, if `dated`, `recorded_at` and `begins_at`.

    They differ for a date alone. It is taken as its day's end, since nothing shows it was earlier.
    """
    table, roles = read_table(data, _PREDICTIONS, _RECORDS, options)
    needed = ["subject", "object", *["recorded_at"] * dated]
    require(table, roles, *needed)
    if table.frame.is_empty() and not table.broken:
        raise UnreadableError(f"{table.name} has no rows.")
    frame = pl.DataFrame({role: table.frame[name] for role, name in roles.items()})
    faults, notes = dict(table.broken), list(table.notes)
    for role in ("subject", "object"):
        blank = as_text(frame[role]).str.strip_chars().fill_null("") == ""
        faults |= dict.fromkeys(table.lines[blank.to_numpy()].tolist(), f"it has no {role}")
    if dated:
        column = TimeColumn(frame["recorded_at"], options.date_order)
        order, inferred = settle_order(column, [], options.date_order)
        begins, ends = (column.read(order, options.zone, deadline=end)[0] for end in (False, True))
        for row in np.flatnonzero(np.isnan(ends)).tolist():
            cell = frame["recorded_at"][row]
            faults[int(table.lines[row])] = (
                f"{quote(cell)} is no time" if cell else "it has no time"
            )
        frame = frame.with_columns(recorded_at=instants(ends), begins_at=instants(begins))
        notes += [*inferred, *column.notes()]
    elif "recorded_at" in roles:
        text = (
            f"{quote(roles['recorded_at'])} is not used. A ledger vouches only for its own clock."
        )
        notes.append(Note("dates", text))
    refuse_any(table.name, faults)
    return Rows(table.name, frame, notes)


def read_records(data: Data, options: ReadOptions) -> Rows:
    table, roles = read_table(data, _RECORDS, _PREDICTIONS, options)
    require(table, roles, "record_subject", "record_object", "registered_at")
    refuse_any(table.name, dict(table.broken))
    columns = {role.removeprefix("record_"): table.frame[name] for role, name in roles.items()}
    frame = pl.DataFrame({"record": None, **columns, "line": table.lines})
    rows = _dated(table.name, frame, options)
    return Rows(rows.name, rows.frame, [*table.notes, *rows.notes])


def records_from(name: str, rows: Iterable[tuple[str, str, str, str | None]]) -> Rows:
    """Take what a registry's service gave. Its days are read in UTC, which is ahead of America."""
    schema = dict.fromkeys(["record", "subject", "object", "registered_at"], pl.String)
    frame = pl.DataFrame(list(rows), schema, orient="row").unique(maintain_order=True)
    return _dated(name, frame.with_row_index("line", 1), ReadOptions())


def _dated(name: str, frame: pl.DataFrame, options: ReadOptions) -> Rows:
    """Add `earliest`, the first moment that a record's date can mean, and if it is `unread`."""
    given = frame["registered_at"]
    cells = distinct(given) if is_coded(given) else Labels(np.arange(len(given)), given)
    names = cells.names.alias("registered_at")
    if names.dtype == pl.String or names.dtype.is_integer():  # A year or a month begins on a day.
        names = as_text(names).str.replace(r"^\s*(\d{4})\s*$", "$1-01")
        names = names.str.replace(r"^\s*(\d{4}-\d\d)\s*$", "$1-01")
    column = TimeColumn(names, options.date_order)
    order, notes = settle_order(column, [], options.date_order)
    times, unread = column.read(order, options.zone, deadline=False)
    frame = frame.with_columns(
        earliest=instants(cells.spread(times, np.nan)), unread=cells.spread(unread, False)
    )
    return Rows(name, frame, [*notes, *column.notes()])


def refuse_unread(name: str, matching: pl.DataFrame) -> None:
    """Refuse the records that would decide something, if their dates cannot be read."""
    rows = matching.filter("unread").select("line", "registered_at").rows()
    refuse_any(name, {line: f"{quote(cell)} is no date" for line, cell in rows})
