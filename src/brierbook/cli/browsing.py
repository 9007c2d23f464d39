"""The commands that look at a ledger's questions and entries."""

from collections import Counter
from typing import Annotated

from typer import Context, Option

from brierbook.cli import opening, printing
from brierbook.cli import options as flags
from brierbook.model.wording import count, listing


def list_(
    context: Context,
    undecided: Annotated[bool, Option("--open", help="Only those without an outcome.")] = False,
    search: Annotated[
        str | None,
        Option(metavar="TEXT", help="Only those with this in the slug, title or domain."),
    ] = None,
    position: flags.Position = None,
    as_of: flags.AsOf = None,
    timezone: flags.Timezone = None,
    output: flags.Format = "table",
) -> None:
    """List the questions."""
    from brierbook.reports import entry_sheets

    ledger = opening.ledger(context, timezone)
    found = [
        question
        for question in ledger.questions(position=position, as_of=as_of)
        if not (undecided and question.outcome)
        and (search or "").casefold()
        in f"{question.slug}\n{question.title}\n{question.domain or ''}".casefold()
    ]
    statuses = listing(f"{n:,} {status}" for status, n in Counter(q.status for q in found).items())
    summary = f"{count(len(found), 'question')}: {statuses}." if found else "No question matches."
    if not (found or undecided or search):
        summary = 'There are no questions. Try: brierbook predict "Will it rain by Friday? 60%"'
    printing.result(entry_sheets.questions(found, ledger.timezone, summary), output)


def due(
    context: Context,
    days: Annotated[int, Option(min=0, help="How far to look ahead.")] = 7,
    timezone: flags.Timezone = None,
    output: flags.Format = "table",
) -> None:
    """List the questions that wait for an outcome, and those about to close."""
    from brierbook.reports import entry_sheets

    ledger = opening.ledger(context, timezone)
    found = ledger.due(days=days)
    overdue = sum(question.status == "overdue" for question in found)
    summary = (
        f"{overdue:,} overdue, and {len(found) - overdue:,} closing within {count(days, 'day')}."
    )
    printing.result(entry_sheets.questions(found, ledger.timezone, summary), output)


def show(
    context: Context,
    slug: flags.Slug,
    public: flags.Public = False,
    position: flags.Position = None,
    as_of: flags.AsOf = None,
    timezone: flags.Timezone = None,
    output: flags.Format = "table",
) -> None:
    """Show a question with its whole history."""
    from brierbook.reports import entry_sheets

    ledger = opening.ledger(context, timezone)
    found = ledger.show(slug, public=public, position=position, as_of=as_of)
    printing.result(entry_sheets.question(found, ledger.timezone), output)


def log(
    context: Context,
    last: Annotated[int, Option(min=1, metavar="N", help="How many.")] = 20,
    kind: Annotated[
        list[str] | None, Option(metavar="KIND", help="Only such entries: correction, import, …")
    ] = None,
    timezone: flags.Timezone = None,
    output: flags.Format = "table",
) -> None:
    """Show the latest entries."""
    from brierbook.reports import entry_sheets

    ledger = opening.ledger(context, timezone)
    printing.result(entry_sheets.log(ledger.log(last=last, kinds=kind), ledger.timezone), output)
