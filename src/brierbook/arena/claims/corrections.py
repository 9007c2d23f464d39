"""The corrections log. It is read from the entries themselves, so no change can be left off it."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from sqlalchemy import select

from brierbook.arena.claims.checks import RULEBOOK
from brierbook.arena.claims.shelves import Shelves
from brierbook.arena.claims.tables import facts
from brierbook.arena.cuts import Cut, retractions
from brierbook.arena.tables import releases
from brierbook.gate.gate import Gate
from brierbook.model.dossiers import Coded, Coding, Correction, Finding, Registered, Statement
from brierbook.model.instants import moment
from brierbook.proofs.entries import Entry


class _Change(NamedTuple):
    position: int
    scope: Any
    subject: int | None
    before: str
    after: str
    reason: str | None


def corrections(
    gate: Gate,
    cut: Cut,
    shelves: Shelves,
    events: Mapping[str, Registered],
    statements: Mapping[int, Statement],
) -> Iterator[Correction]:
    changes = [*_of_rules(shelves), *_of_speakers(shelves), *_of_imports(gate, cut)]
    changes += [change for event in events.values() for change in _of_event(event)]
    changes += [change for said in statements.values() for change in _of_statement(said)]
    changes.sort()
    frozen = select(releases).where(releases.c.position <= cut.position)
    named = sorted(gate.view.connection.execute(frozen))
    for change, entry in zip(changes, gate.entries([c.position for c in changes]), strict=True):
        earlier = [name for at, name in named if at < change.position]
        yield Correction(
            **change._asdict(),
            recorded_at=moment(entry.recorded_at),
            from_release=earlier[-1] if earlier else None,
            to_release=next((name for at, name in named if at > change.position), None),
        )


def finding_in_words(finding: Finding) -> str:
    if finding.state == "occurred":
        day = finding.happened_on
        return f"occurred on {day}" if day else f"occurred by {finding.happened_by}"
    if finding.state == "not_occurred" and finding.checked_through:
        return f"had not occurred by {finding.checked_through}"
    return finding.state.replace("_", " ")


def coding_in_words(coding: Coding) -> str:
    if coding.reason:
        return f"not admitted ({coding.reason})"
    return "; ".join(map(item_in_words, coding.items))


def item_in_words(item: Coded) -> str:
    stated = item.stated_probability
    parts = [
        f"{'not ' * (not item.asserts)}{item.event}",
        f"if {item.condition}" if item.condition else None,
        f"by {item.deadline}" if item.deadline else "undated",
        f"bin {item.bin}" if stated is None else f"{stated * 100:g}%",
        item.base_class and f"base rate {item.base_class}",
        "affiliated" * ("affiliated" in item.tags),
    ]
    return ", ".join(filter(None, parts))


def _of_rules(shelves: Shelves) -> Iterator[_Change]:
    for old, new in pairwise(shelves.of(RULEBOOK)):
        before, after = (f"{e.value['name']} {e.value['version']}" for e in (old, new))
        yield _Change(new.position, "rules", None, before, after, new.texts.get("reason"))


def _of_speakers(shelves: Shelves) -> Iterator[_Change]:
    def described(entry: Entry) -> str:
        ties = entry.texts.get("affiliations", "none").replace("\n", "; ")
        text = f"coverage {entry.value.get('coverage', 'unstated')}, affiliations: {ties}"
        searches = "; ".join(entry.texts.get("searches", "").splitlines())
        return f"{text}, searches: {searches}" if searches else text

    for at in (first.position for first in shelves.firsts("speaker")):
        for old, new in pairwise(shelves.about(at, "speaker")):
            reason = new.texts.get("reason")
            yield _Change(new.position, "person", at, described(old), described(new), reason)


def _of_imports(gate: Gate, cut: Cut) -> Iterator[_Change]:
    of_claims = retractions.c.target.in_(select(facts.c.batch))
    found = select(retractions.c.position).where(cut.keeps(retractions), of_claims)
    for entry in gate.entries(gate.view.connection.scalars(found).all()):
        reason, target = entry.texts.get("reason"), entry.ids["target"]
        yield _Change(entry.position, "import", target, "counted", "retracted", reason)


def _of_event(event: Registered) -> Iterator[_Change]:
    for old, new in pairwise(event.versions):
        before, after = (f"{event.key}, version {terms.version}" for terms in (old, new))
        yield _Change(new.position, "event", event.position, before, after, new.reason)
    for was, now in pairwise(event.findings):
        if now.corrects:
            before, after = (f"{event.key} {finding_in_words(each)}" for each in (was, now))
            yield _Change(now.position, "outcome", event.position, before, after, now.evidence)


def _of_statement(statement: Statement) -> Iterator[_Change]:
    codings = {coding.position: coding for coding in statement.codings}
    for new in statement.codings:
        if new.replaces:
            before, after = map(coding_in_words, (codings[new.replaces], new))
            yield _Change(new.position, "coding", statement.position, before, after, new.note)
