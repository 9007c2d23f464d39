"""The commands that prove a ledger, and check the proofs."""

import sys
from typing import TYPE_CHECKING, Annotated, Literal, TypeAlias

from typer import Argument, Context, Exit, Option

import brierbook
from brierbook.cli import opening, printing
from brierbook.cli import options as flags

if TYPE_CHECKING:
    from brierbook.api.proving import TrustOptions

CHECK_FAILED = 1

Since: TypeAlias = Annotated[
    str | None,
    Option(metavar="CHECKPOINT", help="An earlier checkpoint, receipt or export that you kept."),
]
Calendars: TypeAlias = Annotated[
    list[str] | None,
    Option(metavar="URL", help="An OpenTimestamps calendar. By default, four public ones."),
]
Authority: TypeAlias = Annotated[
    str | None, Option(metavar="URL", help="Stamp with this RFC 3161 authority instead.")
]
Explorer: TypeAlias = Annotated[
    str | None, Option(metavar="URL", help="An Esplora API to trust for Bitcoin headers.")
]


def verify(
    context: Context,
    path: Annotated[
        str | None,
        Argument(metavar="[DIR]", help="An export or a receipt, or none for the ledger."),
    ] = None,
    key: Annotated[
        str | None, Option(metavar="KEY", help="The key that the owner published, or a file of it.")
    ] = None,
    since: Since = None,
    ca: Annotated[
        str | None, Option(metavar="FILE", help="Root certificates to trust for RFC 3161 stamps.")
    ] = None,
    explorer: Explorer = None,
    output: flags.Format = "table",
) -> None:
    """Check the ledger, an export or a receipt, and say what could not be checked."""
    from brierbook.reports import archive_sheets

    trust: TrustOptions = {"key": key, "since": since, "ca": ca, "explorer": explorer}
    with printing.progress() as stage:
        stage("Verifying")
        found = (
            opening.ledger(context).verify(**trust)
            if path is None
            else brierbook.verify(path, **trust)
        )
    printing.result(archive_sheets.verified(found), output)
    if not found.ok:
        raise Exit(CHECK_FAILED)


def receipt(
    context: Context,
    target: Annotated[
        str | None,
        Argument(
            metavar="[SLUG]", help="A question, for the last forecast on it, or an entry like @12."
        ),
    ] = None,
    forecaster: flags.As = None,
    since: Since = None,
    output: Annotated[Literal["json"], Option("--format", hidden=True)] = "json",
) -> None:
    """Print the proof, as JSON, that a forecast is in the log. `verify` checks it offline."""
    from brierbook.reports.documents import as_json

    document = opening.ledger(context).receipt(target, forecaster=forecaster, since=since)
    sys.stdout.write(as_json(document, indented=True))


def checkpoint(context: Context) -> None:
    """Print the signed size and root. Whoever keeps it can catch any later rewriting."""
    sys.stdout.write(opening.ledger(context, create=False).checkpoint())


def key(
    context: Context,
    rotate: Annotated[
        bool, Option("--rotate", help="Replace it first. Publish the new one.")
    ] = False,
) -> None:
    """Print the public key that checks the ledger's checkpoints."""
    ledger = opening.ledger(context)
    print(ledger.rotate_key() if rotate else ledger.key)
    if rotate:
        printing.remark("Publish this key, and make a new backup: earlier ones have the old key.")


def stamp(
    context: Context,
    calendar: Calendars = None,
    explorer: Explorer = None,
    authority: Authority = None,
    upgrade: Annotated[bool, Option("--upgrade", help="Only upgrade the pending stamps.")] = False,
    output: flags.Format = "table",
) -> None:
    """Have outsiders attest that the log exists now, and upgrade pending stamps. Sends a hash."""
    from brierbook.reports import archive_sheets

    ledger = opening.ledger(context)
    with printing.progress() as stage:
        stage("Stamping")
        found = ledger.stamp(
            calendars=calendar, authority=authority, explorer=explorer, upgrade_only=upgrade
        )
    printing.result(archive_sheets.stamped(found, ledger.timezone), output)
