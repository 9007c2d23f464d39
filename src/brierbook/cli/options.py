"""The arguments and flags that commands share."""

from typing import Annotated, Literal, TypeAlias

from typer import Argument, Option

from brierbook.errors import UsageError
from brierbook.formats import options
from brierbook.rules import rulebook

_INPUT, _SCORING = "Reading the input", "What counts"

FormatName: TypeAlias = Literal["table", "json", "csv"]
Format: TypeAlias = Annotated[FormatName, Option("--format", help="How to print the result.")]
Paths: TypeAlias = Annotated[
    list[str],
    Argument(
        metavar="PATH",
        help="Tables of forecasts in CSV, TSV, xlsx, Parquet or JSON. - is standard input.",
    ),
]
Questions: TypeAlias = Annotated[
    str | None,
    Option(metavar="FILE", help="A table of the questions and outcomes.", rich_help_panel=_INPUT),
]
Columns: TypeAlias = Annotated[
    list[str] | None,
    Option(
        metavar="ROLE=NAME",
        help="Which column plays a role, such as probability=prob1. A+B joins columns into a key.",
        rich_help_panel=_INPUT,
    ),
]
Scale: TypeAlias = Annotated[
    options.Scale | None,
    Option(help="Whether 0.7 or 70 means 70%, if unclear.", rich_help_panel=_INPUT),
]
Decimal: TypeAlias = Annotated[
    options.Decimal | None,
    Option(help="The decimal mark in 1,234, if unclear.", rich_help_panel=_INPUT),
]
DateOrder: TypeAlias = Annotated[
    options.DateOrder | None,
    Option(
        metavar="ORDER",
        help="day-first, month-first or year-first, if unclear.",
        rich_help_panel=_INPUT,
    ),
]
Timezone: TypeAlias = Annotated[
    str, Option(metavar="ZONE", help="The zone of times that name none.", rich_help_panel=_INPUT)
]
Sheets: TypeAlias = Annotated[
    list[str] | None,
    Option(metavar="NAME", help="A sheet of the workbook to read.", rich_help_panel=_INPUT),
]
Strict: TypeAlias = Annotated[
    bool,
    Option("--strict", help="Fail on an unusable row, not skip it.", rich_help_panel=_INPUT),
]
Rule: TypeAlias = Annotated[
    rulebook.Rule | None,
    Option(
        help="How to weigh a forecaster's revisions. By default time, or last without times.",
        rich_help_panel=_SCORING,
    ),
]
Rules: TypeAlias = Annotated[
    str | None, Option(metavar="FILE", help="A rulebook of your own.", rich_help_panel=_SCORING)
]
DueOnly: TypeAlias = Annotated[
    bool,
    Option(
        "--due-only",
        help="Wait for a question's scheduled close, even if it resolved early.",
        rich_help_panel=_SCORING,
    ),
]
AsOf: TypeAlias = Annotated[
    str | None,
    Option(metavar="TIME", help="Ignore everything dated later.", rich_help_panel=_SCORING),
]
Period: TypeAlias = Annotated[
    str | None,
    Option(
        metavar="YEARS",
        help="Only the due questions of a period, such as 2026 or 2025-2026.",
        rich_help_panel=_SCORING,
    ),
]


def roles(pairs: list[str] | None) -> dict[str, str]:
    """Read repeated `--column ROLE=NAME` flags."""
    found: dict[str, str] = {}
    for pair in pairs or []:
        role, equals, name = pair.partition("=")
        if not equals:
            raise UsageError(
                f"--column {pair} needs the form ROLE=NAME, such as probability=prob1."
            )
        if found.setdefault(role.strip().lower(), name) != name:
            raise UsageError(f"--column names two columns for {role}. Join them as {role}=A+B.")
    return found
