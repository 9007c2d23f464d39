"""Log each of the resolver's attempts with its evidence, and read them back."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date
from typing import Any

from sqlalchemy import select

from brierbook.arena.cuts import Cut, provenance_of
from brierbook.arena.resolver.tables import resolver_attempts
from brierbook.arena.tables import NEVER, proposals
from brierbook.arena.wording import wordings
from brierbook.gate.gate import Gate
from brierbook.ledger.view import View
from brierbook.ledger.writer import Kind, Writer, insist
from brierbook.model.attempts import Attempt, Exhibit
from brierbook.model.instants import moment
from brierbook.model.wording import ERASED, well_formed
from brierbook.proofs.entries import Draft, Entry


def draft(
    question: int,
    value: Mapping[str, Any],
    texts: Mapping[str, str | None],
    evidence: Sequence[Exhibit],
) -> Draft:
    """Other people's words are texts, so that they can be erased. Their hashes stay."""
    exhibits, words = [], dict(texts)
    for place, each in enumerate(evidence):
        published = each.published and each.published.isoformat()
        facts = {"sha256": each.sha256, "published": published}
        exhibits.append(facts | {"says": each.says, "stopped_by": each.stopped_by})
        words |= {f"link.{place}": each.link, f"excerpt.{place}": each.excerpt}
    words = {name: text and well_formed(text) for name, text in words.items()}
    return Draft("attempt", {**value, "evidence": exhibits}, {"question": question}, words)


def latest(
    gate: Gate, *, most: int, question: int | None = None, before: int | None = None, skip: int = 0
) -> list[int]:
    """Return a page of the attempts, the newest first."""
    table = resolver_attempts.c
    own = gate.shows(table.question) if question is None else table.question == question
    found = select(table.position).where(own, table.position < (before or NEVER))
    page = found.order_by(table.position.desc()).limit(most).offset(skip)
    return list(gate.view.connection.scalars(page))


def behind(gate: Gate, made: Collection[int]) -> dict[int, Attempt]:
    """Return the attempt that led to each of some proposals that are the resolver's."""
    own = select(resolver_attempts.c.position).where(resolver_attempts.c.proposal.in_(made))
    found = read(gate, gate.view.connection.scalars(own).all())
    return {attempt.proposal or 0: attempt for attempt in found}


def proposed(view: View, question: int) -> set[str]:
    """Return each outcome that the resolver has proposed."""
    own = select(resolver_attempts.c.position).filter_by(question=question, result="proposed")
    found = view.entries(view.connection.scalars(own).all())
    return {entry.value["outcome"] for entry in found}


def waiting(view: View) -> set[int]:
    """Return the questions on which a proposal of the resolver's waits for a reviewer."""
    own = select(resolver_attempts.c.question).where(proposals.c.settled_by.is_(None))
    own = own.join(proposals, proposals.c.position == resolver_attempts.c.proposal)
    return set(view.connection.scalars(own))


def read(gate: Gate, positions: Collection[int]) -> list[Attempt]:
    """Return some attempts, the newest first."""
    if not positions:
        return []
    view = gate.view
    own = select(resolver_attempts).where(resolver_attempts.c.position.in_(positions))
    rows = {r.position: r for r in view.connection.execute(own) if r.question not in gate.private}
    worded = wordings(view, Cut.of(view), {row.question for row in rows.values()})
    return [
        Attempt(
            position=entry.position,
            question=worded[row.question].slug,
            service=row.service,
            at=moment(entry.recorded_at),
            result=row.result,
            outcome=entry.value["outcome"],
            confidence=entry.value["confidence"],
            note=entry.texts.get("note", ERASED),
            evidence=tuple(_evidence(entry)),
            model=entry.texts.get("model"),
            proposal=row.proposal,
            automatic=row.automatic,
        )
        for entry in reversed(list(gate.entries(rows)))
        for row in [rows[entry.position]]
    ]


def _evidence(entry: Entry) -> Iterator[Exhibit]:
    texts = entry.texts
    for place, facts in enumerate(entry.value["evidence"]):
        yield Exhibit(
            link=texts.get(f"link.{place}", ERASED),
            sha256=facts["sha256"],
            published=facts["published"] and date.fromisoformat(facts["published"]),
            excerpt=texts.get(f"excerpt.{place}"),
            says=facts["says"],
            stopped_by=facts["stopped_by"],
        )


def _project(writer: Writer, entries: Sequence[Entry]) -> None:
    for entry in entries:
        insist(entry.recorded_by is None, entry, "a person recorded it, and not the resolver")
        facts = entry.ids["question"], entry.value["service"], entry.value["result"]
        writer.insert(resolver_attempts, [(*provenance_of(entry), *facts, None, None, False)])


KINDS = (Kind("attempt", _project, {"question"}),)
