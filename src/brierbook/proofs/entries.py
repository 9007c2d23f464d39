"""An entry of the log: a public envelope, and the salted parts that it commits to.

The envelope is the Merkle leaf. A part can therefore be withheld or erased without moving the root,
and its salt keeps anyone from guessing it. docs/format.md specifies all of this.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict

from brierbook.errors import ProofError
from brierbook.model.instants import read_instant
from brierbook.model.wording import quote
from brierbook.proofs.canonical import canonical, require_plain
from brierbook.proofs.merkle import leaf_hash

VALUE = "value"
"""The name of the part that holds an entry's figures. Every other part is a text."""
Timing: TypeAlias = Literal["witnessed", "claimed"]
Part: TypeAlias = dict[str, Any]


class Envelope(TypedDict):
    position: int
    kind: str
    version: int
    recorded_at: str
    recorded_by: NotRequired[int]
    timing: Timing
    made_at: NotRequired[str]
    private: NotRequired[bool]
    ids: dict[str, int]
    commitments: dict[str, str]


_TYPES = {"position": int, "kind": str, "version": int, "recorded_at": str, "recorded_by": int}
_TYPES |= {"timing": str, "made_at": str, "private": bool, "ids": dict, "commitments": dict}


@dataclass(slots=True)
class Entry:
    envelope: Envelope
    leaf: bytes
    parts: dict[str, Part]
    """Those that are at hand. One that is withheld or erased is missing."""

    @property
    def position(self) -> int:
        return self.envelope["position"]

    @property
    def kind(self) -> str:
        return self.envelope["kind"]

    @property
    def ids(self) -> dict[str, int]:
        return self.envelope["ids"]

    @property
    def value(self) -> Part:
        return self.parts[VALUE]

    @property
    def recorded_at(self) -> int:
        return read_instant(self.envelope["recorded_at"])

    @property
    def recorded_by(self) -> int | None:
        return self.envelope.get("recorded_by")

    @property
    def witnessed_at(self) -> int | None:
        return self.recorded_at if self.envelope["timing"] == "witnessed" else None

    @property
    def made_at(self) -> int | None:
        claimed = self.envelope.get("made_at")
        return self.witnessed_at if claimed is None else read_instant(claimed)

    @property
    def texts(self) -> dict[str, str]:
        return {name: part["text"] for name, part in self.parts.items() if name != VALUE}

    @property
    def missing(self) -> list[str]:
        return [name for name in self.envelope["commitments"] if name not in self.parts]

    def without(self, names: Collection[str]) -> "Entry":
        return Entry(
            self.envelope, self.leaf, {k: v for k, v in self.parts.items() if k not in names}
        )

    def to_document(self) -> dict[str, Any]:
        """Return the entry as it is exported, with what a reader wants first."""
        envelope: Mapping[str, Any] = self.envelope
        document = {name: envelope[name] for name in _TYPES if name in envelope}
        commitments = document.pop("commitments")
        document[VALUE] = self.parts.get(VALUE)
        document["texts"] = {name: self.parts.get(name) for name in commitments if name != VALUE}
        document["commitments"] = commitments
        document["hash"] = leaf_hash(self.leaf).hex()
        return document

    @classmethod
    def from_document(cls, document: Any) -> "Entry":
        """Read an exported entry, and check that it agrees with itself."""
        try:
            envelope: Any = {**document}
            stated = envelope.pop("hash")
            parts = {**envelope.pop("texts"), VALUE: envelope.pop(VALUE)}
            at_hand = {name: part for name, part in parts.items() if part is not None}
            entry = cls(envelope, canonical(envelope), at_hand)
        except (KeyError, TypeError):
            raise ProofError("it does not have the form of an entry") from None
        if leaf_hash(entry.leaf).hex() != stated:
            raise ProofError("its envelope does not match its hash")
        entry.check()
        if parts.keys() != entry.envelope["commitments"].keys():
            raise ProofError("its texts are not the ones that it committed to")
        return entry

    def check(self) -> None:
        """Refuse an envelope that is malformed, or a part that it did not commit to."""
        envelope = self.envelope
        if not isinstance(envelope, dict):
            raise ProofError("it has no envelope")
        for name, item in envelope.items():
            if type(item) is not _TYPES.get(name):
                raise ProofError(f"its envelope has a malformed {quote(name)}")
        if absent := Envelope.__required_keys__ - envelope.keys():
            raise ProofError(f"its envelope has no {min(absent)}")
        for earlier in (*self.ids.values(), envelope.get("recorded_by", 0)):
            if type(earlier) is not int or not 0 <= earlier < self.position:
                raise ProofError("it refers to an entry that does not come before it")
        if envelope["timing"] != "claimed" and (
            envelope["timing"] != "witnessed" or "made_at" in envelope
        ):
            raise ProofError("its time is neither witnessed nor claimed")
        for name, part in self.parts.items():
            if _commitment(name, part) != envelope["commitments"].get(name):
                raise ProofError(f"its {name} does not match what was committed to")


@dataclass(slots=True)
class Draft:
    """An entry before it has a place in the log."""

    kind: str
    value: Part = field(default_factory=dict)
    ids: dict[str, int] = field(default_factory=dict)
    texts: Mapping[str, str | None] | None = None
    timing: Timing = "witnessed"
    made_at: str | None = None
    """When a claimed entry says that it was made, if it says."""
    private: bool = False


def _commitment(name: str, part: Part) -> str | None:
    """Return the commitment to a part from outside, or `None` if it is malformed."""
    try:
        require_plain(part)
        is_text = part.keys() == {"salt", "text"} and all(type(v) is str for v in part.values())
        return sha256(canonical(part)).hexdigest() if name == VALUE or is_text else None
    except (AttributeError, TypeError, ValueError, RecursionError):
        return None
