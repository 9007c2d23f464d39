"""The commands by which a record improves the next forecast."""

from typing import Annotated, Any

from typer import Argument, Context, Option

from brierbook.cli import opening, printing
from brierbook.cli import options as flags
from brierbook.model.attempts import Confidence


def weights(
    context: Context,
    reading: flags.Input,
    counting: flags.Counting,
    paths: flags.OptionalPaths = None,
    question: Annotated[
        str | None, Option(metavar="SLUG", help="Give the weighted consensus on this question.")
    ] = None,
    forecaster: Annotated[
        str | None, Option(metavar="NAME", help="Give this forecaster's calibration block.")
    ] = None,
    cohort: flags.Cohort = None,
    position: flags.Position = None,
    witnessed: flags.Witnessed = False,
    output: flags.Format = "table",
) -> None:
    """Weigh each forecaster in each domain, by the questions resolved in the last 30 days."""
    from brierbook.api.files import weigh
    from brierbook.reports import feedback_sheets

    flags.require_one_source(paths, reading, position=position, witnessed=witnessed, cohort=cohort)
    with printing.progress() as stage:
        keywords: dict[str, Any] = {"question": question, "forecaster": forecaster}
        keywords |= {"progress": stage, **counting.keywords()}
        if paths:
            found = weigh(paths, **keywords | reading.keywords())
        else:
            found = opening.ledger(context).weights(
                cohort=cohort, position=position, witnessed=witnessed, **keywords
            )
    printing.result(feedback_sheets.weighed(found), output)


def update(
    context: Context,
    slug: flags.Slug,
    ratio: Annotated[
        float, Argument(help="How many times likelier the news is under yes: from 0.1 to 10.")
    ],
    trigger: Annotated[str, Option(metavar="TEXT", help="What the news was.")],
    confidence: Annotated[Confidence, Option(help="How far it can be trusted.")] = "high",
    output: flags.Format = "table",
) -> None:
    """Move your forecast by Bayes' rule, within the day's cap."""
    from brierbook.reports.panel import sheets

    made = opening.ledger(context).update(slug, ratio, trigger=trigger, confidence=confidence)
    printing.result(sheets.updated(made), output)


def updates(
    context: Context, slug: flags.Slug, as_: flags.As = None, output: flags.Format = "table"
) -> None:
    """Show how a forecast has moved, and why."""
    from brierbook.reports.panel import sheets

    printing.result(sheets.history(opening.ledger(context).updates(slug, forecaster=as_)), output)
