"""Bring a table of statements into a ledger, with its codings and outcomes if it has them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cache
from pathlib import PurePath
from typing import Any, Self

from brierbook.arena.claims import events, findings, reading, speakers, tables
from brierbook.arena.claims.checks import record, value_of
from brierbook.arena.claims.codings import CHANCES
from brierbook.arena.cuts import Cut
from brierbook.arena.values import write_number
from brierbook.arena.viewers import gate_of
from brierbook.formats.claims import headers, reader
from brierbook.formats.claims.statements import Row
from brierbook.formats.options import ReadOptions
from brierbook.formats.refusals import refuse_rows
from brierbook.formats.tables.loading import Data
from brierbook.gate.gate import PRIVATE_TEXT
from brierbook.ledger.handles import handle
from brierbook.ledger.writer import Writer
from brierbook.model.claims import Item, Outcome
from brierbook.model.desk import TakenIn
from brierbook.model.intake import Note, Skipped
from brierbook.model.wording import quote
from brierbook.proofs.entries import Draft
from brierbook.rules.claims.rulebook import ClaimRulebook

_DAYS = ("happened_on", "happened_by", "checked_through")


@dataclass(frozen=True, slots=True)
class Sheet:
    intake: reader.Intake
    outcomes: Mapping[int, Outcome] = field(default_factory=dict)
    confirmed: Mapping[int, bool | None] = field(default_factory=dict)
    """Both are by line."""
    notes: Sequence[Note] = ()
    is_finished: bool = False

    @classmethod
    def finished(cls, data: Data, rulebook: ClaimRulebook, options: ReadOptions) -> Self:
        book, notes = reader.read_claims(data, None, rulebook, options)
        blinkered = {**options.columns, **dict.fromkeys(headers.HINDSIGHT, "")}
        intake = reader.read_intake(data, rulebook, replace(options, columns=blinkered))
        line_of = {row.item.event: row.line for row in reversed(intake.rows) if row.item}
        outcomes = {line_of[row[0]]: Outcome(*row) for row in book.outcomes.iter_rows()}
        declined = (row.line for row in intake.rows if row.reason)
        confirmed = dict(zip(declined, book.rejections["confirmed"], strict=True))
        return cls(replace(intake, notes=[]), outcomes, confirmed, notes, is_finished=True)

    @property
    def skips_coders(self) -> bool:
        return bool(self.outcomes) or any(row.item or row.reason for row in self.intake.rows)


def bring_in(
    writer: Writer, sheet: Sheet, today: date, *, coders: int, new_events: bool
) -> TakenIn:
    """Append what is new in a sheet. If nothing is, the result has no position."""
    texts = {f"{PRIVATE_TEXT}files": PurePath(sheet.intake.file).name}
    batch = _Batch(writer, sheet, writer.add(Draft("import", {"formats": ["claims"]}, texts=texts)))
    batch.register(everything=new_events)
    if faults := list(batch.faults(today)):
        raise refuse_rows(tuple(faults))
    every = _by_statement(sheet.intake.rows)
    new = batch.unseen(every)
    batch.take_in(new, coders)
    outcomes = batch.add([draft for draft in map(batch.finding, sheet.outcomes.values()) if draft])
    return TakenIn(
        position=batch.position if writer.size > batch.position else None,
        dry_run=False,
        people=batch.added["speaker"],
        events=batch.added["event"],
        statements=len(new),
        waiting=len(new) - batch.added["coding"],
        items=sum(row.item is not None for rows in new for row in rows),
        not_admitted=sum(rows[0].reason is not None for rows in new),
        outcomes=len(outcomes),
        known=len(every) - len(new),
        notes=(*sheet.intake.notes, *sheet.notes),
    )


class _Batch:
    def __init__(self, writer: Writer, sheet: Sheet, position: int) -> None:
        self._writer, self._sheet, self.position = writer, sheet, position
        self._speaker = cache(lambda name: speakers.look_up(writer, name) or 0)
        self._event = cache(lambda key: events.look_up(writer, key))
        self.added = Counter[str]()

    def add(self, drafts: Sequence[Draft]) -> range:
        self.added.update(draft.kind for draft in drafts)
        own = {"import": self.position}
        return record(
            self._writer, *(replace(d, ids=d.ids | own, timing="claimed") for d in drafts)
        )

    def register(self, *, everything: bool) -> None:
        """Add the people who are new, and the events that the outcomes list or the rows name."""
        rows, writer = self._sheet.intake.rows, self._writer
        tiers = {row.person: row.coverage for row in sorted(rows, key=lambda r: bool(r.coverage))}
        for name, tier in tiers.items():
            if not speakers.look_up(writer, name):
                self.add([Draft("speaker", value_of(coverage=tier), texts={speakers.NAME: name})])
        areas = [(each.event, each.area) for each in self._sheet.outcomes.values()]
        areas += [(key, row.area) for row in rows if everything for key in _events_of(row)]
        for key, area in areas:
            if not events.look_up(writer, key):
                self.add([Draft("event", value_of(area=area), texts={events.KEY: key})])

    def faults(self, today: date) -> Iterator[Skipped]:
        file = self._sheet.intake.file
        for row in self._sheet.intake.rows:
            for fault in self._faults_of(row, today):
                yield Skipped(file, row.line, "unusable", fault)
        for line, outcome in self._sheet.outcomes.items():
            last, value = self._last_finding(outcome), _found(outcome)
            told = f"the outcome of {quote(outcome.event)}"
            where = file if self._sheet.is_finished else "the outcomes"
            if (outcome.happened_on or today) > today or (outcome.checked_through or today) > today:
                yield Skipped(where, line, "unusable", f"{told} is dated in the future")
            elif (
                outcome.state and last not in (None, value) and not findings.carries_on(last, value)
            ):
                fault = f"{told} is not the ledger's, which only a recheck can change"
                yield Skipped(where, line, "unusable", fault)

    def unseen(self, statements: Sequence[list[Row]]) -> list[list[Row]]:
        """A statement is known by its words or, without any, by what it claims."""
        writer, seen = self._writer, Counter[tuple[Any, ...]]()
        dossier = reading.as_seen(gate_of(writer, None), Cut.of(writer))
        for old in dossier.statements.values():
            claimed = [(dossier.events[i.event].position, i.deadline) for i in old.items[:1]]
            who = dossier.speakers[old.person].position
            seen[who, old.said_on, old.quote or tuple(claimed)] += 1
        new = []
        for rows in statements:
            row = rows[0]
            claim = ((self._event(row.item.event), row.item.deadline),) if row.item else ()
            seen[key := (self._speaker(row.person), row.said_on, row.quote or claim)] -= 1
            new += [rows] * (seen[key] < 0)
        return new

    def take_in(self, statements: Sequence[list[Row]], coders: int) -> None:
        def statement(row: Row) -> Draft:
            value = value_of(said_on=row.said_on) | {
                "coders": coders * (not (row.item or row.reason))
            }
            texts = {"quote": row.quote, "link": row.link}
            return Draft("statement", value, {"speaker": self._speaker(row.person)}, texts)

        added = dict(zip(self.add([statement(r[0]) for r in statements]), statements, strict=True))
        self.add([self._coding(at, r) for at, r in added.items() if r[0].item or r[0].reason])
        for at, [row, *_] in added.items():
            if row.reason == "REPORT" and (held := self._sheet.confirmed.get(row.line)) is not None:
                value = {"type": "confirmation", "verdict": "confirmed" if held else "refuted"}
                self.add([Draft("annotation", value, {"statement": at})])

    def finding(self, outcome: Outcome) -> Draft | None:
        if not outcome.state or self._last_finding(outcome) == _found(outcome):
            return None
        return Draft("finding", _found(outcome), {"event": self._event(outcome.event) or 0})

    def _faults_of(self, row: Row, today: date) -> Iterator[str]:
        if row.said_on > today:
            yield f"it was said on {row.said_on}, which is in the future"
        keys = _events_of(row)
        if any(name.startswith("@") for name in (row.person, *keys)):
            yield "a name cannot begin with @"
        if len({handle(events.KEY, key) for key in keys}) < len(keys):
            yield "its event is its own condition"
        for key in keys:
            if not self._event(key):
                yield f"event {quote(key)} is not in the registry: register it, or add --new-events"

    def _coding(self, statement: int, rows: Sequence[Row]) -> Draft:
        items = [row.item for row in rows if row.item]
        value = value_of(reason=rows[0].reason, items=list(map(self._item, items)))
        has_ids = "item" in self._sheet.intake.roles
        texts = {f"item.{place}": item.item for place, item in enumerate(items) if has_ids}
        return Draft("coding", value, {"statement": statement}, texts)

    def _item(self, item: Item) -> dict[str, Any]:
        tags = {*item.tags, *["retrospective"] * self._sheet.is_finished} - {"prospective"}
        chances = {name: getattr(item, name) for name in CHANCES}
        return value_of(
            event=self._event(item.event),
            condition=item.condition and self._event(item.condition),
            denies=not item.asserts,
            tags=sorted(tags),
            **{
                n: getattr(item, n) for n in ("deadline", "bin", "second_bin", "base_class", "void")
            },
            **{n: write_number(chance) for n, chance in chances.items() if chance is not None},
        )

    def _last_finding(self, outcome: Outcome) -> Any:
        writer, event = self._writer, self._event(outcome.event)
        if not (found := tables.positions(writer, Cut.of(writer), "finding", about=event)):
            return None
        return {n: v for n, v in writer.entry(found[-1]).value.items() if n in ("state", *_DAYS)}


def _found(outcome: Outcome) -> dict[str, Any]:
    return value_of(**{name: getattr(outcome, name) for name in ("state", *_DAYS)})


def _events_of(row: Row) -> list[str]:
    return [key for key in (row.item.event, row.item.condition) if key] if row.item else []


def _by_statement(rows: Sequence[Row]) -> list[list[Row]]:
    """Put together the items of each compound statement."""
    found: dict[object, list[Row]] = {}
    for row in rows:
        shared = row.item and row.item.statement
        found.setdefault((row.person, shared) if shared else row.line, []).append(row)
    return list(found.values())
