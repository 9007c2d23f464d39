"""The checks that a ledger, an export and a receipt have in common, and the record of them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import select

from brierbook.archive.lines import Walk
from brierbook.arena.catalogue import KINDS
from brierbook.arena.founding import intentions
from brierbook.errors import ProofError, WrongEntryError
from brierbook.gate.gate import Gate
from brierbook.ledger.erasure import erasures
from brierbook.ledger.sqlite import SQLite
from brierbook.ledger.stamps import Anchor
from brierbook.ledger.store import Store
from brierbook.ledger.view import View
from brierbook.model.instants import instant, moment, write_instant
from brierbook.model.records import Check, Verification
from brierbook.model.wording import count
from brierbook.proofs import stamps
from brierbook.proofs.checkpoints import Checkpoint, Key
from brierbook.proofs.entries import VALUE, Entry


@dataclass(frozen=True, slots=True)
class Trust:
    """What the person who verifies has from elsewhere."""

    key: Key | None = None
    since: Checkpoint | None = None
    roots: bytes | None = None
    header_at: Callable[[int], bytes] | None = None


class Audit:
    def __init__(self, trust: Trust) -> None:
        self.trust = trust
        self.checkpoint: Checkpoint | None = None
        self.key: Key | None = None
        self.missing: Counter[str] = Counter()
        self._checks: list[Check] = []
        self._first_wrong: int | None = None

    @property
    def ok(self) -> bool:
        return all(check.status != "failed" for check in self._checks)

    def say(self, name: str, status: Literal["passed", "failed", "unchecked"], text: str) -> None:
        self._checks.append(Check(name, status, text))

    @contextmanager
    def checking(self, name: str) -> Iterator[None]:
        """Record a proof that does not hold as a failure, and go on."""
        try:
            yield
        except ProofError as error:
            if isinstance(error, WrongEntryError):
                self._first_wrong = self._first_wrong or error.position
            self.say(name, "failed", str(error))

    def result(self) -> Verification:
        return Verification(
            ok=self.ok,
            entries=self.checkpoint.size if self.checkpoint else None,
            root=self.checkpoint.root.hex() if self.checkpoint else None,
            key=str(self.key) if self.key else None,
            first_wrong=self._first_wrong,
            hidden=self.missing["hidden"],
            private=self.missing["private"],
            erased=self.missing["erased"],
            checks=tuple(self._checks),
        )

    @contextmanager
    def replaying(
        self,
        checkpoint: Checkpoint,
        entries: Iterable[Entry],
        anchors: Sequence[Anchor],
        stated: Key,
        now: int,
    ) -> Iterator[tuple[Walk, View]]:
        """Check a whole log, and give a view of a scratch ledger that is made from it alone."""
        self.checkpoint = checkpoint
        earlier = [anchor.checkpoint for anchor in anchors] + [self.trust.since or checkpoint]
        walk = Walk(checkpoint, {each.size for each in earlier})
        scratch = Store(SQLite(None), KINDS, lambda: moment(now)).create(intentions(timezone="UTC"))
        try:
            with scratch.writing() as writer:
                writer.replay(walk.through(entries))
                writer.finish(checkpoint)
            entries_are = count(
                checkpoint.size, "entry matches its hash", "entries match their hashes"
            )
            self.say("entries", "passed", f"{entries_are}, in order, and the signed root.")
            self.signature(checkpoint, walk.key(stated), walk.keys)
            self._history(checkpoint, walk)
            self.stamps(anchors, walk.has)
            with scratch.reading() as view:
                yield walk, view
        finally:
            scratch.close()

    def signature(self, checkpoint: Checkpoint, key: Key, named: dict[int, Key]) -> None:
        self.key, expected = key, self.trust.key
        if not checkpoint.is_signed_by(key):
            self.say("signature", "failed", "The checkpoint is not signed by the ledger's key.")
            return
        changed = f" That has been its key since entry {max(named):,}." if len(named) > 1 else ""
        self.say(
            "signature", "passed", f"The checkpoint is signed by the key that it names.{changed}"
        )
        if expected is None:
            text = "Anyone can sign a forgery with a new key. Give the owner's own with --key."
            self.say("key", "unchecked", text)
        elif expected == key:
            self.say("key", "passed", "That is the key that you gave.")
        elif expected in named.values():
            text = "The key that you gave was replaced, as anyone with an export could do. "
            self.say("key", "failed", text + "Ask the owner whether the new one is theirs.")
        else:
            text = "It is signed with another key than the one that you gave. "
            self.say("key", "failed", text + "Ask the owner whether the key has been rotated.")

    def stamps(self, anchors: Sequence[Anchor], is_ours: Callable[[Checkpoint], bool]) -> None:
        covered = 0
        for anchor in anchors:
            size = anchor.checkpoint.size
            first = f"The first {count(size, 'entry', 'entries')}"
            with self.checking("stamps"):
                if not is_ours(anchor.checkpoint):
                    raise ProofError(f"{first} are not the ones that were stamped.")
                document, trust = anchor.checkpoint.note.encode(), self.trust
                found = stamps.check(
                    anchor.stamp, document, roots=trust.roots, header_at=trust.header_at
                )
                if found.time is None:
                    self.say("stamps", "unchecked", f"{first}: {found.by}. {found.doubt}")
                    continue
                covered = max(covered, size)
                text = f"{first} existed by {write_instant(instant(found.time))}, says {found.by}."
                status: Literal["passed", "unchecked"] = "unchecked" if found.doubt else "passed"
                self.say("stamps", status, f"{text} {found.doubt or ''}".strip())
        if self.checkpoint and covered < self.checkpoint.size:
            which = f"entries after {covered:,}" if covered else "it"
            text = f"No outside stamp covers {which}, so the times rest on the owner's clock."
            self.say("stamps", "unchecked", text)

    def withheld(self, gate: Gate, walk: Walk) -> None:
        """Require a reason for each part that is missing."""
        erased = set(
            gate.view.connection.execute(select(erasures.c.target, erasures.c.field)).all()
        )
        with self.checking("withheld"):
            for entry in gate.view.entries(walk.incomplete):
                for part in sorted(entry.missing, key=VALUE.__ne__):
                    why = (
                        "erased"
                        if (entry.position, part) in erased
                        else gate.withholds(entry, part)
                    )
                    if why is None:
                        raise WrongEntryError(
                            entry.position,
                            f"its {part} is withheld, but is not private, erased or still hidden",
                        )
                    if part == VALUE or why == "erased":
                        self.missing[why] += 1
            self.say("withheld", "passed", self._what_is_missing())

    def _what_is_missing(self) -> str:
        reasons = {
            "hidden": ("entry is hidden until its reveal", "entries are hidden until their reveal"),
            "private": ("entry is private", "entries are private"),
            "erased": ("text was erased", "texts were erased"),
        }
        found = [
            count(self.missing[why], *words) for why, words in reasons.items() if self.missing[why]
        ]
        return "; ".join(found) + "." if found else "No value is withheld."

    def _history(self, checkpoint: Checkpoint, walk: Walk) -> None:
        if (since := self.trust.since) is None:
            text = "The owner could have rewritten it and signed again."
            self.say("history", "unchecked", f"{text} Give an earlier checkpoint with --since.")
            return
        self.history(checkpoint, since, walk.has(since))

    def history(self, checkpoint: Checkpoint, since: Checkpoint, holds: bool) -> None:
        first = f"first {count(since.size, 'entry', 'entries')}"
        if holds:
            self.say("history", "passed", f"The {first} are as they were at your checkpoint.")
        elif since.origin != checkpoint.origin:
            self.say("history", "failed", "Your checkpoint is of another ledger.")
        elif since.size > checkpoint.size:
            text = f"Your checkpoint has {since.size:,} entries, and this only {checkpoint.size:,}."
            self.say("history", "failed", f"{text} Either this is older, or entries were dropped.")
        else:
            self.say(
                "history",
                "failed",
                f"The {first} are not those of your checkpoint. History was rewritten.",
            )
