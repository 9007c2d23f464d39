"""What a ledger tells of its contents. The field names are those of the JSON output."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, Literal, TypeAlias

from brierbook.model.intake import Note, RowCounts, Understood

QuestionType: TypeAlias = Literal["binary", "choice", "numeric", "discrete", "date"]
Status: TypeAlias = Literal["upcoming", "open", "overdue", "resolved", "annulled"]
Role: TypeAlias = Literal["author", "reviewer", "coder", "resolver", "admin"]
AccountKind: TypeAlias = Literal["human", "external_agent", "house_agent", "unstated"]
Population: TypeAlias = Literal[AccountKind, "verified_expert"]
POPULATIONS: Mapping[Population, str] = {
    "human": "human",
    "verified_expert": "verified expert",
    "external_agent": "external agent",
    "house_agent": "house agent",
    "unstated": "imported",
}
"""As they are written beside a name."""
Withheld: TypeAlias = Literal["hidden", "private"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Event:
    """An entry of the log, with names in the place of ids."""

    position: int
    kind: str
    question: str | None
    forecaster: str | None
    """Whose it is."""
    population: Population | None
    version: int | None
    """The number of the version that made it, if it is an agent's forecast."""
    target: int | None
    """The entry that an erasure or a retraction acts on."""
    proposal: int | None
    """The one that it approves or rejects."""
    policy: int | None
    """The standing policy under which it was approved, with nobody looking."""
    made_at: datetime | None
    timing: Literal["witnessed", "claimed"]
    """Whether the ledger's own clock gave `made_at`, or an import did."""
    recorded_by: str | None
    recorded_by_population: Population | None
    recorded_at: datetime
    proxy: bool
    """It was entered for somebody else."""
    probability: float | None
    value: Mapping[str, Any] | None
    """As it is in the log, but with options by name. `None` while it is withheld."""
    texts: Mapping[str, str]
    withheld: Withheld | None
    erased: tuple[str, ...]
    retracted: bool
    stamped_at: datetime | None
    stamped_by: str | None
    """The earliest outside stamp that covers it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Question:
    position: int
    slug: str
    title: str
    type: QuestionType
    status: Status
    options: tuple[str, ...]
    range: Mapping[str, Any] | None
    criteria: str | None
    source: str | None
    domain: str | None
    criterion: str | None
    """What the resolver goes by."""
    market: str | None
    crisis: bool
    """It is never resolved automatically."""
    opens_at: datetime | None
    closes_at: datetime | None
    closes_on: date | None
    """The last day, where the deadline was given as a day."""
    hidden_until: datetime | None
    """Until then, nobody sees another's forecast. `None` once they are shown."""
    blind: bool
    private: bool
    outcome: str | None
    known_at: datetime | None
    self_resolved: bool
    """No second person approved the outcome."""
    forecasts: int
    mine: Event | None
    """The viewer's standing forecast."""
    history: tuple[Event, ...] | None = None
    """Given by `show`."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Person:
    position: int
    name: str
    population: Population
    roles: tuple[Role, ...]
    """Besides forecasting. An admin can do what the others can."""
    operator: int | None
    """Who runs it, if it is a registered agent."""

    @property
    def is_agent(self) -> bool:
        return self.population in ("external_agent", "house_agent")

    @property
    def principal(self) -> int:
        """The person who answers for it. Wherever people are counted, they and theirs are one."""
        return self.operator or self.position


@dataclass(frozen=True, slots=True, kw_only=True)
class Invited(Person):
    link: str
    """It sets their password, once."""


@dataclass(frozen=True, slots=True)
class Change:
    """An outcome in an import that is not the ledger's."""

    question: str
    recorded: str
    imported: str
    accepted: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Imported:
    """What an import added or, in a dry run, would add."""

    position: int | None
    """Of the import's own entry, which `retract` takes. `None` if nothing was written."""
    dry_run: bool
    restored: bool = False
    """It was an export, whose entries were taken over unchanged."""
    entries: int
    forecasters: int = 0
    questions: int = 0
    forecasts: int = 0
    withdrawals: int = 0
    outcomes: int = 0
    proposed: bool = False
    """The ledger is shared, so the outcomes wait for a reviewer."""
    known: int = 0
    """The forecasts that the ledger had already."""
    changes: tuple[Change, ...] = ()
    understood: tuple[Understood, ...] = ()
    rows: RowCounts
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Basis:
    """The part of a ledger that a result rests on."""

    position: int
    root: str
    witnessed: int
    proxy: int
    """Of the witnessed forecasts, those entered for somebody else."""
    claimed: int
    final: str | None
    """The name of a finalised board, unless a correction has reopened it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Stamped:
    """An outside stamp of the first `entries` entries."""

    entries: int
    method: str
    stamped_at: datetime | None
    """`None` while it is pending."""
    stamped_by: str
    problem: str | None = None
    """Why a pending stamp could not be upgraded."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Saved:
    """An export or a copy of a ledger."""

    location: str
    entries: int
    root: str
    key: str
    public: bool = False
    hidden: int = 0
    private: int = 0
    """How many entries show only their envelope, for now and for good."""
    files: Mapping[str, str] | None = None
    """In a release, the SHA-256 of each file."""


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    status: Literal["passed", "failed", "unchecked"]
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Verification:
    """What `verify` found. It is true if no check failed."""

    ok: bool
    entries: int | None
    root: str | None
    key: str | None
    first_wrong: int | None
    """The position of the first entry that is wrong, if one can be named."""
    hidden: int
    private: int
    erased: int
    checks: tuple[Check, ...]

    def __bool__(self) -> bool:
        return self.ok
