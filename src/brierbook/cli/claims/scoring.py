"""The commands that score public claims and print their rules."""

import sys
from dataclasses import dataclass
from typing import Annotated, Any

from typer import Argument, Context, Option

import brierbook
from brierbook.cli import opening, printing
from brierbook.cli import options as flags
from brierbook.errors import UsageError
from brierbook.formats.options import DateOrder, Scale

_INPUT = "Reading the input"


@dataclass(frozen=True)
class Reading:
    """The flags of every command that reads a table of claims."""

    column: Annotated[
        list[str] | None,
        Option(
            metavar="ROLE=NAME",
            help="Which column plays a role, such as person=Columnist. ROLE= leaves one out.",
            rich_help_panel=_INPUT,
        ),
    ] = None
    date_order: Annotated[
        DateOrder | None,
        Option(
            metavar="ORDER",
            help="day-first, month-first or year-first, if unclear.",
            rich_help_panel=_INPUT,
        ),
    ] = None
    scale: Annotated[
        Scale | None,
        Option(help="Whether 0.7 or 70 means 70%, if unclear.", rich_help_panel=_INPUT),
    ] = None
    sheet: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A sheet of the workbook to read.", rich_help_panel=_INPUT),
    ] = None

    def keywords(self) -> dict[str, Any]:
        keywords = flags.Input(**vars(self)).keywords()
        return {name: keywords[name] for name in ("columns", "date_order", "scale", "sheets")}


def score(
    context: Context,
    reading: Reading,
    items: Annotated[
        str | None, Argument(metavar="[ITEMS]", help="A table of claims, or none for the ledger.")
    ] = None,
    outcomes: Annotated[
        str | None,
        Option(metavar="FILE", help="A table of the events, unless ITEMS holds its own outcomes."),
    ] = None,
    rules: Annotated[
        str | None, Option(metavar="FILE", help="A rulebook of your own, general or psychiatry.")
    ] = None,
    as_of: flags.AsOf = None,
    position: flags.Position = None,
    person: Annotated[
        str | None, Option(metavar="NAME", help="Give one person's record in full.")
    ] = None,
    details: Annotated[bool, Option("--details", help="List every claim with its score.")] = False,
    output: flags.Format = "table",
) -> None:
    """Say how often each person was right, and how sure we can be of that."""
    if items is not None and position is not None:
        raise UsageError("--position is for the ledger, not for files.")
    if items is None and (outcomes or any(vars(reading).values())):
        raise UsageError("Name the table of claims that is to be read.")
    keywords: dict[str, Any] = {"rules": rules, "as_of": as_of, "person": person}
    with printing.progress() as stage:
        stage("Scoring")
        if items is None:
            claims = opening.ledger(context).claims
            scores = claims.score(position=position, details=details, **keywords)
        else:
            keywords |= reading.keywords()
            scores = brierbook.score_claims(items, outcomes=outcomes, details=details, **keywords)
    printing.result(scores, output)


def rules(
    context: Context,
    name: Annotated[str, Argument(metavar="[NAME]", help="general or psychiatry.")] = "general",
    in_force: Annotated[bool, Option("--in-force", help="Print the ledger's own.")] = False,
) -> None:
    """Print a rulebook for claims, to copy and change."""
    from brierbook.rules.claims.loading import built_in_text

    sys.stdout.write(opening.ledger(context).claims.rulebook() if in_force else built_in_text(name))
