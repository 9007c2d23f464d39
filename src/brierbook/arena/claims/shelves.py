"""The entries of public claims that pass the gate, by kind and by what each is about."""

from collections import defaultdict
from collections.abc import Collection
from datetime import date

from sqlalchemy import select

from brierbook.arena.claims.checks import in_force, worker_of
from brierbook.arena.claims.tables import facts
from brierbook.arena.cuts import Cut
from brierbook.arena.forecasters import names_of
from brierbook.arena.founding import settings_of
from brierbook.gate.gate import Gate
from brierbook.ledger.view import BATCH
from brierbook.model.instants import moment
from brierbook.proofs.entries import VALUE, Entry

_NAMED = ("speaker", "event")


class Shelves:
    def __init__(self, gate: Gate, cut: Cut, statements: Collection[int] | None = None) -> None:
        """With a few `statements`, no entry about another statement is read."""
        view = gate.view
        self.rulebook, self._zone = in_force(view, cut), settings_of(view).zone
        # Whatever the cut leaves out, other entries may need the name of a speaker or an event.
        is_name = facts.c.kind.in_(_NAMED) & (facts.c.position == facts.c.subject)
        rows = select(facts.c.position, facts.c.subject, cut.keeps(facts)).where(
            cut.keeps(facts) | (is_name & (facts.c.position <= cut.position))
        )
        if statements is not None and len(statements) <= BATCH:
            others = facts.c.kind.in_([*_NAMED, "finding", "recheck", "price", "coverage"])
            rows = rows.where(others | facts.c.subject.in_(statements))
        found = {at: (subject, kept) for at, subject, kept in view.connection.execute(rows)}
        self.counted = {subject for subject, kept in found.values() if kept}
        """The subjects of the entries within the cut."""
        self._kinds: dict[str, list[Entry]] = defaultdict(list)
        self._subjects: dict[int, list[Entry]] = defaultdict(list)
        entries = [entry for entry in gate.entries(found) if VALUE in entry.parts]
        for entry in entries:
            self._kinds[entry.kind].append(entry)
            self._subjects[found[entry.position][0]].append(entry)
        self._workers = names_of(view, {*filter(None, map(worker_of, entries))})

    def of(self, kind: str) -> list[Entry]:
        return self._kinds[kind]

    def firsts(self, kind: str) -> list[Entry]:
        """Return the speakers or the events, without their later versions."""
        return [entry for entry in self.of(kind) if kind not in entry.ids]

    def about(self, subject: int, *kinds: str) -> list[Entry]:
        return [entry for entry in self._subjects[subject] if entry.kind in kinds]

    def name(self, subject: int) -> str:
        """Return a speaker's name or an event's key."""
        texts = self._subjects[subject][0].texts
        return texts.get("person") or texts.get("event") or f"@{subject}"

    def worker(self, entry: Entry) -> str | None:
        """Name who did an entry's work, unless a model or an import did."""
        is_own = "import" not in entry.ids and "model" not in entry.value
        return self._workers.get(worker_of(entry) or 0) if is_own else None

    def day(self, at: int) -> date:
        return moment(at, self._zone).date()
