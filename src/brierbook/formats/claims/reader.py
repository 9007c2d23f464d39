"""Read claims for scoring, or statements and outcomes for a ledger."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from brierbook.errors import UnreadableError, UnusableRowsError, UsageError
from brierbook.formats.claims.cells import Cells
from brierbook.formats.claims.headers import HINDSIGHT, OUTCOMES, STATEMENTS
from brierbook.formats.claims.outcomes import own_outcomes, read_outcomes
from brierbook.formats.claims.statements import Row, read_rows
from brierbook.formats.options import ReadOptions
from brierbook.formats.tables.loading import Data
from brierbook.formats.tables.table import Table
from brierbook.formats.vocabularies import read_table
from brierbook.model.claims import ClaimBook, Item, Outcome, Person, Rejection
from brierbook.model.intake import Note
from brierbook.model.wording import count, listing, quote
from brierbook.rules.claims.rulebook import ClaimRulebook


@dataclass(frozen=True, slots=True)
class Intake:
    """A table of statements, for a ledger."""

    file: str
    rows: list[Row]
    roles: Mapping[str, str]
    """The column that plays each role. With an `event`, the rows come already coded."""
    notes: list[Note]


def read_intake(data: Data, rulebook: ClaimRulebook, options: ReadOptions) -> Intake:
    """Read statements that are to be kept, so that nothing in them may tell how they turned out."""
    cells = _statements(data, options)
    if role := next((role for role in HINDSIGHT if role in cells.roles), None):
        told = (line for line, cell in zip(cells.lines, cells.words(role), strict=True) if cell)
        raise UnusableRowsError(
            f"{cells.name}, line {next(told, cells.lines[0])}: {quote(cells.roles[role])} is an "
            "outcome column, and a ledger takes claims without their outcomes. Delete the column "
            f"or leave it out with --column {role}=, or take the sheet in as --finished, which "
            "makes its items retrospective."
        )
    return Intake(cells.name, read_rows(cells, rulebook), cells.roles, cells.notes)


def read_outcome_table(data: Data, options: ReadOptions) -> tuple[dict[int, Outcome], list[Note]]:
    """Read a table of events and what became of them, by line."""
    cells = _cells(*read_table(data, OUTCOMES, STATEMENTS, options, ["event", "area"]), options)
    return read_outcomes(cells), cells.notes


def read_claims(
    data: Data, outcomes: Data | None, rulebook: ClaimRulebook, options: ReadOptions
) -> tuple[ClaimBook, list[Note]]:
    """Read items with a table of outcomes, or a finished sheet that holds its own."""
    cells = _statements(data, options, [] if outcomes is None else ["area", "happened_on"])
    cells.require("event")
    rows, notes = read_rows(cells, rulebook), cells.notes
    items = {row.line: row.item for row in rows if row.item}
    answers = [cells.roles[role] for role in ("happened", "happened_on") if role in cells.roles]
    if outcomes is None:
        if not answers:
            _refuse_for_want_of_outcomes(cells)
        events = own_outcomes(cells, rows, rulebook)
        items = {line: _in_hindsight(item) for line, item in items.items()}
        text = "The sheet holds its own outcomes, so its items count as retrospective."
        notes.append(Note("retrospective", text))
    elif answers:
        raise UsageError(
            f"{cells.name} has outcomes of its own, in {quote(answers[0])}. Leave out that column "
            "or --outcomes."
        )
    else:
        by_line, more = read_outcome_table(outcomes, options)
        events, notes = list(by_line.values()), notes + more

    confirmed = cells.flags("confirmed")
    book = ClaimBook.of(
        _registered(items, events, cells),
        events,
        people=map(Person._make, {r.person: r.coverage for r in rows if r.coverage}.items()),
        rejections=(
            Rejection(row.person, row.reason, row.said_on, held)
            for row, held in zip(rows, confirmed, strict=True)
            if row.reason
        ),
    )
    return book, notes + _not_admitted(rows)


def _statements(data: Data, options: ReadOptions, elsewhere: Sequence[str] = ()) -> Cells:
    return _cells(*read_table(data, STATEMENTS, OUTCOMES, options, elsewhere), options)


def _cells(table: Table, roles: dict[str, str], options: ReadOptions) -> Cells:
    cells = Cells(table, roles, options)
    if table.frame.is_empty():
        cells.refuse_faults()
        raise UnreadableError(f"{table.name} has no rows.")
    return cells


def _refuse_for_want_of_outcomes(cells: Cells) -> None:
    verdict = cells.roles.get("verdict")
    doubt = f" {quote(verdict)} may judge the speaker, and not the event." if verdict else ""
    raise UsageError(
        f"{cells.name} does not say whether the events happened.{doubt} Add --outcomes FILE, or "
        "name a column of yes and no with --column happened=NAME."
    )


def _in_hindsight(item: Item) -> Item:
    others = (tag for tag in item.tags if tag not in ("prospective", "retrospective"))
    return item._replace(tags=(*others, "retrospective"))


def _registered(items: Mapping[int, Item], events: Sequence[Outcome], cells: Cells) -> list[Item]:
    """Spell each item's event and condition as the outcomes do, and refuse those they lack."""
    spelt = {e.event.casefold(): e.event for e in events} | {e.event: e.event for e in events}

    def known(line: int, role: str, name: str) -> str:
        if not (found := spelt.get(name) or spelt.get(name.casefold())):
            cells.fault(line, f"{role} {quote(name)} is not among the events")
        return found or name

    found = [
        item._replace(
            event=known(line, "event", item.event),
            condition=item.condition and known(line, "condition", item.condition),
        )
        for line, item in items.items()
    ]
    cells.refuse_faults()
    return found


def _not_admitted(rows: Sequence[Row]) -> list[Note]:
    lines: dict[str, list[str]] = {}
    for row in rows:
        if row.reason:
            lines.setdefault(row.reason, []).append(str(row.line))
    why = {"VAGUE": ", as is any that names no event"}
    return [
        Note(
            "not_admitted",
            f"{count(len(own), 'statement')} counted as {reason} and not scored"
            f"{why.get(reason, '')}: line{'s' * (len(own) > 1)} {listing(own)}.",
        )
        for reason, own in lines.items()
    ]
