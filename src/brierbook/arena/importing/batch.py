"""One import, from its own entry to its last outcome."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo
from pathlib import PurePath

import numpy as np

from brierbook.arena import cells, forecasters, proposals, roles, tables, tournaments
from brierbook.arena.cuts import Cut
from brierbook.arena.founding import settings_of
from brierbook.arena.importing.erased import recognise_erased
from brierbook.arena.importing.forecasts import IncomingForecasts
from brierbook.arena.importing.questions import IncomingQuestions
from brierbook.arena.states import states
from brierbook.arena.tournaments import Tournament
from brierbook.formats.extras import Extras
from brierbook.formats.reader import Reading
from brierbook.formats.refusals import refuse_rows
from brierbook.gate.gate import PRIVATE_TEXT
from brierbook.ledger.handles import handle
from brierbook.ledger.view import View
from brierbook.ledger.writer import Writer
from brierbook.model.book import Book
from brierbook.model.columns import Bools, Ints, Labels, constant
from brierbook.model.instants import SECOND
from brierbook.model.intake import Note
from brierbook.model.records import AccountKind, Imported
from brierbook.model.wording import count, listing, quote
from brierbook.proofs.entries import Draft
from brierbook.scoring.selection import made_late


@dataclass(frozen=True, slots=True, kw_only=True)
class Manner:
    """How a table is to be brought in."""

    private: bool = False
    strict: bool = False
    accept_changes: bool = False
    kind: AccountKind = "unstated"
    """Of the forecasters who are new."""
    tournament: Tournament | None = None


def bring_in(writer: Writer, reading: Reading, zone: tzinfo, manner: Manner) -> Imported:
    """Append what is new in a table. If nothing is, the import's own entry is all that is added."""
    roles.require(writer, "admin")
    tournament = manner.tournament
    private = manner.private or bool(tournament and tournament.private)
    book, extras, before = reading.book, reading.extras, writer.size
    assert extras, "the table was not read to keep"
    names = book.forecasts.forecaster.names.to_list()
    people = np.array([id_ or 0 for id_ in forecasters.look_up(writer, names)], np.int64)
    merged = list(_merged(writer, names, people))
    questions = IncomingQuestions(writer, book, extras, zone)
    erased = recognise_erased(writer, book, questions.ids, people)
    people[list(erased)] = list(erased.values())
    if erased:
        merged.append(
            Note("erased", f"Kept {count(len(erased), 'name')} erased, as in the ledger.")
        )
    forecasts = IncomingForecasts(writer, book, questions, people)
    rows = reading.account(
        existing=constant(True, len(book.forecasts)),
        late=constant(False, len(book.forecasts)),
        refused=forecasts.refused,
    )
    if manner.strict and rows.skipped:
        raise refuse_rows(rows.skipped)

    formats = sorted({table.format for table in reading.understood})
    headers = cells.header_fields(_filled(extras), formats)
    texts = {field: name for name, field in headers.items()}
    texts[f"{PRIVATE_TEXT}files"] = ", ".join(PurePath(source).name for source in reading.sources)
    batch = writer.add(Draft("import", {"formats": formats}, texts=texts))

    def numbered(columns: Mapping[str, Labels]) -> dict[str, Labels]:
        return {cells.cell_field(headers[n]): own for n, own in columns.items() if n in headers}

    active = np.unique(book.forecasts.forecaster.codes[forecasts.new]).tolist()
    authors = book.questions.author.take(np.array(questions.new, np.int64)).to_series().drop_nulls()
    wanted = [*(names[code] for code in active), *authors.unique(maintain_order=True)]
    ids = {names[code]: id_ for code, id_ in erased.items()}
    ids |= _enrol(writer, [name for name in wanted if name not in ids], batch, manner.kind)
    people[active] = [ids[names[code]] for code in active]
    enrolled = writer.size - batch

    of_forecasts = _cells_of_forecasts(book, extras, questions)
    blind, spare = bool(tournament and tournament.blind), numbered(extras.of_questions)
    writer.append(questions.drafts(batch, ids, spare, private=private, blind=blind))
    if tournament:
        _enter(writer, tournament, questions.ids[questions.ids > 0].tolist(), people.tolist())
    if manner.accept_changes:
        writer.append(questions.moved_closes(batch))
    drafts = forecasts.drafts(batch, people, numbered(of_forecasts))
    writer.append_many(drafts, len(forecasts.new), tables.forecasts)
    withdrawals = writer.append(forecasts.withdrawals(batch, people))
    outcomes, changes = questions.outcomes(batch, accept=manner.accept_changes)
    proposals.submit(writer, outcomes)

    added = writer.size > batch
    return Imported(
        position=batch if added else None,
        dry_run=False,
        entries=writer.size - before if added else 0,
        forecasters=enrolled,
        questions=len(questions.new),
        forecasts=len(forecasts.new),
        withdrawals=len(withdrawals),
        outcomes=len(outcomes),
        proposed=settings_of(writer).shared,
        known=forecasts.known,
        changes=tuple(changes),
        understood=reading.understood,
        rows=rows,
        notes=(
            *reading.notes,
            *merged,
            *_notes(book, extras, questions, forecasts, writer.now, manner),
        ),
    )


