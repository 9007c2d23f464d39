"""Everyone sees every envelope. The gate decides which of an entry's parts go with it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sqlalchemy import ColumnElement, select, true

from brierbook.ledger.schema import private_entries
from brierbook.ledger.view import View, remembered
from brierbook.model.records import Withheld
from brierbook.proofs.entries import Entry

PRIVATE_TEXT = "private."
"""A text whose field begins so is private, whatever the rest of its entry is."""
SUBJECTS = ("question", "tournament", "statement")
"""The ids that say what an entry is about. No other id can make it private or hidden."""


@dataclass(frozen=True, slots=True)
class Viewer:
    forecaster: int | None = None
    """Nobody's own entries are hidden from them."""
    sees_private: bool = False
    sees_hidden: bool = False
    admitted: frozenset[int] = frozenset()
    """The private entries that they may see all the same."""
    blind_to: frozenset[str] = frozenset()
    """The kinds that their present work must not be swayed by."""
    writers: frozenset[int] = frozenset()
    """Those whose private texts they may see: themselves, and the agents that they run."""

    @property
    def impersonal(self) -> "Viewer":
        """Someone who is admitted to the same, and has nothing of their own."""
        return replace(self, forecaster=None, writers=frozenset())


PUBLIC = Viewer()
SEES_ALL = Viewer(sees_private=True, sees_hidden=True)


@dataclass(frozen=True, slots=True)
class Policy:
    """Hides, for the time being, the entries of some kinds that are about certain others."""

    kinds: Collection[str]
    about: Callable[[View], Iterable[int]]


@remembered
def _marked_private(view: View) -> frozenset[int]:
    return frozenset(view.connection.scalars(select(private_entries)))


class Gate:
    def __init__(self, view: View, viewer: Viewer, policies: Sequence[Policy]) -> None:
        self.view, self.viewer, self._policies = view, viewer, policies
        self._hidden: dict[str, frozenset[int]] = {}

    @cached_property
    def private(self) -> frozenset[int]:
        """The entries that the viewer may not see, nor any entry that is about one."""
        if self.viewer.sees_private:
            return frozenset()
        return _marked_private(self.view) - self.viewer.admitted

    def shows(self, position: ColumnElement[int]) -> ColumnElement[bool]:
        """Match, in a query, the entries that are not in `private`."""
        if self.viewer.sees_private:
            return true()
        return position.not_in(select(private_entries)) | position.in_(self.viewer.admitted)

    def hidden(self, kind: str) -> frozenset[int]:
        """Return the ids that hide another person's entry of a kind, if it is about one."""
        if kind not in self._hidden:
            policies = [
                p for p in self._policies if kind in p.kinds and not self.viewer.sees_hidden
            ]
            self._hidden[kind] = frozenset(id_ for p in policies for id_ in p.about(self.view))
        return self._hidden[kind]

    def withholds(self, entry: Entry, part: str) -> Withheld | None:
        ids = [entry.ids[role] for role in SUBJECTS if role in entry.ids]
        reads_private = self.viewer.sees_private or entry.recorded_by in self.viewer.writers
        if part.startswith(PRIVATE_TEXT) and not reads_private:
            return "private"
        if entry.position in self.private or not self.private.isdisjoint(ids):
            return "private"
        if entry.kind in self.viewer.blind_to:
            return "hidden"
        is_own = entry.ids.get("forecaster", 0) == self.viewer.forecaster
        return None if is_own or self.hidden(entry.kind).isdisjoint(ids) else "hidden"

    def admit(self, entry: Entry) -> Entry:
        withheld = [part for part in entry.parts if self.withholds(entry, part)]
        return entry.without(withheld) if withheld else entry

    def entries(self, positions: Collection[int]) -> Iterator[Entry]:
        return map(self.admit, self.view.entries(positions))

    def log(self) -> Iterator[Entry]:
        return map(self.admit, self.view.log())
