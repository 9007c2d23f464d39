"""The error that lists the rows which cannot be used."""

from collections.abc import Mapping

from brierbook.errors import UnusableRowsError
from brierbook.model.intake import Skipped
from brierbook.model.wording import count

_SHOWN_ROWS = 10


def refusal(headline: str, skipped: tuple[Skipped, ...]) -> UnusableRowsError:
    lines = [f"{row.file}, line {row.line}: {row.reason}" for row in skipped[:_SHOWN_ROWS]]
    if len(skipped) > _SHOWN_ROWS:
        lines.append(f"and {len(skipped) - _SHOWN_ROWS:,} more")
    return UnusableRowsError("\n  ".join([headline, *lines]), [row.reason for row in skipped])


def refuse_rows(unusable: tuple[Skipped, ...]) -> UnusableRowsError:
    return refusal(f"{count(len(unusable), 'row')} cannot be used.", unusable)


def refuse_any(name: str, faults: Mapping[int, str]) -> None:
    """Refuse a table if any of its lines has a fault."""
    if faults:
        raise refuse_rows(tuple(Skipped(name, n, "unusable", faults[n]) for n in sorted(faults)))
