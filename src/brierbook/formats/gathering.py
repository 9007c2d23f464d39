"""Load the input, and bring every export and layout in it to a row for each forecast."""

from collections import Counter

from brierbook.errors import AmbiguousError, UsageError
from brierbook.formats.exports.recognition import read_exports
from brierbook.formats.exports.registry import CLUTTER, MARKS
from brierbook.formats.gathered import Gathered, file_names
from brierbook.formats.layouts.form import questions_in, read_form
from brierbook.formats.layouts.pairs import read_pairs
from brierbook.formats.options import ReadOptions
from brierbook.formats.roles import FORECAST_ROLES, assign_roles, known_names
from brierbook.formats.tables.loading import Data, Loader
from brierbook.formats.tables.table import Table
from brierbook.model.intake import Note
from brierbook.model.wording import count, listing, quote


def gather(data: Data, questions: Data | None, options: ReadOptions) -> Gathered:
    loader = Loader(known_names(options.columns), options.sheets, MARKS, CLUTTER)
    tables = loader.load(data, "data")
    for table in loader.load(questions, "questions") if questions is not None else []:
        table.lists_questions = True
        tables.append(table)
    if missing := [name for name in options.sheets if all(t.sheet != name for t in tables)]:
        raise UsageError(f"No workbook has a table on a sheet called {quote(missing[0])}.")

    found = Gathered()
    rest = read_exports(tables, options, found)
    # Whatever else lies in an export's folder is its maker's, and was not asked for.
    strays = [table for table in rest if table.in_bundle and found.sources]
    rest = _laid_out(_without(rest, strays), options)
    others = [table for table in rest if table.in_bundle and not _is_of_use(table, options)]
    if len(others) < len(rest):
        strays, rest = strays + others, _without(rest, others)
    if passed := [*loader.passed_over, *(table.name for table in strays)]:
        text = f"Passed over {file_names(passed)}. To read such a file, name it."
        found.notes.append(Note("files", text))
    if ignored := Counter(row.reason for row in found.left_out if row.code == "ignored"):
        counts = listing(f"{count(rows, 'row')} where {why}" for why, rows in ignored.items())
        found.notes.append(Note("ignored", f"Left out {counts}."))
    found.tables += rest
    found.sources += [table.name for table in rest]
    return found


def _without(tables: list[Table], unwanted: list[Table]) -> list[Table]:
    gone = set(map(id, unwanted))
    return [table for table in tables if id(table) not in gone]


def _laid_out(tables: list[Table], options: ReadOptions) -> list[Table]:
    """Reshape the tables that have no probability column of the ordinary kind."""
    unread = [
        place
        for place, table in enumerate(tables)
        if table.frame.height and not table.lists_questions and not _has_forecasts(table, options)
    ]
    questions: dict[str, str] = {}
    for place, table in enumerate(tables):
        if unread and (table.lists_questions or (place in unread and len(unread) > 1)):
            try:
                questions |= questions_in(table, options.columns)
            except AmbiguousError:
                continue  # It is raised again if the table turns out to be no form.
    tables = list(tables)
    for place in unread:
        table = tables[place]
        tables[place] = (
            read_form(table, questions, options.columns) or read_pairs(table, options) or table
        )
    return tables


def _has_forecasts(table: Table, options: ReadOptions) -> bool:
    try:
        return bool(assign_roles(table, options.columns).keys() & FORECAST_ROLES)
    except AmbiguousError:
        return False  # Several columns that could each be the probability may be a layout's.


def _is_of_use(table: Table, options: ReadOptions) -> bool:
    roles = assign_roles(table, options.columns).keys()
    return table.lists_questions or bool(roles & FORECAST_ROLES) or {"question", "outcome"} <= roles