def _enter(
    writer: Writer, tournament: Tournament, questions: Sequence[int], people: Sequence[int]
) -> None:
    cut, at = Cut.of(writer), tournament.position
    unlisted = set(questions) - tournaments.listed(writer, cut, at).keys()
    tournaments.add_questions(writer, tournament, states(writer, cut, unlisted), None, "Imported")
    if tournament.private:
        new = set(people) - {0, *tournaments.members(writer, cut, at)}
        writer.append(tournaments.membership(at, person, None) for person in sorted(new))


def _filled(extras: Extras) -> list[str]:
    columns = (*extras.of_questions.items(), *extras.of_forecasts.items())
    return list(dict.fromkeys(name for name, own in columns if (own.codes >= 0).any()))


def _merged(view: View, names: Sequence[str], people: Ints) -> Iterator[Note]:
    """Say which names were taken for those that the ledger spells otherwise."""
    own = forecasters.names_of(view, people[people > 0].tolist())
    pairs = [(name, own[id_]) for name, id_ in zip(names, people.tolist(), strict=True) if id_]
    if alike := [f"{quote(name)} as {quote(known)}" for name, known in pairs if name != known]:
        yield Note("spellings", f"Read {listing(alike, most=5)}, whom the ledger has.")


def _enrol(writer: Writer, names: Sequence[str], batch: int, kind: AccountKind) -> dict[str, int]:
    """Return the id of each name, adding those who are new."""
    found = dict(zip(names, forecasters.look_up(writer, names), strict=True))
    # A forecaster and an author may be one person under two spellings.
    new = {handle("name", name): name for name in reversed(found) if found[name] is None}
    spellings = [name for name in found if new.get(handle("name", name)) == name]
    added = writer.append(forecasters.draft(name, kind, **{"import": batch}) for name in spellings)
    ids = {handle("name", name): id_ for name, id_ in zip(spellings, added, strict=True)}
    return {name: id_ or ids[handle("name", name)] for name, id_ in found.items()}


def _cells_of_forecasts(
    book: Book, extras: Extras, questions: IncomingQuestions
) -> dict[str, Labels]:
    """Give a forecast its question's cell too, where the ledger has that question without it."""
    columns = dict(extras.of_forecasts)
    for name, shared in extras.of_questions.items():
        lacking: Bools = np.zeros(len(book.questions), np.bool_)
        for row, state in questions.known.items():
            lacking[row] = shared[row] not in questions.wordings[state.position].texts.values()
        own, question = columns[name], book.forecasts.question
        inherits = (own.codes < 0) & lacking[question]
        columns[name] = replace(own, codes=np.where(inherits, shared.codes[question], own.codes))
    return {name: own for name, own in columns.items() if (own.codes >= 0).any()}


def _notes(
    book: Book,
    extras: Extras,
    questions: IncomingQuestions,
    forecasts: IncomingForecasts,
    now: int,
    manner: Manner,
) -> Iterator[Note]:
    if not extras.keyed and questions.new:
        yield Note(
            "unkeyed",
            "Without a question column, a later import knows these rows only if they stay first "
            "and unchanged. Outcomes may be filled in.",
        )
    if late := int(made_late(book)[forecasts.new].sum()):
        yield Note(
            "late",
            f"Kept {count(late, 'forecast')} made after the close or after the outcome was known. "
            "A late forecast is never scored.",
        )
    if ahead := int((book.forecasts.made_at[forecasts.new] > now / SECOND).sum()):
        yield Note("future", f"The claimed time of {count(ahead, 'forecast')} is in the future.")
    if moved := [quote(questions.slugs[row]) for row in questions.moved()]:
        text = f"The import has another close for {listing(moved, most=3)}. "
        done = "Moved it" if manner.accept_changes else "--accept-changes moves it"
        yield Note("closes", f"{text}{done} where the question was imported too.")
    if not manner.private and (marked := int(extras.private[questions.new].sum())):
        yield Note("private", f"Kept {count(marked, 'question')} private, as in the export.")
    if manner.private and questions.known:
        there = count(len(questions.known), "question")
        yield Note("private", f"--private does not change the {there} that the ledger had.")
