"""Read one question, with a forecast or without, by the rules of a table."""

from collections.abc import Mapping
from typing import Any

from brierbook.errors import UnusableRowsError
from brierbook.formats.forecasts import read_forecasts
from brierbook.formats.options import ReadOptions
from brierbook.formats.questions import read_questions
from brierbook.formats.roles import FORECAST_ROLES
from brierbook.formats.rows import Part, Rows
from brierbook.formats.tables.records import from_records
from brierbook.model.book import Book


def read_row(row: Mapping[str, Any], options: ReadOptions, *, doing: str) -> Book:
    """Read a row whose keys are roles. `doing` finishes "Cannot …" if it is unusable."""
    table = from_records("the input", [row])
    table.lists_questions = not row.keys() & FORECAST_ROLES
    rows = Rows(
        [Part(table, {role: [role] for role in table.frame.columns}, 0)], [table.name], options
    )
    questions, facts, choices = read_questions(rows)
    forecasts, _ = read_forecasts(facts, questions, choices)
    if reasons := [skipped.reason for skipped in rows.skipped()]:
        raise UnusableRowsError(f"Cannot {doing}: {reasons[0]}.", reasons)
    return Book(questions, forecasts)
