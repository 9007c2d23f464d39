"""Append to the log, and keep the tables that are derived from it in step."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from itertools import groupby

from sqlalchemy import Connection, Table, delete, update

from brierbook.errors import NewerFormatError, ProofError, UsageError, WrongEntryError
from brierbook.ledger import schema, tree
from brierbook.ledger.database import Database, Row
from brierbook.ledger.view import SIGNING_KEY, View, batches
from brierbook.model.instants import write_instant
from brierbook.model.wording import quote
from brierbook.proofs.canonical import canonical, require_plain
from brierbook.proofs.checkpoints import Checkpoint
from brierbook.proofs.entries import VALUE, Draft, Entry, Envelope
from brierbook.proofs.merkle import Frontier

_AT_ONCE = 500  # Few enough to stay in the processor's cache.
_MANY = 10_000
_SALT = 32  # Hexadecimal digits.


@dataclass(frozen=True, slots=True)
class Kind:
    """A kind of entry.

    `project` adds a run of such entries to the derived tables, and refuses one that breaks the
    kind's rules. Verifying calls it too, so an owner who writes past Brierbook is caught.
    """

    name: str
    project: Callable[["Writer", Sequence[Entry]], None]
    roles: Set[str] = frozenset()
    """The ids that it may have."""
    may_be_private: bool = False
    version: int = 1
    is_quiet: bool = False
    """It changes nothing that is `remembered`."""


class Writer(View):
    """A view that holds the write lock. It sees what it has appended."""

    def __init__(
        self, database: Database, connection: Connection, kinds: Mapping[str, Kind], now: int
    ) -> None:
        super().__init__(connection, now)
        self.recorder: int | None = None
        """Who is recording. Without anyone, it is the ledger itself."""
        self.abandoned = False
        """Set it to drop what the block has written, when the block ends."""
        self._database, self._kinds = database, kinds
        peaks, self._last = self._head.peaks, self._head.recorded_at
        self._frontier = Frontier(self.size, [peaks[i : i + 32] for i in range(0, len(peaks), 32)])
        if self._frontier.root != self.checkpoint.root:
            raise ProofError("The ledger does not match its checkpoint. Run `brierbook verify`.")

    def advance(self, now: int) -> None:
        """Move on to a later reading of the clock."""
        self._clock, self.now = now, max(now, self.now)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Keep what a block writes, unless it fails or is abandoned. The writer can go on."""
        frontier, last, known = self._frontier.copy(), self._last, self.known
        is_kept = False
        try:
            with self._database.savepoint(self.connection) as undo:
                yield
                if not (is_kept := not self.abandoned):
                    undo()
        finally:
            self.abandoned = False
            if not is_kept:
                self._frontier, self.size, self._last = frontier, frontier.size, last
                self.known = known

    def add(self, draft: Draft) -> int:
        """Append one entry, and return its position."""
        return self.append([draft])[0]

    def append(self, drafts: Iterable[Draft]) -> range:
        """Append entries, and return their positions."""
        self.require_clock()
        first = self.size + 1
        for batch in batches(iter(drafts), _AT_ONCE):
            self._store(*self._seal(batch))
        return range(first, self.size + 1)

    def append_many(self, drafts: Iterable[Draft], number: int, table: Table) -> range:
        """Append entries that only add rows to a table, the quicker way if they are many."""
        if number < max(_MANY, self.size):
            return self.append(drafts)
        with self._database.loading(self.connection, [schema.entries, table]):
            return self.append(drafts)

    def replay(self, entries: Iterable[Entry]) -> None:
        """Append entries that were sealed elsewhere and have been checked."""
        for batch in batches(iter(entries), _AT_ONCE):
            values = [e.parts.get(VALUE) for e in batch]
            try:
                self._store(batch, [None if v is None else canonical(v).decode() for v in values])
            except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
                span = f"{batch[0].position:,} to {batch[-1].position:,}"
                raise ProofError(f"One of entries {span} makes no sense: {error!r}.") from error

    def rebuild(self) -> None:
        """Fill the derived tables afresh from the log."""
        for table in schema.derived_tables():
            self.connection.execute(delete(table))
        self._frontier, self.known = Frontier(), {}
        for batch in batches(self.checked_log()):
            self._derive(batch)
        if self._frontier.root != self.checkpoint.root:
            raise ProofError("The entries are not the ones that were signed. Go back to a backup.")

    def replace_key(self) -> None:
        """The caller must then append the entry that names the new one."""
        self.forget(SIGNING_KEY)
        self.insert(schema.secrets, [(SIGNING_KEY, os.urandom(32).hex())])
        self.known = {}

    def forget(self, secret: str) -> None:
        self.connection.execute(delete(schema.secrets).where(schema.secrets.c.name == secret))

    def insert(self, table: Table, rows: Sequence[Row]) -> None:
        if rows:
            self._database.insert(self.connection, table, rows)

    def finish(self, checkpoint: Checkpoint | None = None) -> None:
        """Sign the log as it now stands, unless a checkpoint of that is given."""
        if checkpoint is None and self.size == self.checkpoint.size:
            return
        self.checkpoint = checkpoint or self.signer.sign(self.size, self._frontier.root)
        row = {"checkpoint": self.checkpoint.note, "peaks": b"".join(self._frontier.peaks)}
        self.connection.execute(update(schema.head), row | {"recorded_at": self._last})

    def _seal(self, drafts: Sequence[Draft]) -> tuple[list[Entry], list[str | None]]:
        """Salt and commit to each part. Return the entries, and their values as they are stored."""
        recorded_at, salts = write_instant(self.now), _salts(len(drafts))
        sealed: list[Entry] = []
        values: list[str | None] = []
        for position, (draft, salt) in enumerate(zip(drafts, salts, strict=True), self.size + 1):
            require_plain(draft.value)
            parts = {VALUE: {**draft.value, "salt": salt}}
            value = canonical(parts[VALUE])
            commitments = {VALUE: sha256(value).hexdigest()}
            for field, text in draft.texts.items() if draft.texts else ():
                if text is not None:
                    parts[field] = {"salt": _salts(1)[0], "text": _storable(field, text)}
                    commitments[field] = sha256(canonical(parts[field])).hexdigest()
            envelope: Envelope = {
                "position": position,
                "kind": draft.kind,
                "version": self._kinds[draft.kind].version,
                "recorded_at": recorded_at,
                "timing": draft.timing,
                "ids": draft.ids,
                "commitments": commitments,
            }
            if self.recorder is not None:
                envelope["recorded_by"] = self.recorder
            if draft.made_at is not None:
                envelope["made_at"] = draft.made_at
            if draft.private:
                envelope["private"] = True
            sealed.append(Entry(envelope, canonical(envelope), parts))
            values.append(value.decode())
        return sealed, values

    def _store(self, entries: Sequence[Entry], values: Sequence[str | None]) -> None:
        positions = range(self.size + 1, self.size + 1 + len(entries))
        leaves = [entry.leaf.decode() for entry in entries]
        self.insert(schema.entries, list(zip(positions, leaves, values, strict=True)))
        texts = [
            (position, field, part["salt"], part["text"])
            for position, entry in zip(positions, entries, strict=True)
            if len(entry.envelope["commitments"]) > 1
            for field, part in entry.parts.items()
            if field != VALUE
        ]
        self.insert(schema.texts, texts)
        self.size, self._last = positions[-1], entries[-1].recorded_at
        self._derive(entries)

    def _derive(self, entries: Sequence[Entry]) -> None:
        self.insert(schema.nodes, tree.grow(self._frontier, [entry.leaf for entry in entries]))
        for (name, version), alike in groupby(
            entries, lambda entry: (entry.envelope["kind"], entry.envelope["version"])
        ):
            run = list(alike)
            if name not in self._kinds or version > self._kinds[name].version:
                raise NewerFormatError(
                    f"Entry {run[0].position:,} is a {quote(name)} of version {version}, which "
                    "this Brierbook does not know. Upgrade Brierbook."
                )
            kind = self._kinds[name]
            self.known = self.known if kind.is_quiet else None
            self._insist_on_envelopes(kind, run)
            if at_hand := [entry for entry in run if VALUE in entry.parts]:
                kind.project(self, at_hand)
            self.known = self.known or {}

    def _insist_on_envelopes(self, kind: Kind, run: Sequence[Entry]) -> None:
        """These decide what may be withheld, so they are checked even without a value."""
        for entry in run:
            envelope = entry.envelope
            if not kind.roles >= envelope["ids"].keys():
                raise WrongEntryError(entry.position, f"a {kind.name} has no such ids")
            if "private" in envelope:
                insist(kind.may_be_private, entry, f"a {kind.name} cannot be private")
                self.insert(schema.private_entries, [(entry.position,)] * envelope["private"])


def insist(holds: object, entry: Entry, fault: str) -> None:
    """State a rule of a kind, from its `project`."""
    if not holds:
        raise WrongEntryError(entry.position, fault)


def _salts(number: int) -> list[str]:
    digits = os.urandom(number * _SALT // 2).hex()
    return [digits[start : start + _SALT] for start in range(0, len(digits), _SALT)]


def _storable(field: str, text: str) -> str:
    if not isinstance(text, str):
        raise UsageError(f"The {field} must be text, not {type(text).__name__}.")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise UsageError(f"The {field} is not valid Unicode. Is the terminal in UTF-8?") from None
    return text.replace("\0", "\N{REPLACEMENT CHARACTER}")  # PostgreSQL cannot store it.
