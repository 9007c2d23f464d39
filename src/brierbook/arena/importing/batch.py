"""One import, from its own entry to its last outcome."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import tzinfo
from pathlib import PurePath

import numpy as np

from brierbook.arena import forecasters
from brierbook.arena.cells import CELL, HEADER
from brierbook.arena.importing.forecasts import IncomingForecasts
from brierbook.arena.importing.questions import IncomingQuestions
from brierbook.formats.extras import Extras
from brierbook.formats.reader import Reading, refuse_rows
from brierbook.gate.gate import PRIVATE_TEXT
from brierbook.ledger.handles import handle
from brierbook.ledger.view import View
from brierbook.ledger.writer import Writer
from brierbook.model.book import Book
from brierbook.model.columns import Bools, Ints, Labels, constant
from brierbook.model.instants import SECOND
from brierbook.model.intake import Note
from brierbook.model.records import Imported
from brierbook.model.wording import count, listing, quote
from brierbook.proofs.entries import Draft
from brierbook.scoring.selection import made_late


def bring_in(
    writer: Writer,
    reading: Reading,
    *,
    zone: tzinfo,
    private: bool,
    strict: bool,
    accept_changes: bool,
) -> Imported:
    """Append what is new in a table. If nothing is, the import's own entry is all that is added."""
    book, extras, before = reading.book, reading.extras, writer.size
    assert extras, "the table was not read to keep"
    names = book.forecasts.forecaster.names.to_list()
    people = np.array([id_ or 0 for id_ in forecasters.look_up(writer, names)], np.int64)
    merged = list(_merged(writer, names, people))
    questions = IncomingQuestions(writer, book, extras, zone)
    forecasts = IncomingForecasts(writer, book, questions, people)
    rows = reading.account(
        existing=constant(True, len(book.forecasts)),
        late=constant(False, len(book.forecasts)),
        refused=forecasts.refused,
    )
    if strict and rows.skipped:
        raise refuse_rows(rows.skipped)

    headers = {name: n for n, name in enumerate(_filled(extras))}
    texts = {f"{HEADER}{n}": name for name, n in headers.items()}
    texts[f"{PRIVATE_TEXT}files"] = ", ".join(PurePath(source).name for source in reading.sources)
    formats = sorted({table.format for table in reading.understood})
    batch = writer.add(Draft("import", {"formats": formats}, texts=texts))

    def numbered(columns: Mapping[str, Labels]) -> dict[str, Labels]:
        return {
            f"{CELL}{headers[name]}": cells for name, cells in columns.items() if name in headers
        }

    active = np.unique(book.forecasts.forecaster.codes[forecasts.new]).tolist()
    authors = book.questions.author.take(np.array(questions.new, np.int64)).to_series().drop_nulls()
    ids = _enrol(
        writer, [*(names[code] for code in active), *authors.unique(maintain_order=True)], batch
    )
    people[active] = [ids[names[code]] for code in active]
    enrolled = writer.size - batch

    of_forecasts = _cells_of_forecasts(book, extras, questions)
    writer.append(questions.drafts(batch, ids, numbered(extras.of_questions), private=private))
    writer.append(forecasts.drafts(batch, people, numbered(of_forecasts)))
    withdrawals = writer.append(forecasts.withdrawals(batch, people))
    outcomes, changes = questions.outcomes(batch, accept=accept_changes)
    writer.append(outcomes)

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
        known=forecasts.known,
        changes=tuple(changes),
        understood=reading.understood,
        rows=rows,
        notes=(
            *reading.notes,
            *merged,
            *_notes(book, extras, questions, forecasts, writer.now, private),
        ),
    )


def _filled(extras: Extras) -> list[str]:
    columns = (*extras.of_questions.items(), *extras.of_forecasts.items())
    return list(dict.fromkeys(name for name, cells in columns if (cells.codes >= 0).any()))


def _merged(view: View, names: Sequence[str], people: Ints) -> Iterator[Note]:
    """Say which names were taken for those that the ledger spells otherwise."""
    own = forecasters.names_of(view, people[people > 0].tolist())
    pairs = [(name, own[id_]) for name, id_ in zip(names, people.tolist(), strict=True) if id_]
    if alike := [f"{quote(name)} as {quote(known)}" for name, known in pairs if name != known]:
        yield Note("spellings", f"Read {listing(alike, most=5)}, whom the ledger has.")


def _enrol(writer: Writer, names: Sequence[str], batch: int) -> dict[str, int]:
    """Return the id of each name, adding those who are new."""
    found = dict(zip(names, forecasters.look_up(writer, names), strict=True))
    # A forecaster and an author may be one person under two spellings.
    new = {handle("name", name): name for name in reversed(found) if found[name] is None}
    spellings = [name for name in found if new.get(handle("name", name)) == name]
    added = writer.append(forecasters.draft(name, **{"import": batch}) for name in spellings)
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
    return {name: cells for name, cells in columns.items() if (cells.codes >= 0).any()}


def _notes(
    book: Book,
    extras: Extras,
    questions: IncomingQuestions,
    forecasts: IncomingForecasts,
    now: int,
    private: bool,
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
    if moved := questions.moved():
        yield Note(
            "closes",
            f"Kept the ledger's close for {listing(map(quote, moved), most=3)}. "
            "`brierbook revise` changes one.",
        )
    if private and questions.known:
        there = count(len(questions.known), "question")
        yield Note("private", f"--private does not change the {there} that the ledger had.")
