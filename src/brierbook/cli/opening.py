"""Open the ledger that the command line names."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from typer import Context

from brierbook.errors import NotFoundError

if TYPE_CHECKING:
    from brierbook.api.ledger import Ledger


def ledger(
    context: Context, timezone: str | None = None, *, create: bool | None = None
) -> "Ledger":
    """Open the ledger until the command ends.

    By default only the personal one is made, on first use. One that was named is made only by a
    command that can be the first, so that a slip in its name is not answered with an empty ledger.
    """
    from brierbook.api.ledger import Ledger
    from brierbook.ledger.locations import named_location

    create = named_location(context.obj) is None if create is None else create
    return context.with_resource(Ledger(context.obj, create=create, timezone=timezone))


def to_fill(context: Context, timezone: str | None = None, *, dry_run: bool) -> "Ledger":
    """Open or make the ledger. A dry run makes only one that will not outlast the command."""
    from brierbook.api.ledger import Ledger

    try:
        return context.with_resource(Ledger(context.obj, create=not dry_run, timezone=timezone))
    except NotFoundError:
        folder = Path(context.with_resource(TemporaryDirectory()))
        return context.with_resource(Ledger(folder / "ledger.db", timezone=timezone))
