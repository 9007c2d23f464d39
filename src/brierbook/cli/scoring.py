"""The commands that score files and ledgers, and set the rules."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option

import brierbook
from brierbook.cli import opening, printing
from brierbook.cli import options as flags
from brierbook.errors import UsageError

if TYPE_CHECKING:
    from brierbook.reports.results import Scores


def score(
    paths: flags.Paths, showing: flags.Showing, reading: flags.Input, counting: flags.Counting
) -> None:
    """Say how good each forecaster in a file is, how sure we can be, and who is ahead."""
    keywords = showing.keywords() | reading.keywords() | counting.keywords()
    inputs = [*paths, reading.questions, counting.rules]
    _show(lambda stage: brierbook.score(paths, progress=stage, **keywords), showing, inputs)


def board(
    context: Context,
    showing: flags.Showing,
    counting: flags.Counting,
    cohort: flags.Cohort = None,
    position: flags.Position = None,
    witnessed: flags.Witnessed = False,
    final: Annotated[str | None, Option(metavar="NAME", help="A board that was finalised.")] = None,
) -> None:
    """Score the ledger."""
    ledger = opening.ledger(context)
    keywords = showing.keywords() | counting.keywords()
    keywords |= {"cohort": cohort, "position": position, "witnessed": witnessed, "final": final}
    inputs = [ledger.location, counting.rules]
    _show(lambda stage: ledger.board(progress=stage, **keywords), showing, inputs)


def compare(
    context: Context,
    a: Annotated[str, Option("--a", metavar="NAME", help="One forecaster.")],
    b: Annotated[str, Option("--b", metavar="NAME", help="The other.")],
    reading: flags.Input,
    counting: flags.Counting,
    paths: flags.OptionalPaths = None,
    position: flags.Position = None,
    witnessed: flags.Witnessed = False,
    output: flags.Format = "table",
) -> None:
    """Say which of two forecasters is better, on the questions that both answered."""
    flags.require_one_source(paths, reading, position=position, witnessed=witnessed)
    with printing.progress() as stage:
        keywords: dict[str, Any] = {"a": a, "b": b, "progress": stage, **counting.keywords()}
        if paths:
            found = brierbook.compare(paths, **keywords | reading.keywords())
        else:
            found = opening.ledger(context).compare(
                position=position, witnessed=witnessed, **keywords
            )
    printing.result(found, output)


def finalise(
    context: Context,
    name: Annotated[str, Argument(help="What to call it, for `board --final NAME`.")],
    board: flags.Boards = None,
    rule: flags.Rule = None,
    period: flags.Period = None,
    due_only: flags.DueOnly = False,
    witnessed: flags.Witnessed = False,
    output: flags.Format = "table",
) -> None:
    """Pin a board to today's entries and rules, until a correction reopens it."""
    scores = opening.ledger(context).finalise(
        name, boards=board, rule=rule, period=period, due_only=due_only, witnessed=witnessed
    )
    printing.result(scores, output)


def rules(
    context: Context,
    in_force: Annotated[bool, Option("--in-force", help="Print the ledger's own.")] = False,
) -> None:
    """Print the default rulebook, to copy and change for --rules or `adopt`."""
    from brierbook.rules.loading import default_text

    sys.stdout.write(opening.ledger(context).rulebook() if in_force else default_text())


def adopt(
    context: Context,
    reason: Annotated[str, Option(metavar="TEXT", help="Why, for the record.")],
    file: Annotated[str | None, Argument(metavar="[FILE]", help="A rulebook.")] = None,
    changes: Annotated[
        list[str] | None,
        Option("--set", metavar="FIELD=VALUE", help="One change, such as forecasts.rule=last."),
    ] = None,
    output: flags.Format = "table",
) -> None:
    """Change the ledger's rules, under a new version. Everyone is rescored."""
    from brierbook.reports import entry_sheets
    from brierbook.rules.loading import read_changes

    ledger = opening.ledger(context)
    event = ledger.change_rules(file, changes=read_changes(changes or ()), reason=reason)
    printing.result(entry_sheets.recorded(event, ledger.timezone), output)


def _show(
    scoring: Callable[[Callable[[str], object]], "Scores"],
    showing: flags.Showing,
    inputs: Sequence[str | None],
) -> None:
    report = showing.report
    if report:
        _check_destination(report, inputs)
    elif showing.chart:
        raise UsageError("--chart draws in the report. Add --report FILE.html.")
    with printing.progress() as stage:
        scores = scoring(stage)
        if report:
            stage("Drawing the report")
            try:
                scores.write_report(report, charts=showing.chart or ())
            except OSError as error:
                raise UsageError(f"Cannot write {report}: {error.strerror}.") from error
    printing.result(scores, showing.output)
    if report:
        printing.remark(f"Wrote the report to {report}")


def _check_destination(report: Path, inputs: Sequence[str | None]) -> None:
    """Fail before the work, and never write a report over data."""
    if not report.parent.is_dir():
        raise UsageError(f"Cannot write {report}: there is no folder {report.parent}.")
    is_input = any(name and Path(name).resolve() == report.resolve() for name in inputs)
    if is_input or (report.is_file() and report.suffix.lower() not in (".html", ".htm")):
        raise UsageError(f"The report would overwrite {report}. Give it a name that ends in .html.")
