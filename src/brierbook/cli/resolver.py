"""`brierbook resolver`, which finds outcomes in public data, and `doctor`, which checks for it."""

from typing import Annotated, Literal

from typer import Argument, Context, Exit, Option

from brierbook.cli import opening, printing
from brierbook.cli import options as flags
from brierbook.cli.groups import group
from brierbook.cli.models import Model, tell_cost
from brierbook.cli.proving import CHECK_FAILED
from brierbook.cli.recording import Hooks


def run(
    context: Context, model: Model, dry_run: flags.DryRun = False, output: flags.Format = "table"
) -> None:
    """Try each criterion that is due, propose what it finds, and read the markets' prices."""
    from brierbook.reports import resolver_sheets

    resolver = opening.ledger(context).resolver
    with printing.progress() as stage:
        done = resolver.run(dry_run=dry_run, progress=stage, **model.keywords())
    printing.result(resolver_sheets.ran(done), output)
    tell_cost(done.calls, done.tokens)


def set_(context: Context, slug: flags.Slug, hooks: Hooks, output: flags.Format = "table") -> None:
    """Give a question a criterion before it opens, or a market, or mark it as a crisis."""
    from brierbook.reports import resolver_sheets

    question = opening.ledger(context).resolver.set(slug, **vars(hooks))
    printing.result(resolver_sheets.hooked(question), output)


def auto(
    context: Context,
    setting: Annotated[Literal["on", "off"], Argument(metavar="on|off")],
    output: flags.Format = "table",
) -> None:
    """Approve, in your name, what the resolver is sure of. Either switch is logged."""
    from brierbook.reports import resolver_sheets

    resolver = opening.ledger(context).resolver
    resolver.auto(on=setting == "on")
    printing.result(resolver_sheets.switched(resolver.status()), output)


def status(context: Context, output: flags.Format = "table") -> None:
    """Say how questions came to be resolved, and how each service has fared."""
    from brierbook.reports import resolver_sheets

    printing.result(resolver_sheets.status(opening.ledger(context).resolver.status()), output)


def attempts(
    context: Context,
    slug: Annotated[
        str | None, Argument(metavar="[SLUG]", help="One question, to see its evidence.")
    ] = None,
    last: Annotated[int, Option(min=1, max=10_000, metavar="N", help="How many.")] = 20,
    output: flags.Format = "table",
) -> None:
    """List the latest attempts."""
    from brierbook.reports import resolver_sheets

    found = opening.ledger(context).resolver.attempts(slug, most=last)
    printing.result(resolver_sheets.attempted(found, with_evidence=slug is not None), output)


def doctor(
    model: Model,
    services: Annotated[
        list[str] | None, Argument(metavar="[SERVICE]...", help="Only these. By default, all.")
    ] = None,
    output: flags.Format = "table",
) -> None:
    """Ask each outside service one question whose answer is known, and say which of them work."""
    from brierbook.api.doctor import examine
    from brierbook.reports import resolver_sheets

    with printing.progress() as stage:
        checks = examine(services or (), model.keywords(), stage)
    printing.result(resolver_sheets.examined(checks), output)
    if any(check.status == "failed" for check in checks):
        raise Exit(CHECK_FAILED)


resolver = group("Find outcomes in public data.", {None: [run, set_, auto, status, attempts]})
