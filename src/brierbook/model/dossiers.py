"""What a ledger tells of public claims. The field names are those of the JSON output.

A text that was erased is `None`, and a name or key that was erased is its entry's, like @12.
"""

from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Literal, TypeAlias

EventState: TypeAlias = Literal["occurred", "not_occurred", "unresolvable"]
"""It is here so that reading a ledger need not load polars, as a book of claims does."""
Ground: TypeAlias = Literal["state", "date", "criterion", "evidence", "leakage"]
Verdict: TypeAlias = Literal["upheld", "overturned"]
CodedBy: TypeAlias = Literal["import", "one_coder", "two_coders"]
"""By the number of its coders."""
Availability: TypeAlias = Literal["read", "stub", "missing"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Speaker:
    """A public figure. They have no account, and are on no board of forecasters."""

    position: int
    name: str
    coverage: str | None
    affiliations: tuple[str, ...]
    searches: tuple[str, ...]
    """The fixed strings with which other outlets were searched for their words."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Coverage:
    """One text that was read for claims, or that should have been."""

    position: int
    person: str
    title: str | None
    link: str | None
    published_on: date | None
    status: Availability
    sha256: str | None
    model: str | None
    """The one that found the candidates, if the rules did not."""
    proposed: int
    set_aside: int
    seed: int | None
    sampled: int
    """Of the sentences set aside, those that went to the coders all the same."""
    reread: int
    admitted: int
    """Of the sample, how many the coders have finished, and how many of those were forecasts."""


@dataclass(frozen=True, slots=True)
class Bounds:
    """The figures that make an event about a quantity happen. An end that is `None` is open."""

    rule: Literal["Q2", "Q3", "Q4"]
    low: float | None
    high: float | None
    strict: bool
    """The ends themselves fall outside."""
    change: bool
    """They bound the change in the series, which is negative for a fall."""

    def include(self, figure: Decimal) -> bool:
        low = Decimal("-Inf" if self.low is None else repr(self.low))
        high = Decimal("Inf" if self.high is None else repr(self.high))
        return low < figure < high if self.strict else low <= figure <= high


@dataclass(frozen=True, slots=True, kw_only=True)
class Terms:
    """One version of an event. An imported event may have nothing but a name."""

    position: int
    version: int
    area: str | None
    template: str | None
    proposition: str | None
    criterion: str | None
    source: str | None
    readings: str | None
    threshold: str | None
    """The words that gave the bounds, if those of the proposition did not."""
    bounds: Bounds | None
    reason: str | None
    recorded_at: datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """What a resolver found of an event."""

    position: int
    state: EventState
    happened_on: date | None
    happened_by: date | None
    """Only from a finished sheet that gave no day."""
    checked_through: date | None
    value: str | None
    """The real figure, for an event about a quantity."""
    evidence: str | None
    link: str | None
    resolver: str | None
    """`None` if it was imported."""
    blind: bool
    """The gate kept every statement and coding from the resolver."""
    corrects: bool
    """It applies a recheck that overturned the finding before it."""
    recorded_at: datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class Recheck:
    """A challenge to a finding, and what came of it."""

    position: int
    event: str
    finding: int
    ground: Ground
    challenger: str
    objection: str | None
    recorded_at: datetime
    verdict: Verdict | None
    checker: str | None
    note: str | None
    applied: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class MarketPrice:
    position: int
    price: float
    quoted_on: date
    deadline: date
    link: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Registered:
    """An event of the registry. Its lists are in order, so the last of each stands."""

    position: int
    key: str
    versions: tuple[Terms, ...]
    findings: tuple[Finding, ...]
    rechecks: tuple[Recheck, ...]
    prices: tuple[MarketPrice, ...]

    @property
    def terms(self) -> Terms:
        return self.versions[-1]

    @property
    def finding(self) -> Finding | None:
        return self.findings[-1] if self.findings else None


@dataclass(frozen=True, slots=True, kw_only=True)
class Coded:
    """What a statement says of one event."""

    item: str
    """Its key in the scores."""
    event: str
    condition: str | None
    deadline: date | None
    anchor: str | None
    deadline_words: str | None
    bin: str | None
    second_bin: str | None
    stated_probability: float | None
    probability_words: str | None
    asserts: bool
    tags: tuple[str, ...]
    base_class: str | None
    base_rate: float | None
    market_price: float | None
    """These two are only as imported. Otherwise scoring takes them from the class and prices."""
    void: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Coding:
    """One coder's reading of a statement: a reason not to admit it, or its items."""

    position: int
    coder: str | None
    """`None` for a model, or if it was imported."""
    model: str | None
    proxy: bool
    """An admin entered it for the coder."""
    reason: str | None
    items: tuple[Coded, ...]
    note: str | None
    replaces: int | None
    recorded_at: datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class Annotation:
    """A reply, a hindsight scan, or whether a report was confirmed."""

    position: int
    verdict: str | None
    text: str | None
    link: str | None
    recorded_at: datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class Statement:
    position: int
    person: str
    said_on: date
    quote: str | None
    context: str | None
    link: str | None
    sha256: str | None
    """Of the saved source."""
    annual_list: bool
    coded_by: CodedBy
    model_labelled: bool
    status: Literal["waiting", "admitted", "not_admitted"]
    reason: str | None
    items: tuple[Coded, ...]
    """As they are scored: with both coders' bins, any void, and the tags that the log gives."""
    codings: tuple[Coding, ...]
    """In order, corrections included. There are none to see while it waits."""
    maybe_known: bool
    """One of its events is dated before it, and nobody has reviewed that."""
    scan: Annotation | None
    confirmation: Annotation | None
    replies: tuple[Annotation, ...]
    recorded_at: datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class Correction:
    """A change to a rule, or to something that a published number may have rested on."""

    position: int
    recorded_at: datetime
    scope: Literal["rules", "person", "event", "coding", "outcome", "import"]
    subject: int | None
    """The entry of the person, the event, the statement or the import."""
    before: str
    after: str
    reason: str | None
    from_release: str | None
    to_release: str | None
    """The last release without the change, and the first with it."""
