"""The commands for a ledger that several people share."""

from typing import TYPE_CHECKING, Annotated, Literal, TypeAlias

from typer import Argument, Context, Option, Typer

from brierbook.cli import opening, printing
from brierbook.cli import options as flags
from brierbook.cli.proving import Authority, Calendars, Explorer
from brierbook.errors import UsageError
from brierbook.model.records import Person

if TYPE_CHECKING:
    from brierbook.api.entrance import Entrance

Proposal: TypeAlias = Annotated[
    str, Argument(metavar="N", help="A proposal's entry, or an import's for all that it proposed.")
]
Note: TypeAlias = Annotated[str | None, Option(metavar="TEXT", help="A remark, for the record.")]
Name: TypeAlias = Annotated[str, Argument(metavar="NAME")]
Url: TypeAlias = Annotated[
    str | None,
    Option("--url", metavar="URL", envvar="BRIERBOOK_URL", help="Where people reach the site."),
]

LOCAL_URL = "http://127.0.0.1:8000"

user = Typer(no_args_is_help=True, help="Open accounts on the site.")


def serve(
    context: Context,
    host: Annotated[str, Option(metavar="ADDRESS", help="0.0.0.0 lets others in.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65_535, metavar="N", help="0 picks a free one.")] = 8000,
    workers: Annotated[int, Option(min=1, max=64, metavar="N", help="How many processes.")] = 1,
    url: Url = None,
    rate_limit: Annotated[
        int, Option(min=0, metavar="N", help="API calls a minute for each account. 0 is no limit.")
    ] = 1_200,
    trusted_proxy: Annotated[
        list[str] | None,
        Option(
            metavar="NETWORK",
            envvar="BRIERBOOK_TRUSTED_PROXY",
            help="Believe its X-Forwarded-For. Repeat it.",
        ),
    ] = None,
    log_format: Annotated[Literal["text", "json"], Option(help="Of the log.")] = "text",
    log_requests: Annotated[bool, Option("--log-requests", help="A line for each.")] = False,
    calendar: Calendars = None,
    explorer: Explorer = None,
    authority: Authority = None,
) -> None:
    """Run the site."""
    from brierbook.web.server import run
    from brierbook.web.settings import Settings

    settings = Settings(
        ledger=context.obj,
        host=host,
        url=url,
        rate_limit=rate_limit,
        trusted_proxies=trusted_proxy or None,
        log_format=log_format,
        log_requests=log_requests,
        calendars=calendar,
        explorer=explorer,
        authority=authority,
    )
    run(settings, port=port, workers=workers, say=printing.remark)


def demo(context: Context) -> None:
    """Make a ledger with a synthetic year in it, to try the site on."""
    from brierbook.api.demo import fill
    from brierbook.ledger.locations import named_location

    if named_location(context.obj) is None:
        raise UsageError("Name a new ledger for it, as in: brierbook --ledger demo.db demo")
    with printing.progress() as stage:
        stage("Playing a year")
        location = fill(context.obj)
    printing.remark(f"Filled {location} with synthetic forecasts.")


def review(context: Context, output: flags.Format = "table") -> None:
    """List the proposed outcomes that wait for a reviewer."""
    from brierbook.reports import entry_sheets

    ledger = opening.ledger(context)
    printing.result(entry_sheets.waiting(ledger.proposals(), ledger.timezone), output)


def approve(
    context: Context, proposal: Proposal, note: Note = None, output: flags.Format = "table"
) -> None:
    """Approve an outcome that somebody else proposed."""
    from brierbook.reports import entry_sheets

    found = opening.ledger(context).approve(flags.position(proposal, "review"), note=note)
    printing.result(entry_sheets.reviewed(found), output)


def reject(
    context: Context, proposal: Proposal, note: Note = None, output: flags.Format = "table"
) -> None:
    """Turn a proposed outcome down, or take back your own."""
    from brierbook.reports import entry_sheets

    found = opening.ledger(context).reject(flags.position(proposal, "review"), note=note)
    printing.result(entry_sheets.reviewed(found), output)


@user.command()
def add(
    context: Context,
    name: Name,
    role: Annotated[
        list[str] | None,
        Option("--role", metavar="ROLE", help="author, reviewer, coder, resolver or admin."),
    ] = None,
    url: Url = None,
    output: flags.Format = "table",
) -> None:
    """Open an account, and print the link that sets its password. The ledger becomes shared."""
    _tell(*_entrance(context, create=True).add_user(name, role or ()), url, output)


@user.command()
def reset(context: Context, name: Name, url: Url = None, output: flags.Format = "table") -> None:
    """Print a link that sets a new password."""
    _tell(*_entrance(context, create=False).reset_link(name), url, output)


def _entrance(context: Context, *, create: bool) -> "Entrance":
    from brierbook.api.entrance import Entrance

    return Entrance(opening.ledger(context, create=create)._store)


def _tell(person: Person, secret: str, url: str | None, output: flags.FormatName) -> None:
    from brierbook.reports import entry_sheets

    link = f"{(url or LOCAL_URL).rstrip('/')}/password/{secret}"
    printing.result(entry_sheets.invited(person, link), output)
