"""The file of entries, and the checks that need nothing but the entries in order."""

import json
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

import orjson

from brierbook.errors import ProofError, WrongEntryError
from brierbook.model.instants import read_instant
from brierbook.proofs.checkpoints import Checkpoint, Key
from brierbook.proofs.entries import VALUE, Entry
from brierbook.proofs.merkle import Frontier, leaf_hash


def as_line(entry: Entry) -> bytes:
    return orjson.dumps(entry.to_document(), option=orjson.OPT_APPEND_NEWLINE)


def read_entries(path: Path) -> Iterator[Entry]:
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            try:
                yield _entry(line)
            except ProofError as error:
                raise WrongEntryError(number, str(error)) from None


def read_json(raw: bytes) -> Any:
    """Read JSON, and refuse a repeated key, of which a person might read the other value."""

    def unrepeated(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            raise ProofError("it has the same field twice")
        return found

    try:
        return json.loads(raw, object_pairs_hook=unrepeated)
    except (ValueError, RecursionError):
        raise ProofError("it is not JSON") from None


def _entry(line: bytes) -> Entry:
    try:
        document = orjson.loads(line)
        as_written = orjson.dumps(document) == line.rstrip()
    except (orjson.JSONDecodeError, orjson.JSONEncodeError):
        raise ProofError("it is not JSON") from None
    return Entry.from_document(document if as_written else read_json(line))


class Walk:
    """Follows a log from its first entry, and remembers what the other checks need."""

    def __init__(self, checkpoint: Checkpoint, sizes: Collection[int] = ()) -> None:
        self._checkpoint, self._sizes, self._frontier = checkpoint, sizes, Frontier()
        self.roots = {0: self._frontier.root}
        """The root at each of `sizes`."""
        self.keys: dict[int, Key] = {}
        """The keys that the log names, by the position at which each came in."""
        self.incomplete: list[int] = []
        """The entries that lack a part."""

    def through(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """Pass entries on, and raise an error unless they are exactly the ones that were signed."""
        frontier, signed, last = self._frontier, self._checkpoint, ""
        for position, entry in enumerate(entries, 1):
            if entry.position != position:
                raise WrongEntryError(position, f"entry {entry.position:,} stands in its place")
            if position > signed.size:
                raise WrongEntryError(position, "it comes after the last one that was signed")
            if (recorded_at := entry.envelope["recorded_at"]) != last:
                self._check_order(entry, last)
                last = recorded_at
            if len(entry.parts) < len(entry.envelope["commitments"]):
                self.incomplete.append(position)
            if entry.kind == "ledger" and [key := _key(entry)] != [*self.keys.values()][-1:]:
                self.keys[position] = key
            frontier.extend([leaf_hash(entry.leaf)])
            if position in self._sizes:
                self.roots[position] = frontier.root
            yield entry
        if frontier.size < signed.size:
            raise WrongEntryError(
                frontier.size + 1, f"it is missing, and {signed.size:,} were signed"
            )
        if frontier.root != signed.root:
            raise ProofError(
                "The entries do not have the root that was signed. One was rewritten together "
                "with its hash, so it cannot be named."
            )

    def key(self, stated: Key) -> Key:
        """Return the last key that the log names or, for an empty log, the stated one."""
        return self.keys[max(self.keys)] if self.keys else stated

    def has(self, checkpoint: Checkpoint) -> bool:
        """Tell whether the log began with a checkpoint, whose size was among `sizes`."""
        same_log = checkpoint.origin == self._checkpoint.origin
        return same_log and self.roots.get(checkpoint.size) == checkpoint.root

    def _check_order(self, entry: Entry, last: str) -> None:
        try:
            backdated = bool(last) and entry.recorded_at < read_instant(last)
        except (TypeError, ValueError):
            raise WrongEntryError(entry.position, "its time cannot be read") from None
        if backdated:
            raise WrongEntryError(entry.position, "it is dated before the entry that it follows")


def _key(entry: Entry) -> Key:
    try:
        return Key.read(entry.parts[VALUE]["key"])
    except (AttributeError, KeyError, ProofError):
        raise WrongEntryError(entry.position, "it does not name the ledger's key") from None
