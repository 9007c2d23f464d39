"""Score public claims that are in files, or in frames or lists in memory."""

from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime
from os import PathLike
from typing import TYPE_CHECKING, TypedDict, Unpack, cast

from brierbook.api import arguments
from brierbook.formats.options import DateOrder, ReadOptions, Scale
from brierbook.formats.typed.moments import read_moment

if TYPE_CHECKING:
    from brierbook.formats.tables.loading import Data
    from brierbook.reports.claims.results import ClaimScores


class TableOptions(TypedDict, total=False):
    """How to read a table of claims. Each mirrors a flag of the command."""

    columns: Mapping[str, str]
    """Role to column name, such as `{"person": "Columnist"}`. An empty name leaves a role out."""
    date_order: DateOrder | None
    scale: Scale | None
    sheets: str | Sequence[str]


def read_options(options: TableOptions) -> ReadOptions:
    arguments.check_keywords(options, TableOptions)
    return arguments.read_options(cast("arguments.InputOptions", options), UTC)


def score_claims(
    items: "Data",
    *,
    outcomes: "Data | None" = None,
    rules: str | PathLike[str] | None = None,
    as_of: str | date | None = None,
    person: str | None = None,
    details: bool = False,
    **options: Unpack[TableOptions],
) -> "ClaimScores":
    """Score what people said would happen. Without `outcomes`, the table must hold its own.

    `rules` is a rulebook's path, "general" or "psychiatry". `person` keeps one person's record, and
    `details` gives every claim. The other keywords are `columns`, `date_order`, `scale` and
    `sheets`.

    >>> row = {"who": "A", "date": "2030-01-05", "event": "E", "phrase": "may", "happened": "no"}
    >>> score_claims([row], as_of="2033-01-01", details=True).details["brier"].to_list()
    [0.25]
    """
    from brierbook.formats.claims.reader import read_claims
    from brierbook.reports.claims.results import ClaimScores
    from brierbook.rules.claims.loading import load_claim_rulebook

    rulebook, now = load_claim_rulebook(rules), datetime.now(UTC)
    when = read_moment(as_of or now, now=now, zone=UTC, prefer="past", what="--as-of")
    day = when.date() if isinstance(when, datetime) else when
    book, notes = read_claims(items, outcomes, rulebook, read_options(options))
    return ClaimScores.of(book, rulebook, day, notes=notes, person=person, details=details)
