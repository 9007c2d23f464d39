"""What the work on public claims reports. The field names are those of the JSON output."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from brierbook.model.dossiers import Coverage, Registered
from brierbook.model.intake import Note


@dataclass(frozen=True, slots=True, kw_only=True)
class TakenIn:
    """What an import of claims added or, in a dry run, would add."""

    position: int | None
    """Of the import's own entry, which `retract` takes. `None` if nothing was written."""
    dry_run: bool
    people: int
    events: int
    statements: int
    waiting: int
    """Of the statements, those that go to the coders."""
    not_admitted: int
    items: int
    outcomes: int
    known: int
    """The statements that the ledger had already, which are left as they are."""
    notes: tuple[Note, ...]


@dataclass(frozen=True, slots=True)
class Found:
    dry_run: bool
    texts: tuple[Coverage, ...]
    known: int
    """The texts that had been read before."""
    notes: tuple[Note, ...]


@dataclass(frozen=True, slots=True)
class Assisted:
    """It does not say what the model chose, since whoever ran it may be the other coder."""

    coded: tuple[int, ...]
    notes: tuple[Note, ...]
    """Why each of the other statements was left for a person."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Registration(Registered):
    """An event as it was just written."""

    notes: tuple[Note, ...]
    """A `duplicate_event` names the others that have nearly its proposition."""


@dataclass(frozen=True, slots=True)
class Task:
    """An event that claims rest on, and what a resolver has to do about it."""

    event: Registered
    status: Literal["overturned", "challenged", "due", "not_due"]
    due_on: date | None
    """The first deadline that its outcome does not yet answer."""
