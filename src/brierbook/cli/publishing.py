"""The command that writes the public claims as a static site."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Context

from brierbook.cli import opening, printing
from brierbook.cli import options as flags
from brierbook.errors import UsageError


def publish(
    context: Context,
    folder: Annotated[str, Argument(metavar="DIR")],
    output: flags.Format = "table",
) -> None:
    """Write the pages about public claims as a static site, with the export that verifies it."""
    from brierbook.archive.layout import FIRST_PAGE
    from brierbook.reports import archive_sheets
    from brierbook.web.claims import publishing

    if not folder:
        raise UsageError("Name a folder.")
    with printing.progress() as stage:
        stage("Publishing")
        saved = publishing.publish(opening.ledger(context)._store, Path(folder))
    sheet = archive_sheets.exported(saved)
    summary = (
        f"The site starts at {Path(folder, FIRST_PAGE)}. {sheet.summary} That is all of the "
        "ledger that is public, and not only its claims."
    )
    printing.result(replace(sheet, summary=summary), output)
