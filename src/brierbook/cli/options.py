"""The arguments and flags that commands share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias, get_args

from typer import Argument, Option

from brierbook.errors import UsageError
from brierbook.formats import options
from brierbook.formats.options import read_roles
from brierbook.model.figures import BoardName
from brierbook.rules import rulebook

_INPUT, _SCORING = "Reading the input", "What counts"

FormatName: TypeAlias = Literal["table", "json", "csv"]
Format: TypeAlias = Annotated[FormatName, Option("--format", help="How to print the result.")]
Paths: TypeAlias = Annotated[
    list[str],
    Argument(
        metavar="PATH",
        help="Tables or exports in CSV, xlsx, Parquet or JSON, or a folder or zip of them. "
        "- is standard input.",
    ),
]
OptionalPaths: TypeAlias = Annotated[
    list[str] | None,
    Argument(metavar="[PATH]", help="Tables of forecasts, or none for the ledger."),
]
Timezone: TypeAlias = Annotated[
    str | None,
    Option(metavar="ZONE", help="The zone of times that name none: UTC, or the ledger's own."),
]
Slug: TypeAlias = Annotated[
    str, Argument(metavar="SLUG", help="A question's slug, or its position like @12.")
]
As: TypeAlias = Annotated[
    str | None, Option("--as", metavar="NAME", help="Another forecaster than yourself.")
]
Reason: TypeAlias = Annotated[str | None, Option(metavar="TEXT", help="Why, for the record.")]
DryRun: TypeAlias = Annotated[
    bool, Option("--dry-run", help="Say what would be recorded, and record nothing.")
]
Private: TypeAlias = Annotated[
    bool, Option("--private", help="Keep it out of every public export, for good.")
]
Tournament: TypeAlias = Annotated[
    int | None, Option(metavar="N", help="Put it in the tournament that has this number.")
]
Public: TypeAlias = Annotated[bool, Option("--public", help="Only what anyone may see.")]
Boards: TypeAlias = Annotated[
    list[str] | None,
    Option(metavar="NAME", help=f"Rank by time-averaged scores: {', '.join(get_args(BoardName))}."),
]
Rule: TypeAlias = Annotated[
    rulebook.Rule | None,
    Option(
        help="How to weigh a forecaster's revisions. By default time, or last without times.",
        rich_help_panel=_SCORING,
    ),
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
Position: TypeAlias = Annotated[
    int | None,
    Option(metavar="N", help="Only the ledger's first N entries.", rich_help_panel=_SCORING),
]
Cohort: TypeAlias = Annotated[
    str | None,
    Option(
        metavar="NAME", help="Only one of the ledger's, such as human.", rich_help_panel=_SCORING
    ),
]
Witnessed: TypeAlias = Annotated[
    bool, Option("--witnessed", help="Leave out imported forecasts.", rich_help_panel=_SCORING)
]


@dataclass(frozen=True)
class Tabular:
    """The flags of every command that reads a table."""

    column: Annotated[
        list[str] | None,
        Option(
            metavar="ROLE=NAME",
            help="Which column plays a role, such as probability=prob1. ROLE= leaves one out.",
            rich_help_panel=_INPUT,
        ),
    ] = None
    date_order: Annotated[
        options.DateOrder | None,
        Option(
            metavar="ORDER",
            help="day-first, month-first or year-first, if unclear.",
            rich_help_panel=_INPUT,
        ),
    ] = None
    sheet: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A sheet of the workbook to read.", rich_help_panel=_INPUT),
    ] = None

    def keywords(self) -> dict[str, Any]:
        columns, sheets = read_roles(self.column or ()), self.sheet or ()
        return {"columns": columns, "date_order": self.date_order, "sheets": sheets}


@dataclass(frozen=True)
class Scaled(Tabular):
    """For one that has probabilities."""

    scale: Annotated[
        options.Scale | None,
        Option(help="Whether 0.7 or 70 means 70%, if unclear.", rich_help_panel=_INPUT),
    ] = None

    def keywords(self) -> dict[str, Any]:
        return super().keywords() | {"scale": self.scale}


@dataclass(frozen=True)
class Input(Scaled):
    questions: Annotated[
        str | None,
        Option(
            metavar="FILE", help="A table of the questions and outcomes.", rich_help_panel=_INPUT
        ),
    ] = None
    decimal: Annotated[
        options.Decimal | None,
        Option(help="The decimal mark in 1,234, if unclear.", rich_help_panel=_INPUT),
    ] = None
    from_format: Annotated[
        str | None,
        Option(
            "--from",
            metavar="FORMAT",
            help="In place of the guess: fatebook, metaculus, predictionbook, manifold, gjp, "
            "hubverse, forecastbench, or table for none of them.",
            rich_help_panel=_INPUT,
        ),
    ] = None
    right_means: Annotated[
        options.RightMeans | None,
        Option(
            help="Whether “right” as an outcome says that it happened, or that you were correct.",
            rich_help_panel=_INPUT,
        ),
    ] = None
    strict: Annotated[
        bool,
        Option("--strict", help="Fail on an unusable row, not skip it.", rich_help_panel=_INPUT),
    ] = False

    def keywords(self) -> dict[str, Any]:
        names = ("questions", "decimal", "from_format", "right_means", "strict")
        return super().keywords() | {name: getattr(self, name) for name in names}


@dataclass(frozen=True)
class Counting:
    rule: Rule = None
    rules: Annotated[
        str | None,
        Option(
            metavar="FILE",
            help="A rulebook of your own, or forecastbench.",
            rich_help_panel=_SCORING,
        ),
    ] = None
    missing: Annotated[
        rulebook.Missing | None,
        Option(
            help="Omit a question that someone left out (the default), or impute even odds.",
            rich_help_panel=_SCORING,
        ),
    ] = None
    impute_limit: Annotated[
        float | None,
        Option(
            metavar="SHARE",
            help="Rank nobody who has more than this share imputed. By default 0.05.",
            rich_help_panel=_SCORING,
        ),
    ] = None
    due_only: DueOnly = False
    as_of: AsOf = None
    period: Period = None
    timezone: Timezone = None

    def keywords(self) -> dict[str, Any]:
        return dict(vars(self))


@dataclass(frozen=True)
class Showing:
    by: Annotated[
        list[str] | None,
        Option(
            metavar="COLUMN", help="Split by domain, horizon, month, year, period or any column."
        ),
    ] = None
    reference: Annotated[
        str | None, Option(metavar="NAME", help="Measure skill against this forecaster.")
    ] = None
    board: Boards = None
    consensus: Annotated[
        list[str] | None,
        Option(
            metavar="METHOD",
            help=f"Score the consensus too: {', '.join(get_args(rulebook.Method))}.",
        ),
    ] = None
    details: Annotated[bool, Option("--details", help="Give every score by question.")] = False
    report: Annotated[
        Path | None, Option(metavar="FILE.html", help="Write a report with charts, as one file.")
    ] = None
    chart: Annotated[
        list[str] | None, Option(metavar="QUESTION", help="Chart this question in the report.")
    ] = None
    output: Format = "table"

    def keywords(self) -> dict[str, Any]:
        names = ("by", "reference", "consensus", "details")
        return {"boards": self.board} | {name: getattr(self, name) for name in names}


def require_one_source(paths: list[str] | None, reading: Input, **of_ledger: object) -> None:
    """Refuse the flags for a ledger with files, and those for files without any."""
    for name, given in of_ledger.items():
        if paths and given is not None and given is not False:
            raise UsageError(f"--{name} is for the ledger, not for files.")
    if not paths and any(vars(reading).values()):
        raise UsageError("Name the file that is to be read.")


def position(text: str, listed_by: str) -> int:
    if not (digits := text.removeprefix("@")).isdecimal():
        raise UsageError(f"Give the number of an entry. `brierbook {listed_by}` lists them.")
    return int(digits[:18])
