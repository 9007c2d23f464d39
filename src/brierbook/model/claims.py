"""A book of claims: everything that public claims are scored from, whether files or a ledger.

Each table is a frame whose columns are the fields of one of the rows below. A book is valid by
construction: whoever builds one has checked its values, so scoring checks nothing.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal, NamedTuple, Self, TypeAlias, get_type_hints

import polars as pl

from brierbook.model.dossiers import EventState

State: TypeAlias = Literal["true", "false", "pending", "known_true", "void", "unresolved"]


class Item(NamedTuple):
    """What one admitted statement says of one event. It holds nothing of the outcome."""

    person: str
    item: str
    """Unique in the book."""
    event: str
    said_on: date
    deadline: date | None = None
    """`None` if it is undated."""
    bin: str | None = None
    """Only an item with a stated probability may lack one."""
    second_bin: str | None = None
    asserts: bool = True
    stated_probability: float | None = None
    tags: tuple[str, ...] = ()
    base_rate: float | None = None
    """Already halved where that is due."""
    base_class: str | None = None
    """A class of the rulebook, which gives the base rate if there is none here."""
    condition: str | None = None
    """An event that must happen for the claim to count."""
    market_price: float | None = None
    """Without one, it is looked up among the book's prices."""
    void: str | None = None
    """A void code that was settled at intake, as AMBIGUOUS is."""
    statement: str | None = None
    """Shared by the items of a compound statement. Without it, an item is its own statement."""


class Outcome(NamedTuple):
    """An event, and what is known of it. Every event of an item or a condition has one."""

    event: str
    area: str | None = None
    state: EventState | None = None
    """`None` until someone has looked."""
    happened_on: date | None = None
    checked_through: date | None = None
    happened_by: date | None = None
    """In place of an unknown `happened_on`: it was after `checked_through`, and by this day."""


class Person(NamedTuple):
    person: str
    coverage: str | None = None


class Rejection(NamedTuple):
    """A statement that was not admitted."""

    person: str
    reason: str
    said_on: date | None = None
    confirmed: bool | None = None
    """Whether a report turned out to be so, once that is known."""


class Price(NamedTuple):
    """A market's price of an event on one day. Of several on a day, the last in the book counts."""

    event: str
    quoted_on: date
    deadline: date
    """That of the market's question."""
    price: float


class Decision(NamedTuple):
    """What one coder made of a statement, before any disagreement voided it."""

    admit: bool
    event: str | None = None
    deadline: date | None = None
    bin: str | None = None
    asserts: bool = True


@dataclass(frozen=True, slots=True)
class ClaimBook:
    items: pl.DataFrame
    outcomes: pl.DataFrame
    people: pl.DataFrame
    """Need list only those who have a coverage tier, or nothing else in the book."""
    rejections: pl.DataFrame
    prices: pl.DataFrame
    decisions: tuple[tuple[Decision, Decision], ...]
    """The first coder's and the second's, wherever there were two."""

    @classmethod
    def of(
        cls,
        items: Iterable[Item] = (),
        outcomes: Iterable[Outcome] = (),
        *,
        people: Iterable[Person] = (),
        rejections: Iterable[Rejection] = (),
        prices: Iterable[Price] = (),
        decisions: Iterable[tuple[Decision, Decision]] = (),
    ) -> Self:
        return cls(
            _frame(Item, items),
            _frame(Outcome, outcomes),
            _frame(Person, people),
            _frame(Rejection, rejections),
            _frame(Price, prices),
            tuple(decisions),
        )


_COLUMN_TYPES: dict[Any, pl.DataType] = {
    date: pl.Date(),
    date | None: pl.Date(),
    bool: pl.Boolean(),
    bool | None: pl.Boolean(),
    float: pl.Float64(),
    float | None: pl.Float64(),
}


def _frame(row: type, rows: Iterable[tuple[Any, ...]]) -> pl.DataFrame:
    kinds = get_type_hints(row)
    columns = list(zip(*rows, strict=True)) or [()] * len(kinds)
    return pl.DataFrame(dict(zip(kinds, map(_column, columns, kinds.values()), strict=True)))


def _column(cells: tuple[Any, ...], kind: Any) -> pl.Series:
    if kind == tuple[str, ...]:
        # polars is slow to make lists one by one, and few of them differ.
        places = {own: place for place, own in enumerate(set(cells))}
        lists = pl.Series(list(map(list, places)), dtype=pl.List(pl.String))
        return lists.gather(pl.Series([places[own] for own in cells], dtype=pl.UInt32))
    return pl.Series(cells, dtype=_COLUMN_TYPES.get(kind, pl.String()))
