"""`brierbook foresight`: predictions that a pair will appear in a registry."""

from dataclasses import dataclass
from typing import Annotated, Any, TypeAlias

from typer import Argument, Context, Option

import brierbook
from brierbook.cli import opening, printing
from brierbook.cli import options as flags
from brierbook.cli.groups import group
from brierbook.cli.proving import Authority, Calendars
from brierbook.errors import UsageError

_RECORDS = Option("--records", metavar="FILE", help="A table of records, or clinicaltrials.gov.")
Box: TypeAlias = Annotated[str, Argument(metavar="LOCKBOX", help="Its number.")]
Whose: TypeAlias = Annotated[
    str | None, Option(metavar="NAME", help="Only one forecaster's pairs.")
]
Details: TypeAlias = Annotated[bool, Option("--details", help="List the pairs.")]
Similar: TypeAlias = Annotated[
    bool, Option("--similar", help="Also list records with similar names, which never count.")
]


@dataclass(frozen=True)
class Reading(flags.Tabular):
    timezone: flags.Timezone = None

    def keywords(self) -> dict[str, Any]:
        return super().keywords() | {"timezone": self.timezone}


def score(
    context: Context,
    reading: Reading,
    predictions: Annotated[
        str | None, Argument(metavar="[PREDICTIONS]", help="A table, or none for the ledger.")
    ] = None,
    records: Annotated[str | None, _RECORDS] = None,
    forecaster: Whose = None,
    details: Details = False,
    similar: Similar = False,
    as_of: flags.AsOf = None,
    position: flags.Position = None,
    output: flags.Format = "table",
) -> None:
    """Say how many of the last 365 days' pairs got a record after they were predicted."""
    from brierbook.reports import foresight_sheets

    if predictions is None:
        if records or similar:
            raise UsageError("A ledger is scored by what `brierbook foresight match` has recorded.")
        own = opening.ledger(context, reading.timezone).foresight
        card = own.score(forecaster=forecaster, details=details, as_of=as_of, position=position)
    elif records is None:
        raise UsageError("Add --records FILE, or --records clinicaltrials.gov.")
    elif forecaster or position is not None:
        raise UsageError("--forecaster and --position are for a ledger, not for files.")
    else:
        with printing.progress() as stage:
            shown = {"details": details, "similar_names": similar, **reading.keywords()}
            card = brierbook.score_foresight(
                predictions, records, as_of=as_of, progress=stage, **shown
            )
    printing.result(foresight_sheets.scored(card), output)


def predict(
    context: Context,
    subject: Annotated[str, Argument(help="Such as a drug.")],
    object_: Annotated[str, Argument(metavar="OBJECT", help="Such as a disease.")],
    reasoning: Annotated[str | None, Option(metavar="TEXT", help="Why you think so.")] = None,
    output: flags.Format = "table",
) -> None:
    """Predict that two names will appear in one record."""
    from brierbook.reports import foresight_sheets

    own = opening.ledger(context, create=True).foresight
    made = own.predict(subject, object_, reasoning=reasoning)
    printing.result(foresight_sheets.predicted([made]), output)


def import_(
    context: Context,
    table: Annotated[str, Argument(metavar="PREDICTIONS", help="With a subject and an object.")],
    reading: Reading,
    output: flags.Format = "table",
) -> None:
    """Record a table's pairs as predicted now."""
    from brierbook.reports import foresight_sheets

    own = opening.ledger(context, create=True).foresight
    printing.result(foresight_sheets.predicted(*own.import_(table, **reading.keywords())), output)


def match(
    context: Context,
    records: Annotated[str, _RECORDS],
    reading: Reading,
    similar: Similar = False,
    dry_run: flags.DryRun = False,
    output: flags.Format = "table",
) -> None:
    """Look the pairs up in a registry, and record the earliest record of each."""
    from brierbook.reports import foresight_sheets

    own = opening.ledger(context).foresight
    with printing.progress() as stage:
        survey = own.match(
            records, similar_names=similar, dry_run=dry_run, progress=stage, **reading.keywords()
        )
    printing.result(foresight_sheets.surveyed(survey), output)


def seal(
    context: Context,
    records: Annotated[str, _RECORDS],
    read_on: Annotated[str, Option(metavar="DATE", help="The first day of the read-out.")],
    reading: Reading,
    title: Annotated[str | None, Option(metavar="TEXT", help="What to call it.")] = None,
    forecaster: Whose = None,
    stamp: Annotated[bool, Option(help="Send a hash to outside timestamp servers.")] = True,
    calendar: Calendars = None,
    authority: Authority = None,
    output: flags.Format = "table",
) -> None:
    """Seal the open pairs, their controls, the rule, the test and the date. It is for good."""
    from brierbook.reports import foresight_sheets

    own = opening.ledger(context).foresight
    with printing.progress() as stage:
        box = own.seal(
            records,
            read_on=read_on,
            title=title,
            forecaster=forecaster,
            stamp=stamp,
            calendars=calendar,
            authority=authority,
            progress=stage,
            **reading.keywords(),
        )
    printing.result(foresight_sheets.sealed(box), output)


def read_out(
    context: Context,
    lockbox: Box,
    reading: Reading,
    records: Annotated[str | None, _RECORDS] = None,
    output: flags.Format = "table",
) -> None:
    """Count both arms of a lockbox and test them, once, on or after its date."""
    from brierbook.reports import foresight_sheets

    own, at = opening.ledger(context).foresight, flags.position(lockbox, "foresight lockboxes")
    with printing.progress() as stage:
        box = own.read_out(at, records, progress=stage, **reading.keywords())
    printing.result(foresight_sheets.lockbox(box), output)


def lockboxes(
    context: Context,
    lockbox: Annotated[
        str | None, Argument(metavar="[LOCKBOX]", help="One, with its pairs.")
    ] = None,
    output: flags.Format = "table",
) -> None:
    """List every lockbox that was ever sealed."""
    from brierbook.reports import foresight_sheets

    own = opening.ledger(context).foresight
    if lockbox is None:
        printing.result(foresight_sheets.lockboxes(own.lockboxes()), output)
    else:
        box = own.lockbox(flags.position(lockbox, "foresight lockboxes"))
        printing.result(foresight_sheets.lockbox(box, details=True), output)


foresight = group(
    "Prove that you named a pair before a registry did.",
    {"Scorecard": [score, predict, import_, match], "Lockbox": [seal, read_out, lockboxes]},
)
