"""Predictions that a pair will appear in a registry, and their scores."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal, TypeAlias

from brierbook.model.figures import Estimate
from brierbook.model.instants import DAY
from brierbook.model.intake import Note

TRIALS = "clinicaltrials.gov"
"""The one registry that is asked by name. Any other is a table."""
WINDOW = 365 * DAY
Standing: TypeAlias = Literal["hit", "open", "saturated"]
Arm: TypeAlias = Literal["predictions", "controls"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Foreseen:
    """One prediction."""

    position: int
    subject: str
    object: str
    forecaster: str
    recorded_at: datetime
    reasoning: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class PredictedPair:
    subject: str
    object: str
    standing: Standing
    recorded_at: datetime
    """Of its first prediction in the window."""
    position: int | None
    """That prediction's entry, in a ledger."""
    record: str | None
    registered_at: str | None
    """Of the earliest matching record, as the registry wrote it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class NearMatch:
    """A record whose names are only like those of an open pair. It never counts."""

    subject: str
    object: str
    record: str | None
    record_subject: str
    record_object: str
    registered_at: str | None
    similarity: float
    """The lower of the two names' cosines."""
    later: bool
    """Whether the record came after the prediction."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ForesightCard:
    """Distinct pairs that were predicted after `since`, and by `until`.

    Its JSON has the names that the method was published with.
    """

    unmatched_count: int = field(metadata={"alias": "unmatchedCount"})
    prospective_hits: int = field(metadata={"alias": "prospectiveHits"})
    prospective_eligible: int = field(metadata={"alias": "prospectiveEligible"})
    retrospective_ineligible: int = field(metadata={"alias": "retrospectiveIneligible"})
    hit_rate: float | None = field(metadata={"alias": "hitRate"})
    hit_rate_interval: Estimate | None = field(metadata={"alias": "hitRateInterval"})
    open_share: float | None = field(metadata={"alias": "openShare"})
    saturated_share: float | None = field(metadata={"alias": "saturatedShare"})
    since: datetime
    until: datetime
    unchecked: int
    """Of the unmatched, those that have not yet been looked up in a registry."""
    similar: Sequence[NearMatch]
    pairs: Sequence[PredictedPair] | None
    """Only with the details."""
    notes: Sequence[Note]
    definition: int = 1
    """It would grow if what counts ever changed."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Survey:
    """One look at a registry."""

    position: int | None
    """`None` in a dry run."""
    registry: str
    records: int
    pairs: int
    found: Sequence[PredictedPair]
    """The pairs that have a record for the first time, or an earlier one."""
    similar: Sequence[NearMatch]
    notes: Sequence[Note]
    complete: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Sealed:
    """A pair in one arm of a lockbox."""

    arm: Arm
    subject: str
    object: str
    position: int
    """The prediction or, for a control, the one whose subject it has."""
    standing: Standing | None
    """From the read-out. A saturated pair turned out to be registered already, and is left out."""
    record: str | None
    registered_at: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Readout:
    position: int
    at: datetime
    prediction_hits: int
    prediction_misses: int
    control_hits: int
    control_misses: int
    void: int
    """Pairs whose record came to light later, but is from before the sealing."""
    repeats: int
    """Hits by a record that has given their arm a hit already. They are left out too."""
    p_value: float
    """Of Fisher's exact test, one-sided."""
    skill: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Lockbox:
    position: int
    title: str | None
    sealed_by: str
    forecaster: str | None
    """Whose pairs it holds, unless everyone's."""
    sealed_at: datetime
    stamped_at: datetime | None
    read_on: date
    registry: str
    rule: str
    test: str
    alpha: float
    seed: str
    size: int
    """Of each arm."""
    registered: int
    unpaired: int
    """Predicted pairs in neither arm: those with a record, and those without a control."""
    overdue: bool
    """Its date has come, and it has not been read out."""
    readout: Readout | None
    pairs: Sequence[Sealed] | None
    """Only where one lockbox is asked for."""
    notes: Sequence[Note] = ()
