"""The `brierbook` command. Each subcommand imports what it needs, so that help is quick."""

import atexit
import gc
import io
import sys
from typing import Annotated

import typer

from brierbook.cli import (
    agents,
    browsing,
    feedback,
    keeping,
    printing,
    proving,
    publishing,
    recording,
    resolver,
    scoring,
    sharing,
)
from brierbook.cli.claims import claims
from brierbook.cli.foresight import foresight
from brierbook.cli.groups import Panels, filled
from brierbook.cli.panel import panel
from brierbook.cli.storylines import storyline
from brierbook.errors import BrierbookError, TooLargeError

BAD_INPUT = 2
_NO_MEMORY = "There is not enough memory for this. Give it a smaller input, or more memory."

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def example() -> None:
    """Print a synthetic table of forecasts to try the other commands on."""
    from brierbook.formats.example import example_csv

    sys.stdout.write(example_csv())


_PANELS: Panels = {
    "Score": [scoring.score, scoring.board, scoring.compare, feedback.weights, example],
    "Record": [
        recording.predict,
        recording.ask,
        recording.forecast,
        feedback.update,
        recording.withdraw,
        recording.revise,
        recording.resolve,
        recording.correct,
        recording.reopen,
        recording.annul,
    ],
    "Look": [browsing.list_, browsing.due, browsing.show, feedback.updates, browsing.log],
    "Share": [sharing.serve, sharing.demo, sharing.review, sharing.approve, sharing.reject],
    "Prove": [proving.verify, proving.receipt, proving.checkpoint, proving.key, proving.stamp],
    "Rules": [scoring.rules, scoring.adopt, scoring.finalise],
    "Keep": [
        keeping.init,
        keeping.import_,
        keeping.retract,
        keeping.export,
        keeping.freeze,
        publishing.publish,
        keeping.backup,
        keeping.migrate,
        keeping.erase,
        keeping.rebuild,
        resolver.doctor,
    ],
}
filled(app, _PANELS)
app.add_typer(claims, name="claims", rich_help_panel="Score")
app.add_typer(foresight, name="foresight", rich_help_panel="Score")
app.add_typer(resolver.resolver, name="resolver", rich_help_panel="Record")
app.add_typer(sharing.user, name="user", rich_help_panel="Share")
app.command(rich_help_panel="Agents")(agents.mcp)
app.add_typer(agents.agent, name="agent", rich_help_panel="Agents")
app.add_typer(panel, name="panel", rich_help_panel="Agents")
app.add_typer(storyline, name="storyline", rich_help_panel="Record")
app.add_typer(agents.token, name="token", rich_help_panel="Agents")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"brierbook {version('brierbook')}")
        raise typer.Exit


@app.callback()
def _root(
    context: typer.Context,
    ledger: Annotated[
        str | None,
        typer.Option(
            metavar="PATH_OR_URL",
            help="A file or a postgresql:// URL. By default BRIERBOOK_LEDGER, or else your own.",
        ),
    ] = None,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Who predicts well, and can you prove it?"""
    context.obj = ledger


def main() -> None:
    # Importing and scoring make many objects and few cycles, so collecting often, or at exit,
    # only costs time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        # What is piped or saved is UTF-8 in any locale, and a terminal shows what it can.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        app(prog_name="brierbook")
    except BrierbookError as error:
        printing.complain(error)
        sys.exit(BAD_INPUT)
    except MemoryError:
        printing.complain(TooLargeError(_NO_MEMORY))
        sys.exit(BAD_INPUT)
