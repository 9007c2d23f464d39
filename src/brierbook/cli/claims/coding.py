"""The command that codes one statement, and the flags for outside facts."""

from datetime import UTC, date, datetime
from typing import Annotated, TypeAlias

from typer import Argument, Context, Option

from brierbook.cli import opening, printing
from brierbook.cli import options as flags
from brierbook.cli.models import OptionalModel
from brierbook.errors import UsageError
from brierbook.model.wording import quote

Facts: TypeAlias = Annotated[
    list[str] | None,
    Option("--fact", metavar="NAME=DATE", help="An outside date that the coder asked for."),
]
AnnualList: TypeAlias = Annotated[
    bool, Option("--annual-list", help="It is from a list of predictions for the new year.")
]


def code(
    context: Context,
    text: Annotated[str, Argument(metavar="TEXT", help="What was said, word for word.")],
    said_on: Annotated[str, Option(metavar="DATE", help="When it was said.")],
    model: OptionalModel,
    rules: Annotated[
        str | None, Option(metavar="FILE", help="A rulebook of your own, general or psychiatry.")
    ] = None,
    in_force: Annotated[bool, Option("--in-force", help="Use the ledger's rulebook.")] = False,
    fact: Facts = None,
    annual_list: AnnualList = False,
    output: flags.Format = "table",
) -> None:
    """Read a probability and a deadline from someone's words. Nothing is recorded."""
    from brierbook.claims import coder
    from brierbook.reports.claims.readings import reading_sheet
    from brierbook.rules.claims.loading import load_claim_rulebook, read_claim_rulebook

    if in_force and rules is not None:
        raise UsageError("Give either --rules or --in-force.")
    if in_force:
        rulebook = read_claim_rulebook(opening.ledger(context).claims.rulebook())
    else:
        rulebook = load_claim_rulebook(rules)
    day, facts = _day(said_on, "--said-on"), read_facts(fact)
    with model.opened() as language:
        if language is None:
            reading = coder.read(text, day, rulebook, facts=facts, annual_list=annual_list)
        else:
            from brierbook.claims import assisted

            reading = assisted.read(
                text, day, rulebook, language, facts=facts, annual_list=annual_list
            )
    printing.result(reading_sheet(reading, rulebook), output)


def read_facts(pairs: list[str] | None) -> dict[str, date]:
    facts = {}
    for pair in pairs or []:
        name, equals, day = pair.partition("=")
        if not equals:
            raise UsageError(f"--fact {quote(pair)} needs the form NAME=DATE.")
        facts[name.strip()] = _day(day, f"--fact {name.strip()}")
    return facts


def _day(text: str, what: str) -> date:
    from brierbook.formats.texts.documents import read_day

    today = datetime.now(UTC).astimezone().date()
    day = today if text.strip().lower() == "today" else read_day(text)
    if day is None:
        raise UsageError(f"{what} {quote(text)} is not one plain day. Write it like 2031-03-14.")
    return day
