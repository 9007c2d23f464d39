"""The commands that score files."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_args

from typer import Context, Option

from brierbook.cli import options as flags
from brierbook.cli import printing
from brierbook.errors import UsageError
from brierbook.model.figures import BoardName
from brierbook.rules.rulebook import Method

if TYPE_CHECKING:
    from brierbook.api import Options


def score(
    context: Context,
    paths: flags.Paths,
    by: Annotated[
        list[str] | None,
        Option(
            metavar="COLUMN", help="Split by domain, horizon, month, year, period or any column."
        ),
    ] = None,
    reference: Annotated[
        str | None, Option(metavar="NAME", help="Measure skill against this forecaster.")
    ] = None,
    board: Annotated[
        list[str] | None,
        Option(
            metavar="NAME", help=f"Rank by time-averaged scores: {', '.join(get_args(BoardName))}."
        ),
    ] = None,
    consensus: Annotated[
        list[str] | None,
        Option(metavar="METHOD", help=f"Score the consensus too: {', '.join(get_args(Method))}."),
    ] = None,
    details: Annotated[bool, Option("--details", help="Give every score by question.")] = False,
    report: Annotated[
        Path | None, Option(metavar="FILE.html", help="Write a report with charts, as one file.")
    ] = None,
    chart: Annotated[
        list[str] | None, Option(metavar="QUESTION", help="Chart this question in the report.")
    ] = None,
    output: flags.Format = "table",
    questions: flags.Questions = None,
    column: flags.Columns = None,
    scale: flags.Scale = None,
    decimal: flags.Decimal = None,
    date_order: flags.DateOrder = None,
    timezone: flags.Timezone = "UTC",
    sheet: flags.Sheets = None,
    strict: flags.Strict = False,
    rule: flags.Rule = None,
    rules: flags.Rules = None,
    due_only: flags.DueOnly = False,
    as_of: flags.AsOf = None,
    period: flags.Period = None,
) -> None:
    """Say how good each forecaster is, how sure we can be, and who is ahead."""
    from brierbook import api

    if report:
        _check_destination(report, [*paths, questions, rules])
    elif chart:
        raise UsageError("--chart draws in the report. Add --report FILE.html.")
    with printing.progress() as stage:
        shared = _shared(context.params) | {"progress": stage}
        scores = api.score(
            paths,
            by=by,
            reference=reference,
            boards=board,
            consensus=consensus,
            details=details,
            **shared,
        )
        if report:
            stage("Drawing the report")
            try:
                scores.write_report(report, charts=chart or ())
            except OSError as error:
                raise UsageError(f"Cannot write {report}: {error.strerror}.") from error
    printing.result(scores, output)
    if report:
        printing.remark(f"Wrote the report to {report}")


def compare(
    context: Context,
    paths: flags.Paths,
    a: Annotated[str, Option("--a", metavar="NAME", help="One forecaster.")],
    b: Annotated[str, Option("--b", metavar="NAME", help="The other.")],
    output: flags.Format = "table",
    questions: flags.Questions = None,
    column: flags.Columns = None,
    scale: flags.Scale = None,
    decimal: flags.Decimal = None,
    date_order: flags.DateOrder = None,
    timezone: flags.Timezone = "UTC",
    sheet: flags.Sheets = None,
    strict: flags.Strict = False,
    rule: flags.Rule = None,
    rules: flags.Rules = None,
    due_only: flags.DueOnly = False,
    as_of: flags.AsOf = None,
    period: flags.Period = None,
) -> None:
    """Say which of two forecasters is better, on the questions that both answered."""
    from brierbook import api

    with printing.progress() as stage:
        shared = _shared(context.params) | {"progress": stage}
        comparison = api.compare(paths, a=a, b=b, **shared)
    printing.result(comparison, output)


def _shared(given: dict[str, Any]) -> "Options":
    """Turn the flags that both commands take into the library's keywords."""
    return {
        "questions": given["questions"],
        "columns": flags.roles(given["column"]),
        "scale": given["scale"],
        "date_order": given["date_order"],
        "timezone": given["timezone"],
        "sheets": given["sheet"],
        "strict": given["strict"],
        "rule": given["rule"],
        "rules": given["rules"],
        "due_only": given["due_only"],
        "as_of": given["as_of"],
        "period": given["period"],
        "decimal": given["decimal"],
    }


def _check_destination(report: Path, inputs: list[str | None]) -> None:
    """Fail before the work, and never write a report over data."""
    if not report.parent.is_dir():
        raise UsageError(f"Cannot write {report}: there is no folder {report.parent}.")
    is_input = any(name and Path(name).resolve() == report.resolve() for name in inputs)
    if is_input or (report.is_file() and report.suffix.lower() not in (".html", ".htm")):
        raise UsageError(f"The report would overwrite {report}. Give it a name that ends in .html.")
