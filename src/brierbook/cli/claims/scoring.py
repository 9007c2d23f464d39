"""The commands that score public claims and print their rules."""

import sys
from typing import Annotated, Any

from typer import Argument, Context, Option

import brierbook
from brierbook.cli import opening, printing
from brierbook.cli import options as flags
from brierbook.errors import UsageError


def score(
    context: Context,
    reading: flags.Scaled,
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
