"""The commands of a coder."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, TypeAlias

from typer import Argument, Context, Option

from brierbook.cli import options, printing
from brierbook.cli.claims import flags
from brierbook.cli.models import OptionalModel
from brierbook.errors import UsageError
from brierbook.model.wording import count

_PROPOSAL = "In place of what is proposed"
Note: TypeAlias = Annotated[str | None, Option(metavar="TEXT", help="How you read it, or why.")]
Corrects: TypeAlias = Annotated[
    int | None, Option(metavar="N", help="The finished coding that this one replaces.")
]


def _instead(metavar: str, help_: str) -> Any:
    return Option(metavar=metavar, help=help_, rich_help_panel=_PROPOSAL)


@dataclass(frozen=True)
class Choices:
    probability_words: Annotated[str | None, _instead("WORDS", "Those that say how sure.")] = None
    bin: Annotated[str | None, _instead("NAME", "For words that the lexicon lacks.")] = None
    probability: Annotated[float | None, _instead("P", "For a number that is not read.")] = None
    denies: Annotated[
        bool | None,
        Option("--denies/--asserts", help="Its side of the event.", rich_help_panel=_PROPOSAL),
    ] = None
    deadline_words: Annotated[str | None, _instead("WORDS", 'Those that say when, or "".')] = None
    date: Annotated[str | None, _instead("DAY", "The outside fact that they refer to.")] = None
    anchor: Annotated[str | None, _instead("ROW", "For words that give no date alone.")] = None
    condition: Annotated[str | None, Option(metavar="EVENT", help="The event after “if”.")] = None
    base_class: Annotated[str | None, Option(metavar="NAME", help="Its base rate's class.")] = None
    affiliated: Annotated[
        bool, Option("--affiliated", help="The person has a tie to a party in the event.")
    ] = False


def queue(context: Context, as_: flags.As = None, output: options.Format = "table") -> None:
    """List the statements that wait for your coding."""
    from brierbook.reports.claims import desk_sheets

    found = flags.desk(context, as_).queue()
    summary = f"{count(len(found), 'statement waits', 'statements wait')} for you."
    printing.result(desk_sheets.statements(found, summary), output)


def show(
    context: Context,
    statement: flags.Statement,
    as_: flags.As = None,
    output: options.Format = "table",
) -> None:
    """Show a statement with its codings or, while it waits, with a proposed one."""
    from brierbook.reports.claims import desk_sheets
    from brierbook.reports.claims.readings import reading_sheet
    from brierbook.reports.sheets import Sheet
    from brierbook.rules.claims.loading import read_claim_rulebook

    desk = flags.desk(context, as_)
    work, rulebook = (
        desk.worksheet(flags.statement(statement)),
        read_claim_rulebook(desk.rulebook()),
    )
    proposal = reading_sheet(work.proposal, rulebook) if work.proposal else None
    grids = desk_sheets.shown(work.statement, work.speaker, proposal)
    printing.result(Sheet(work, work.statement.quote or "There is no quote.", grids), output)


def event(
    context: Context,
    key: Annotated[str, Argument(metavar="KEY", help="A short name, such as bridge-opens.")],
    proposition: Annotated[
        str | None, Argument(metavar="[PROPOSITION]", help="What would happen, with no deadline.")
    ] = None,
    area: Annotated[str | None, Option(metavar="NAME", help="One of the rulebook's.")] = None,
    template: Annotated[str | None, Option(metavar="NAME", help="One of the rulebook's.")] = None,
    criterion: Annotated[
        str | None, Option(metavar="TEXT", help="What counts. By default the template's.")
    ] = None,
    source: Annotated[
        str | None, Option(metavar="TEXT", help="What will settle it. By default the template's.")
    ] = None,
    readings: Annotated[
        str | None, Option(metavar="TEXT", help="How doubtful cases are to be taken.")
    ] = None,
    threshold: Annotated[
        str | None, Option(metavar="WORDS", help="For a quantity, such as “above 4%”.")
    ] = None,
    reason: options.Reason = None,
    output: options.Format = "table",
) -> None:
    """Register an event before anyone looks up its outcome, or write a new version of one."""
    from brierbook.reports.claims import desk_sheets

    terms = {"area": area, "template": template, "criterion": criterion, "source": source}
    terms |= {"readings": readings, "threshold": threshold, "reason": reason}
    found = flags.desk(context, create=True).register(key, proposition, **terms)
    printing.result(desk_sheets.registered(found), output)


def admit(
    context: Context,
    statement: flags.Statement,
    events: Annotated[
        list[str], Argument(metavar="EVENT", help="Its key. Give one for each part of “A and B”.")
    ],
    choices: Choices,
    note: Note = None,
    corrects: Corrects = None,
    as_: flags.As = None,
    output: options.Format = "table",
) -> None:
    """Code a statement as a claim on an event, as proposed unless a flag says otherwise."""
    from brierbook.api.claims.choices import Choice
    from brierbook.reports.claims import desk_sheets

    items = [Choice(key, **vars(choices)) for key in events]
    desk, at = flags.desk(context, as_), flags.statement(statement)
    printing.result(desk_sheets.coded(desk.admit(at, *items, note=note, corrects=corrects)), output)


def decline(
    context: Context,
    statement: flags.Statement,
    reason: Annotated[str, Argument(metavar="REASON", help="A code, such as VAGUE or CONTROL.")],
    note: Note = None,
    corrects: Corrects = None,
    as_: flags.As = None,
    output: options.Format = "table",
) -> None:
    """Code a statement as not admitted. It stays listed."""
    from brierbook.reports.claims import desk_sheets

    desk, at = flags.desk(context, as_), flags.statement(statement)
    found = desk.decline(at, reason, note=note, corrects=corrects)
    printing.result(desk_sheets.coded(found), output)


def assist(context: Context, model: OptionalModel, output: options.Format = "table") -> None:
    """Have a language model be a coder of each statement that waits."""
    from brierbook.reports.claims import desk_sheets

    with replace(model, use_model=True).opened() as language, printing.progress() as stage:
        assert language
        stage("Coding")
        done = flags.desk(context).assist(language)
    printing.result(desk_sheets.assisted(done), output)


def price(
    context: Context,
    event: flags.Event,
    price: Annotated[
        str, Argument(metavar="PRICE", help="From 0 to 1, or a market's address to look it up.")
    ],
    on: Annotated[str, Option(metavar="DATE", help="The day of the price.")],
    deadline: Annotated[str, Option(metavar="DATE", help="That of the market's question.")],
    link: flags.Link = None,
    output: options.Format = "table",
) -> None:
    """Record a prediction market's price of an event."""
    from brierbook.reports.sheets import Sheet

    found = flags.desk(context).price(event, price, on=on, deadline=deadline, link=link)
    newest = max(found.prices, key=lambda each: each.position)
    text = f"Recorded a price of {newest.price:g} for {found.key}."
    printing.result(Sheet(found, text), output)


def scan(
    context: Context,
    reviewed: Annotated[
        str | None, Option(metavar="STATEMENT", help="Say that a flagged coding stands.")
    ] = None,
    note: Note = None,
    output: options.Format = "table",
) -> None:
    """Scan the codings for signs of hindsight, and list those that need a second read."""
    from brierbook.reports.claims import desk_sheets

    desk = flags.desk(context)
    if (reviewed is None) != (note is None):
        raise UsageError("--reviewed and --note go together.")
    if reviewed and note:
        desk.review(flags.statement(reviewed), note=note)
    found = desk.scan()
    summary = f"{count(len(found), 'statement needs', 'statements need')} a second read."
    printing.result(desk_sheets.statements(found, summary), output)


def list_(
    context: Context,
    what: Annotated[
        Literal["statements", "people", "events", "coverage", "corrections"], Argument()
    ] = "statements",
    output: options.Format = "table",
) -> None:
    """List the statements, the people, the registry, what was read, or the corrections."""
    from brierbook.reports.claims import desk_sheets

    printing.result(getattr(desk_sheets, what)(getattr(flags.desk(context), what)()), output)
