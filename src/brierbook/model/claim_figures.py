"""The figures that scoring public claims gives. Their field names are those of the JSON output."""

from collections.abc import Mapping
from dataclasses import dataclass

from brierbook.model.claims import State
from brierbook.model.figures import Estimate


@dataclass(frozen=True, slots=True)
class Measure:
    """A figure with its interval and the `n` behind it. Below its minimum, there is only `n`."""

    n: int = 0
    value: float | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True, slots=True)
class Skill(Measure):
    """1 − `brier` / `reference`, on the clusters that have the reference. Above 0 beats it."""

    brier: float | None = None
    reference: float | None = None


@dataclass(frozen=True, slots=True)
class ReferenceRow(Measure):
    """The Brier score of base rates or of market prices, over everyone's clusters that have one."""

    people: float | None = None
    """What the people scored on those same clusters."""


@dataclass(frozen=True, slots=True)
class Places:
    """The best and worst place that the ranking rule leaves open, among `of` in a coverage tier."""

    best: int
    worst: int
    of: int


@dataclass(frozen=True, slots=True)
class Quarter:
    """The mean over the `n` clusters that were resolved by the end of a quarter."""

    quarter: str
    n: int
    value: float | None


@dataclass(frozen=True, slots=True)
class WordBin:
    """How often things happened, in one bin of the lexicon or in several that were joined."""

    bins: tuple[str, ...]
    n: int
    forecast: float
    observed: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Murphy:
    """Brier = reliability − resolution + uncertainty + remainder."""

    reliability: float
    resolution: float
    uncertainty: float
    remainder: float
    """What comes of the probabilities within a bin not being equal."""


@dataclass(frozen=True, slots=True)
class Block:
    """The headline figures, on some of a person's clusters."""

    brier: Measure
    leave_one_out: float
    hit_rate: Measure


@dataclass(frozen=True, slots=True, kw_only=True)
class Composition:
    """What a score is made of. A share of nothing is `None`."""

    claims: int
    scoreable: Measure
    """Admitted statements, of the `n` sincere ones. Unknown if none was ever turned away."""
    undated: float | None
    affiliated: float | None
    extreme: float | None
    concentration: float | None
    prospective: float | None
    median_lead_months: float | None
    most_deadlines: int
    not_admitted: Mapping[str, int]


@dataclass(frozen=True, slots=True)
class Timing:
    """By how many months the events of false claims came late."""

    n: int
    first_quartile: float
    median: float
    third_quartile: float


@dataclass(frozen=True, slots=True, kw_only=True)
class ClaimCard:
    """One person's record. `n` counts resolved clusters, and `states` counts claims."""

    name: str
    coverage: str | None
    tier: str
    n: int
    brier: Estimate | None
    default_interval: Estimate | None
    """The same mean with the default rulebook's interval, which holds up on short records."""
    leave_one_out: float | None
    hit_rate: Measure
    rank: Places | None
    states: Mapping[State, int]
    variants: Mapping[str, Measure]
    undated_only: Measure
    areas: Mapping[str, Measure]
    quarters: tuple[Quarter, ...]
    base_rate: Skill
    market: Skill
    calibration: tuple[WordBin, ...]
    decomposition: Murphy | None
    non_affiliated: Block | None
    composition: Composition
    timing: Timing | None
    reports: Measure
    """The share that was confirmed, of the `n` reports that have been checked."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Pair:
    """Two people on the events that both resolved. A negative difference favours `a`."""

    a: str
    b: str
    difference: Measure
    wins: int
    ties: int
    losses: int


@dataclass(frozen=True, slots=True)
class Kappa:
    """Cohen's kappa over `n` pairs of decisions. It is `None` where all gave one answer."""

    n: int
    value: float | None
