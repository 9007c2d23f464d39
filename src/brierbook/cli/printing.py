"""Standard output holds the result alone. Notes, progress and errors go to standard error."""

import shutil
import sys
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from brierbook.cli.options import FormatName
from brierbook.errors import BrierbookError
from brierbook.reports.escaping import printable

if TYPE_CHECKING:
    from brierbook.reports.claims.results import ClaimScores
    from brierbook.reports.results import Comparison, Scores
    from brierbook.reports.sheets import Sheet

_SKIPPED_SHOWN = 20


def result(found: "Scores | Comparison | ClaimScores | Sheet", output: FormatName) -> None:
    from rich.console import Console

    from brierbook.reports import documents, sentences

    if output == "json":
        sys.stdout.write(documents.as_json(found.to_dict(), indented=sys.stdout.isatty()))
    elif output == "csv":
        sys.stdout.write(found.to_csv())
    elif sys.stdout.isatty():
        Console().print(found)
    else:
        print(found)
    sys.stdout.flush()

    # A note counts the rows that were ignored.
    skipped = [r for r in found.rows.skipped if r.code != "ignored"] if found.rows else []
    place = "entry" if getattr(found, "ledger", None) else "line"
    several = len({row.file for row in skipped}) > 1
    lines = [f"Note: {note.text}" for note in found.notes]
    lines += sentences.skipped_line(found.rows) if found.rows else []
    lines += [
        f"  {f'{row.file}, ' if several else ''}{place} {row.line}: {row.reason}"
        for row in skipped[:_SKIPPED_SHOWN]
    ]
    if len(skipped) > _SKIPPED_SHOWN:
        lines.append(f"  and {len(skipped) - _SKIPPED_SHOWN:,} more, listed by --format json")
    if lines and output == "table":
        remark("")
    for line in lines:
        remark(line)


def remark(text: str) -> None:
    text = printable(text)
    if sys.stderr.isatty():
        text = textwrap.fill(text, shutil.get_terminal_size().columns, break_on_hyphens=False)
    print(text, file=sys.stderr)


def complain(error: BrierbookError) -> None:
    headline, *items = f"Error: {error}".split("\n  ")
    remark(headline)
    for item in items:
        remark(f"  {item}")


@contextmanager
def progress() -> Iterator[Callable[[str], object]]:
    """Show the current stage and the time taken, on a terminal only, and leave no trace."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = (SpinnerColumn(), TextColumn("{task.description}"), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as display:
        task = display.add_task("Starting", total=None)
        yield lambda stage: display.update(task, description=stage, refresh=True)
