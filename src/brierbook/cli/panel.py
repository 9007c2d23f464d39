"""`brierbook panel`: a house forecaster made of language models."""

import sys
from dataclasses import dataclass
from typing import Annotated, Any, TypeAlias

from typer import Argument, Context, Exit, Option

from brierbook.cli import opening, printing
from brierbook.cli import options as flags
from brierbook.cli.groups import group
from brierbook.cli.models import Model
from brierbook.cli.proving import CHECK_FAILED
from brierbook.model.panel import PanelRun

Draft: TypeAlias = Annotated[str, Argument(metavar="DRAFT", help="Its number.")]


@dataclass(frozen=True)
class Sitting:
    slugs: Annotated[
        list[str] | None, Argument(metavar="[SLUG]...", help="Only these. By default, all.")
    ] = None
    analysts: Annotated[
        str | None, Option(metavar="FILE", help="Your own panel. By default BRIERBOOK_PANEL.")
    ] = None
    concurrency: Annotated[int | None, Option(metavar="N", help="Calls at once.")] = None

    def keywords(self) -> dict[str, Any]:
        return {
            "questions": self.slugs or None,
            "analysts": self.analysts,
            "concurrency": self.concurrency,
        }


def run(
    context: Context,
    sitting: Sitting,
    model: Model,
    again: Annotated[bool, Option("--again", help="Also those that it has forecast.")] = False,
    draft: Annotated[bool, Option("--draft", help="Draft questions from the news too.")] = False,
    output: flags.Format = "table",
) -> None:
    """Forecast the open questions of yes or no, or go on with a run that was cut short."""
    panel, keywords = opening.ledger(context, create=draft).panel, sitting.keywords()
    with printing.progress() as stage:
        done = panel.run(again=again, draft=draft, progress=stage, **keywords, **model.keywords())
    _report(done, "forecast", output)


def update(
    context: Context, sitting: Sitting, model: Model, output: flags.Format = "table"
) -> None:
    """Apply new evidence to the panel's forecasts, and pass the changes along the links."""
    panel = opening.ledger(context).panel
    with printing.progress() as stage:
        done = panel.update(progress=stage, **sitting.keywords(), **model.keywords())
    _report(done, "updated", output)


def analysts() -> None:
    """Print the panel's file, to copy and change for --analysts."""
    from brierbook.rules.roster import default_text

    sys.stdout.write(default_text())


def status(context: Context, output: flags.Format = "table") -> None:
    """Say how the panel and each analyst have done."""
    from brierbook.reports.panel import sheets

    printing.result(sheets.status(opening.ledger(context).panel.status()), output)


def show(context: Context, slug: flags.Slug, output: flags.Format = "table") -> None:
    """Show how the panel reached a forecast, and how it has moved."""
    from brierbook.reports.panel import sheets

    printing.result(sheets.history(opening.ledger(context).panel.show(slug)), output)


def drafts(context: Context, output: flags.Format = "table") -> None:
    """List the drafted questions that wait for an author."""
    from brierbook.reports.panel import sheets

    printing.result(sheets.drafts(opening.ledger(context).panel.drafts()), output)


def accept(
    context: Context,
    draft: Draft,
    title: Annotated[str | None, Option(metavar="TEXT", help="In place of the draft's.")] = None,
    criteria: Annotated[str | None, Option(metavar="TEXT", help="Likewise.")] = None,
    closes: Annotated[str | None, Option(metavar="WHEN", help="Likewise.")] = None,
    criterion: Annotated[str | None, Option(metavar="TEXT", help="For the resolver.")] = None,
    output: flags.Format = "table",
) -> None:
    """Ask a drafted question, as its author."""
    from brierbook.reports import entry_sheets

    ledger, at = opening.ledger(context), flags.position(draft, "panel drafts")
    asked = ledger.panel.accept(
        at, title=title, criteria=criteria, closes=closes, criterion=criterion
    )
    printing.result(entry_sheets.asked(asked, ledger.timezone), output)


def dismiss(context: Context, draft: Draft, output: flags.Format = "table") -> None:
    """Turn a drafted question down."""
    from brierbook.model.messages import Recorded
    from brierbook.reports.sheets import Sheet

    at = opening.ledger(context).panel.dismiss(flags.position(draft, "panel drafts"))
    printing.result(Sheet(Recorded(at), f"Dismissed it. That is entry {at}."), output)


def _report(done: PanelRun, verb: str, output: flags.FormatName) -> None:
    from brierbook.reports.panel import sheets

    printing.result(sheets.ran(done, verb), output)
    if done.stopped or not all(ruling.is_made for ruling in done.rulings):
        raise Exit(CHECK_FAILED)


panel = group(
    "Run a panel of AI analysts that learns from its own record.",
    {"Forecast": [run, update, analysts, status, show], "Drafts": [drafts, accept, dismiss]},
)
