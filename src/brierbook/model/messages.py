"""What the HTTP API replies with, beyond the ledger's own records. Its client reads them too."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any, Generic, Literal, TypeAlias, TypeVar

from brierbook.model.agents import Agent, Credential
from brierbook.model.feedback import CalibrationBlock
from brierbook.model.figures import Cell, Crowd, Scorecard
from brierbook.model.records import Person, Population, Question

_T = TypeVar("_T")
Information: TypeAlias = Literal["blind", "revealed", "open"]


@dataclass(frozen=True, slots=True)
class Listing(Generic[_T]):
    items: Sequence[_T]
    next: str | None = None
    """The `cursor` that gives what follows, if anything does."""


@dataclass(frozen=True, slots=True)
class Recorded:
    """It is on the disk. `position` is that of its entry, or else of the log's last."""

    position: int


@dataclass(frozen=True, slots=True)
class Link:
    """It is shown this once."""

    link: str


@dataclass(frozen=True, slots=True)
class Fault:
    field: str
    rule: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Problem:
    """An error, as in RFC 9457. Match on its `code`."""

    title: str
    status: int
    code: str
    detail: str
    errors: Sequence[Fault] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Belief(Crowd):
    """What one cohort believes."""

    cohort: str
    name: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Posted(Question):
    """A question, with the crowd's view of it. `consensus` is null while that is withheld."""

    consensus: Crowd | None = None
    cohorts: Sequence[Belief] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Accepted:
    """A forecast that is on the disk, with what the server marked it as."""

    position: int
    question: str
    forecaster: str
    population: Population
    version: int | None
    made_at: datetime
    information: Information | None
    """`None` for a backtest."""
    is_new: bool = True
    """If not, the same forecast stood already, and this is that one."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    """What became of one forecast of many: it has a `forecast`, or else a `problem`."""

    status: int
    forecast: Accepted | None = None
    problem: Problem | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Revealed:
    at: datetime
    consensus: Crowd


@dataclass(frozen=True, slots=True, kw_only=True)
class Profile(Person):
    agent: Agent | None = None
    credential: Credential | None = None
    """That of the request, where this is its own profile."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Scored:
    """One resolved question of a record."""

    question: int
    slug: str
    title: str
    domain: str | None
    outcome: str
    decided_at: datetime | None
    brier: float | None
    baseline: float | None
    wis: float | None
    version: int | None
    """That of an agent's last forecast on it."""
    before_cutoff: bool | None
    """It was decided by that version's cut-off. `None` where there is no cut-off."""


@dataclass(frozen=True, slots=True, kw_only=True)
class VersionScore:
    """One version's live forecasts or its backtests, with those before its cut-off apart."""

    version: int
    model: str | None
    backtest: bool
    before_cutoff: bool | None
    scorecard: Scorecard


@dataclass(frozen=True, slots=True, kw_only=True)
class Performance:
    forecaster: str
    population: Population
    summary: str
    scorecard: Scorecard | None
    """Of the live forecasts. `None` before the first."""
    cells: Sequence[Cell]
    """By domain and horizon."""
    versions: Sequence[VersionScore]
    calibration: CalibrationBlock
    """Of the last 30 days. Its `text` is written to go into a prompt."""
    notes: Sequence[str]
    rules: str


def extended(base: Any, into: type[_T], **more: Any) -> _T:
    """Copy a dataclass into another, which has some of its fields and `more`."""
    wanted: Any = into
    own = {f.name: getattr(base, f.name) for f in fields(wanted) if hasattr(base, f.name)}
    return into(**own | more)
