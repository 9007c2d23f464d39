"""What a user can say about how to read their input."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from typing import Literal, TypeAlias

from brierbook.errors import UsageError

Scale: TypeAlias = Literal["fraction", "percent"]
Decimal: TypeAlias = Literal["point", "comma"]
DateOrder: TypeAlias = Literal["day-first", "month-first", "year-first"]
RightMeans: TypeAlias = Literal["happened", "correct"]


@dataclass(frozen=True, slots=True)
class ReadOptions:
    columns: Mapping[str, str] = field(default_factory=dict)
    """Role to column name. `A+B` joins columns, and an empty name leaves the role out."""
    zone: tzinfo = UTC
    scale: Scale | None = None
    date_order: DateOrder | None = None
    decimal: Decimal | None = None
    density_floor: float = 0.01
    """The flat part of a CDF that is made from quantiles."""
    sheets: Sequence[str] = ()
    from_format: str | None = None
    """A reader's name, or "table" for none. By default the columns decide."""
    right_means: RightMeans | None = None
    """Whether an outcome of "right" says that it happened, or that the forecaster was right."""
    keep: Sequence[str] = ()
    """Further columns to carry into the book, where the input has them."""
    to_keep: bool = False
    """It is read for a ledger: every column is carried, and outcomes may come later."""


def read_roles(pairs: Iterable[str]) -> dict[str, str]:
    """Read which column plays which role, from lines such as `probability=prob1`."""
    found: dict[str, str] = {}
    for pair in pairs:
        role, equals, name = pair.partition("=")
        if not equals:
            raise UsageError(
                f"--column {pair} needs the form ROLE=NAME, such as probability=prob1."
            )
        if found.setdefault(role.strip().lower(), name.strip()) != name.strip():
            raise UsageError(f"--column names two columns for {role}. Join them as {role}=A+B.")
    return found
