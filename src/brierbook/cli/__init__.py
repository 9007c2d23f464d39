"""The `brierbook` command. Each subcommand imports what it needs, so that help is quick."""

import atexit
import gc
import io
import sys
from typing import Annotated

import typer

from brierbook.cli import files, printing
from brierbook.errors import BrierbookError

BAD_INPUT = 2

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(files.score)
app.command()(files.compare)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"brierbook {version('brierbook')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Who predicts well, and how sure can we be?"""


@app.command()
def example() -> None:
    """Print a synthetic table of forecasts to try the other commands on."""
    from brierbook.formats.example import example_csv

    sys.stdout.write(example_csv())


@app.command()
def rules() -> None:
    """Print the default rulebook, to copy and change for --rules."""
    from brierbook.rules.loading import default_text

    sys.stdout.write(default_text())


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
