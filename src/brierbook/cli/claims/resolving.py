"""The commands that settle what happened."""

from typing import Annotated, Literal

from typer import Argument, Context, Option

from brierbook.cli import options, printing
from brierbook.cli.claims import flags
from brierbook.model.dossiers import Ground, Verdict


def due(context: Context, as_: flags.As = None, output: options.Format = "table") -> None:
    """List the events to look up, without a word of what anyone said of them."""
    from brierbook.reports.claims import desk_sheets

    printing.result(desk_sheets.tasks(flags.desk(context, as_).due()), output)


def resolve(
    context: Context,
    event: flags.Event,
    answer: Annotated[
        str, Argument(metavar="ANSWER", help="yes, no, unresolvable, gone, or a quantity's figure.")
    ],
    evidence: flags.Evidence,
    on: Annotated[
        str | None,
        Option(
            metavar="DATE", help="When it happened, or had not. For a figure, its period's end."
        ),
    ] = None,
    published: Annotated[
        str | None, Option(metavar="DATE", help="When the figure came out.")
    ] = None,
    series: Annotated[
        str | None, Option(metavar="NAME", help="The series that you read, to check it.")
    ] = None,
    link: flags.Link = None,
    as_: flags.As = None,
    output: options.Format = "table",
) -> None:
    """Record whether an event has happened."""
    from brierbook.reports.claims import desk_sheets

    more = {"on": on, "published": published, "series": series, "link": link}
    found = flags.desk(context, as_).resolve(event, answer, evidence=evidence, **more)
    printing.result(desk_sheets.resolved(found), output)


def challenge(
    context: Context,
    event: flags.Event,
    ground: Annotated[Ground, Argument(help="What is wrong with it.")],
    note: flags.Why,
    as_: flags.As = None,
    output: options.Format = "table",
) -> None:
    """Ask for an outcome to be checked again."""
    from brierbook.reports.claims import desk_sheets

    found = flags.desk(context, as_).challenge(event, ground, note=note)
    printing.result(desk_sheets.rechecked(found), output)


def recheck(
    context: Context,
    challenge: Annotated[str, Argument(metavar="CHALLENGE", help="Its number.")],
    verdict: Annotated[Verdict, Argument(help="What becomes of the outcome.")],
    note: flags.Why,
    as_: flags.As = None,
    output: options.Format = "table",
) -> None:
    """Give the verdict on a challenged outcome."""
    from brierbook.reports.claims import desk_sheets

    at = options.position(challenge, "claims due")
    found = flags.desk(context, as_).recheck(at, verdict, note=note)
    printing.result(desk_sheets.rechecked(found), output)


def confirm(
    context: Context,
    statement: flags.Statement,
    answer: Annotated[Literal["yes", "no"], Argument(help="Whether it was so.")],
    evidence: flags.Evidence,
    link: flags.Link = None,
    output: options.Format = "table",
) -> None:
    """Say whether a statement that was coded as a REPORT turned out to be so."""
    from brierbook.reports.sheets import Sheet

    at, held = flags.statement(statement), answer == "yes"
    found = flags.desk(context).confirm(at, held, evidence=evidence, link=link)
    printing.result(Sheet(found, f"Report {at} is {'confirmed' if held else 'refuted'}."), output)
