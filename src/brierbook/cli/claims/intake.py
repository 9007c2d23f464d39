"""The commands that fix the rules, and take in people and what they said."""

from typing import Annotated, Any

from typer import Argument, Context, Option

from brierbook.cli import opening, options, printing
from brierbook.cli.claims import flags
from brierbook.cli.claims.coding import AnnualList
from brierbook.cli.models import OptionalModel
from brierbook.model.dossiers import Availability


def adopt(
    context: Context,
    rules: Annotated[str, Argument(metavar="FILE", help="Your rulebook, general or psychiatry.")],
    reason: options.Reason = None,
    output: options.Format = "table",
) -> None:
    """Put a rulebook for claims in force. A change rescores everyone, and is logged."""
    from brierbook.reports import entry_sheets

    ledger = opening.ledger(context, create=True)
    event = ledger.claims.adopt(rules, reason=reason)
    printing.result(entry_sheets.recorded(event, ledger.timezone), output)


def person(
    context: Context,
    name: flags.Person,
    coverage: Annotated[
        str | None, Option(metavar="TIER", help="How fully their words were read: A, B or C.")
    ] = None,
    affiliation: Annotated[
        list[str] | None, Option(metavar="TEXT", help="A job, stake or seat. Give them all.")
    ] = None,
    search: Annotated[
        list[str] | None,
        Option(metavar="TERM", help="A fixed string that you search for. Give them all."),
    ] = None,
    reason: options.Reason = None,
    output: options.Format = "table",
) -> None:
    """Add a public figure, or change their coverage tier, affiliations or search strings."""
    from brierbook.reports.sheets import Sheet

    desk = flags.desk(context, create=True)
    found = desk.person(
        name, coverage=coverage, affiliations=affiliation, searches=search, reason=reason
    )
    printing.result(Sheet(found, f"Recorded {found.name}, as entry {found.position}."), output)


def add(
    context: Context,
    person: flags.Person,
    quote: Annotated[str, Argument(metavar="QUOTE", help="What they said, word for word.")],
    said_on: Annotated[str, Option(metavar="DATE", help="When they said it.")],
    link: flags.Link = None,
    saved: Annotated[
        str | None, Option(metavar="FILE", help="Your copy of the source. Its hash is kept.")
    ] = None,
    around: Annotated[
        str | None, Option("--context", metavar="TEXT", help="What was said around it.")
    ] = None,
    annual_list: AnnualList = False,
    coders: flags.Coders = None,
    output: options.Format = "table",
) -> None:
    """Take in one statement."""
    from brierbook.reports.claims import desk_sheets

    more: dict[str, Any] = {"link": link, "saved": saved, "context": around, "coders": coders}
    desk = flags.desk(context, create=True)
    found = desk.add(person, quote, said_on=said_on, annual_list=annual_list, **more)
    printing.result(desk_sheets.added(found), output)


def import_(
    context: Context,
    table: Annotated[str, Argument(metavar="TABLE", help="Statements, coded or not.")],
    reading: options.Scaled,
    outcomes: Annotated[
        str | None, Option(metavar="FILE", help="A table of the events and what became of them.")
    ] = None,
    finished: Annotated[
        bool, Option("--finished", help="It holds its own outcomes: take it as retrospective.")
    ] = False,
    new_events: Annotated[
        bool, Option("--new-events", help="Register the events that it names, by name alone.")
    ] = False,
    coders: flags.Coders = None,
    dry_run: options.DryRun = False,
    output: options.Format = "table",
) -> None:
    """Take in a table of statements. One with a column of events skips the coders."""
    from brierbook.reports.claims import desk_sheets

    keywords: dict[str, Any] = reading.keywords()
    keywords |= {"finished": finished, "new_events": new_events}
    with printing.progress() as stage:
        stage("Recording")
        desk = opening.to_fill(context, dry_run=dry_run).claims
        taken = desk.import_(table, outcomes=outcomes, coders=coders, dry_run=dry_run, **keywords)
    printing.result(desk_sheets.taken_in(taken), output)


def find(
    context: Context,
    person: flags.Person,
    place: Annotated[str, Argument(metavar="PLACE", help="A text, a folder, or a feed's URL.")],
    model: OptionalModel,
    said_on: Annotated[
        str | None, Option(metavar="DATE", help="The date of the texts that have none.")
    ] = None,
    sample: Annotated[
        float, Option(metavar="SHARE", help="How much of what is set aside to read again.")
    ] = 0.05,
    coders: flags.Coders = None,
    dry_run: options.DryRun = False,
    output: options.Format = "table",
) -> None:
    """Take in the likely claims in somebody's writing, and a sample of the other sentences."""
    from brierbook.reports.claims import desk_sheets

    keywords: dict[str, Any] = {"said_on": said_on, "sample": sample, "coders": coders}
    with model.opened() as language, printing.progress() as stage:
        stage("Reading")
        desk = opening.to_fill(context, dry_run=dry_run).claims
        found = desk.find(person, place, model=language, dry_run=dry_run, **keywords)
    printing.result(desk_sheets.found(found), output)


def cover(
    context: Context,
    person: flags.Person,
    title: Annotated[str, Argument(metavar="TITLE", help="A text, or a search and its terms.")],
    status: Annotated[Availability, Option(help="Whether you could read it all.")] = "read",
    published: Annotated[str | None, Option(metavar="DATE", help="When it came out.")] = None,
    link: flags.Link = None,
    output: options.Format = "table",
) -> None:
    """Put on the coverage list something that you read yourself, or could not get."""
    from brierbook.reports.sheets import Sheet

    desk = flags.desk(context, create=True)
    found = desk.cover(person, title, status=status, published_on=published, link=link)
    printing.result(
        Sheet(found, f"Listed it as {found.status}, in entry {found.position}."), output
    )


def reply(
    context: Context,
    statement: flags.Statement,
    text: Annotated[str, Argument(metavar="TEXT", help="Their answer, word for word.")],
    link: flags.Link = None,
    output: options.Format = "table",
) -> None:
    """Set a person's reply beside their statement."""
    from brierbook.reports.sheets import Sheet

    found = flags.desk(context).reply(flags.statement(statement), text, link=link)
    printing.result(Sheet(found, f"The reply stands beside statement {found.position}."), output)
