"""The fields of a rulebook for public claims. `general.toml` explains them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Any, Literal, Protocol, TypeAlias, TypeVar

from brierbook.rules.rulebook import Count, Must, Share, Word, between

Name: TypeAlias = Annotated[
    str,
    Must("1 to 60 letters, digits and _", lambda text: bool(re.fullmatch(r"\w{1,60}", text))),
]
Prose: TypeAlias = Annotated[str, Must("1 to 2,000 characters", lambda t: 0 < len(t) <= 2000)]
Months: TypeAlias = Annotated[int, between(0, 1200)]
Days: TypeAlias = Annotated[int, between(0, 3660)]
Clusters: TypeAlias = Annotated[int, between(2, 1_000_000)]
AnchorKind: TypeAlias = Literal[
    "date",
    "month",
    "quarter",
    "year",
    "first_half",
    "second_half",
    "annual_list",
    "decade_end",
    "within",
    "decade",
    "outside",
    "undated",
]


class _Named(Protocol):
    @property
    def name(self) -> str: ...


_Row = TypeVar("_Row", bound=_Named)


def by_name(rows: Iterable[_Row]) -> dict[str, _Row]:
    """Index any of a rulebook's tables."""
    return {row.name: row for row in rows}


def _holding(*names: str) -> Must:
    return Must(f"a list that has {', '.join(names)}", lambda rows: set(names) <= {*by_name(rows)})


def _falling(bins: Any) -> bool:
    return len(bins) > 1 and all(a.probability > b.probability for a, b in pairwise(bins))


def _rising_tiers(tiers: Any) -> bool:
    starts = [tier.clusters for tier in tiers]
    return len(starts) > 1 and starts[0] == 0 and starts[1] > 1 and starts == sorted(set(starts))


_DISTINCT = Must("a list of different names", lambda rows: len(by_name(rows)) == len(rows))


@dataclass(frozen=True, slots=True)
class Term:
    """A void code, tag, area, coverage tier or quantity rule."""

    name: Name
    label: Word
    meaning: Prose


@dataclass(frozen=True, slots=True)
class Bin:
    name: Name
    probability: Share
    label: Word
    phrases: tuple[Word, ...]


@dataclass(frozen=True, slots=True)
class LexiconMap:
    """Other probabilities for the bins, in the bins' order."""

    name: Name
    label: Word
    probabilities: tuple[Share, ...]


@dataclass(frozen=True, slots=True)
class Anchor:
    name: Name
    kind: AnchorKind
    words: Prose
    deadline: Prose
    origin: Literal["stated", "anchor", "table", "undated"] = "anchor"
    phrases: tuple[Word, ...] = ()
    asks: Prose | None = None
    months: Months = 0


@dataclass(frozen=True, slots=True)
class Reason:
    name: Name
    label: Word
    meaning: Prose
    sincere: bool = False
    phrases: tuple[Word, ...] = ()


@dataclass(frozen=True, slots=True)
class Template:
    name: Name
    proposition: Prose
    criterion: Prose
    source: Prose


@dataclass(frozen=True, slots=True)
class BaseRate:
    name: Name
    label: Prose
    source: Prose
    probability: Share | None = None
    median_months: Months = 0


@dataclass(frozen=True, slots=True)
class EvidenceTier:
    name: Name
    label: Word
    clusters: Annotated[int, between(0, 1_000_000)]
    meaning: Prose


@dataclass(frozen=True, slots=True)
class Windows:
    undated_months: Annotated[int, between(1, 1200)]
    other_undated_months: Annotated[int, between(1, 1200)]
    unresolvable_months: Months
    report_days: Days
    market_days: Days
    market_months: Months


@dataclass(frozen=True, slots=True)
class Thresholds:
    floor: Annotated[float, Must("from 0 to 0.25", lambda value: 0 <= value <= 0.25)]
    extreme: Annotated[float, Must("above 0.5 and at most 1", lambda value: 0.5 < value <= 1)]
    band: Share
    halving: Annotated[float, Must("above 0 and at most 1", lambda value: 0 < value <= 1)]


@dataclass(frozen=True, slots=True)
class Minimums:
    market: Clusters
    calibration: Clusters
    bin: Count
    decomposition: Clusters
    shared: Clusters


@dataclass(frozen=True, slots=True)
class Bootstrap:
    confidence: Annotated[float, Must("from 0.5 to 0.9999", lambda value: 0.5 <= value <= 0.9999)]
    resamples: Annotated[int, between(1, 100_000)]
    seed: Annotated[int, between(0, 2**32 - 1)]

    @property
    def tail(self) -> float:
        """The chance left out on each side of an interval."""
        return (1 - self.confidence) / 2


@dataclass(frozen=True, slots=True, kw_only=True)
class ClaimRulebook:
    name: Word
    version: Word
    beat: Prose
    windows: Windows
    thresholds: Thresholds
    minimums: Minimums
    bootstrap: Bootstrap
    bins: Annotated[tuple[Bin, ...], _DISTINCT, Must("two or more, the likeliest first", _falling)]
    maps: Annotated[tuple[LexiconMap, ...], _DISTINCT] = ()
    anchors: Annotated[tuple[Anchor, ...], _DISTINCT]
    quantity_rules: Annotated[tuple[Term, ...], _DISTINCT]
    reasons: Annotated[
        tuple[Reason, ...],
        _DISTINCT,
        _holding("VAGUE", "CONTROL", "REPORT", "KNOWN", "OUT_OF_AREA", "NOT_FORECAST"),
    ]
    voids: Annotated[
        tuple[Term, ...], _DISTINCT, _holding("AMBIGUOUS", "CONDITION_UNMET", "UNRESOLVABLE")
    ]
    tags: Annotated[
        tuple[Term, ...],
        _DISTINCT,
        _holding(
            "affiliated", "retrospective", "prospective", "table_dated", "denial", "stated_number"
        ),
    ]
    areas: Annotated[tuple[Term, ...], _DISTINCT]
    templates: Annotated[tuple[Template, ...], _DISTINCT]
    base_rates: Annotated[tuple[BaseRate, ...], _DISTINCT] = ()
    evidence_tiers: Annotated[
        tuple[EvidenceTier, ...],
        _DISTINCT,
        Must("two or more, whose clusters rise from 0 to at least 2", _rising_tiers),
    ]
    coverage_tiers: Annotated[tuple[Term, ...], _DISTINCT]

    @property
    def least_clusters(self) -> int:
        """How many resolved clusters a score needs: where the second tier begins."""
        return self.evidence_tiers[1].clusters
