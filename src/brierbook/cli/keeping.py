"""The commands that make a ledger, fill it, copy it and look after it."""

from typing import Annotated, Any

from typer import Argument, Context, Option

import brierbook
from brierbook.cli import opening, printing
from brierbook.cli import options as flags
from brierbook.errors import UsageError
from brierbook.model.records import AccountKind, Saved


def init(
    context: Context,
    shared: Annotated[
        bool, Option("--shared", help="It is a group's: every outcome needs a second person.")
    ] = False,
    timezone: Annotated[
        str | None, Option(metavar="ZONE", help="Its zone. By default, this computer's.")
    ] = None,
    name: Annotated[str, Option(metavar="NAME", help="Your name as a forecaster.")] = "me",
    output: flags.Format = "table",
) -> None:
    """Make a ledger."""
    from brierbook.proofs.merkle import root_of
    from brierbook.reports.sheets import Sheet

    with brierbook.Ledger.create(
        context.obj, shared=shared, timezone=timezone, name=name
    ) as ledger:
        made = Saved(location=ledger.location, entries=0, root=root_of([]).hex(), key=ledger.key)
        kind = "shared" if shared else "personal"
        text = f"Made a {kind} ledger at {made.location}, in {ledger.timezone}."
    printing.result(Sheet(made, text, footer=f"Publish its key: {made.key}"), output)


def import_(
    context: Context,
    paths: flags.Paths,
    reading: flags.Input,
    dry_run: flags.DryRun = False,
    accept_changes: Annotated[
        bool, Option("--accept-changes", help="Correct the outcomes that differ from the ledger's.")
    ] = False,
    private: flags.Private = False,
    population: Annotated[
        AccountKind,
        Option(metavar="KIND", help="Of new names: human, external_agent, house_agent."),
    ] = "unstated",
    tournament: flags.Tournament = None,
    timezone: flags.Timezone = None,
    output: flags.Format = "table",
) -> None:
    """Add what is new in some tables, or make a ledger from an export."""
    from brierbook.reports import archive_sheets

    ledger = opening.to_fill(context, timezone, dry_run=dry_run)
    with printing.progress() as stage:
        keywords: dict[str, Any] = reading.keywords() | {"progress": stage}
        keywords |= {"population": population, "tournament": tournament}
        found = ledger.import_(
            paths, dry_run=dry_run, accept_changes=accept_changes, private=private, **keywords
        )
    printing.result(archive_sheets.imported(found), output)


def retract(
    context: Context,
    position: Annotated[str, Argument(help="The import's entry: see `log --kind import`.")],
    reason: flags.Reason = None,
    output: flags.Format = "table",
) -> None:
    """Take an import back. Its entries stay in the log, and stop counting."""
    from brierbook.reports import entry_sheets

    ledger = opening.ledger(context)
    event = ledger.retract(flags.position(position, "log --kind import"), reason=reason)
    printing.result(entry_sheets.recorded(event, ledger.timezone), output)


def erase(
    context: Context,
    target: Annotated[
        str | None, Argument(metavar="[SLUG]", help="A question, or any entry like @12.")
    ] = None,
    forecaster: Annotated[str | None, Option(metavar="NAME", help="Erase this name.")] = None,
    field: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Only this text: title, criteria, reasoning, …"),
    ] = None,
    reason: flags.Reason = None,
    yes: Annotated[
        bool, Option("--yes", help="Do it. Without this, it only says what would go.")
    ] = False,
    output: flags.Format = "table",
) -> None:
    """Erase a name or a free text, for good. Every proof still holds."""
    from brierbook.reports import entry_sheets

    ledger = opening.ledger(context)
    events = ledger.erase(
        target, forecaster=forecaster, fields=field or (), reason=reason, dry_run=not yes
    )
    if not yes:
        raise UsageError(
            f"Nothing was erased. Add --yes to erase, for good, {entry_sheets.gone(events)}."
        )
    printing.result(entry_sheets.erased(events), output)


def export(
    context: Context,
    folder: Annotated[str, Argument(metavar="DIR")],
    public: flags.Public = False,
    output: flags.Format = "table",
) -> None:
    """Write the log, its checkpoint, the scores and plain tables to a folder."""
    from brierbook.reports import archive_sheets

    with printing.progress() as stage:
        stage("Exporting")
        saved = opening.ledger(context).export(folder, public=public)
    printing.result(archive_sheets.exported(saved), output)


def freeze(
    context: Context,
    name: Annotated[str, Argument(help="What to call the release, such as 2031-q1.")],
    folder: Annotated[str | None, Argument(metavar="[DIR]", help="By default, its name.")] = None,
    public: flags.Public = False,
    output: flags.Format = "table",
) -> None:
    """Export a named release, and log the SHA-256 of each file."""
    from brierbook.reports import archive_sheets

    with printing.progress() as stage:
        stage("Exporting")
        saved = opening.ledger(context).freeze(name, folder or name, public=public)
    printing.result(archive_sheets.exported(saved), output)


def backup(
    context: Context,
    file: Annotated[str, Argument(metavar="FILE", help="A new file.")],
    output: flags.Format = "table",
) -> None:
    """Copy the ledger and its signing key to a file, even while others write."""
    _copy(context, file, "It is a ledger too. Keep it as private as this one.", output)


def migrate(
    context: Context,
    target: Annotated[
        str, Argument(metavar="PATH_OR_URL", help="A new file or an empty database.")
    ],
    output: flags.Format = "table",
) -> None:
    """Move the ledger and its signing key between SQLite and PostgreSQL."""
    advice = "Use it from now on. Writing to both would sign two histories with one key."
    _copy(context, target, advice, output)


def rebuild(context: Context) -> None:
    """Fill the tables that queries use afresh from the log."""
    with printing.progress() as stage:
        stage("Rebuilding")
        opening.ledger(context).rebuild()
    printing.remark("Rebuilt the tables from the log.")


def _copy(context: Context, target: str, advice: str, output: flags.FormatName) -> None:
    from brierbook.reports import archive_sheets

    with printing.progress() as stage:
        stage("Copying")
        # A nightly job that has lost its environment must not save an empty ledger.
        saved = opening.ledger(context, create=False).copy_to(target)
    printing.result(archive_sheets.copied(saved, advice), output)
