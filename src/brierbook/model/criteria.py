"""What a question says about resolving it by machine. Each is written as a user would type it."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import date
from decimal import Decimal
from typing import Any, Literal, TypeAlias, get_args

from brierbook.model.series import Period

ServiceName: TypeAlias = Literal["fred", "worldbank", "ecb", "yahoo", "url", "search"]
Comparison: TypeAlias = Literal[">", ">=", "<", "<=", "="]
Over: TypeAlias = Literal["on", "any", "every", "highest", "lowest"]
MarketName: TypeAlias = Literal["manifold", "polymarket"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Search:
    """Search for some words, and read the pages."""

    words: str
    service: ServiceName = "search"

    def __str__(self) -> str:
        return f"search {self.words}"


@dataclass(frozen=True, slots=True, kw_only=True)
class SeriesCriterion:
    """Read a series. With a comparison it answers yes or no, and without one gives the number."""

    service: ServiceName
    series: str
    column: str | None = None
    dated_by: str | None = None
    comparison: Comparison | None = None
    threshold: Decimal | None = None
    over: Over = "on"
    start: Period
    end: Period
    as_of: date | None = None
    """FRED's vintage, which is otherwise the first release."""

    @property
    def when(self) -> str:
        return f"{self.start}" if self.over == "on" else f"from {self.start} to {self.end}"

    def __str__(self) -> str:
        words = [
            f"{self.service} {self.series}",
            self.column and f'column "{self.column}"',
            self.dated_by and f'dated by "{self.dated_by}"',
            self.comparison and f"{self.comparison} {self.threshold:f}",
            f"{self.over} {self.when}",
            self.service == "fred" and (f"as of {self.as_of}" if self.as_of else "first release"),
        ]
        return " ".join(word for word in words if word)


Criterion: TypeAlias = Search | SeriesCriterion


@dataclass(frozen=True, slots=True)
class Market:
    service: MarketName
    slug: str

    def __str__(self) -> str:
        return f"{self.service} {self.slug}"


_TEXTS = ("words", "series", "column", "dated_by", "slug")
_FIGURES: Mapping[str, Any] = {
    "threshold": Decimal,
    "start": Period.read,
    "end": Period.read,
    "as_of": date.fromisoformat,
}


def written(term: Criterion | Market) -> tuple[dict[str, str], dict[str, str]]:
    """Return the value and the texts of a term's entry."""
    given = {f.name: str(item) for f in fields(term) if (item := getattr(term, f.name)) is not None}
    texts = {name: given.pop(name) for name in _TEXTS if name in given}
    return given, texts


def read(value: Mapping[str, Any], texts: Mapping[str, str]) -> Criterion | Market:
    service = value["service"]
    kind = (
        Market
        if service in get_args(MarketName)
        else Search
        if service == "search"
        else SeriesCriterion
    )
    names = (field.name for field in fields(kind) if field.name in value)
    given: dict[str, Any] = {name: _FIGURES.get(name, str)(value[name]) for name in names}
    given |= texts
    return kind(**given)
