"""Results for a terminal: a sentence first, then the tables."""

from collections.abc import Iterator, Sequence
from io import StringIO

from rich import box
from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.constrain import Constrain
from rich.table import Table
from rich.text import Text

from brierbook.reports.escaping import printable
from brierbook.reports.grids import Column, Grid

_PLAIN_WIDTH = 100
_PROSE_WIDTH = 88
_GAP = 2
_SHORTEST_NAME, _LONGEST_NAME = 12, 36


def lay_out(
    summary: str, grids: Sequence[Grid], footer: str, room: int
) -> Iterator[RenderableType]:
    yield _prose(summary, "bold")
    for grid in grids:
        yield ""
        if grid.title:
            yield _prose(grid.title, "bold")
        columns = _fitting(grid, room)
        yield _table(columns, room)
        if explanation := grid.explanation(columns):
            yield ""
            yield _prose(explanation, "dim")
    if footer:
        yield from [""] * bool(grids)
        yield _prose(footer, "dim")


def as_text(result: RenderableType) -> str:
    text = StringIO()
    Console(file=text, width=_PLAIN_WIDTH, color_system=None, force_jupyter=False).print(result)
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())


def _prose(text: str, style: str) -> RenderableType:
    return Constrain(Text(printable(text), style), _PROSE_WIDTH)


def _fitting(grid: Grid, room: int) -> list[Column]:
    columns = list(grid.columns)
    while _width(columns, _LONGEST_NAME // 2) > room and any(column.spare for column in columns):
        del columns[max(place for place, column in enumerate(columns) if column.spare)]
    return columns


def _table(columns: Sequence[Column], room: int) -> Table:
    # Names wrap before figures do, and nothing is ever cut off.
    names = next(
        (w for w in range(_LONGEST_NAME, _SHORTEST_NAME, -1) if _width(columns, w) <= room),
        _SHORTEST_NAME,
    )
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    table.show_header = any(column.heading for column in columns)
    for column in columns:
        table.add_column(
            Text(printable(column.heading)),
            justify="right" if column.kind == "number" else "left",
            style="dim" if column.kind in ("aside", "prose") else "",
            overflow="fold",
            max_width=names if column.kind == "name" else None,
        )
    for row in zip(*(column.cells for column in columns), strict=True):
        table.add_row(*(Text(printable(cell)) for cell in row))
    return table


def _width(columns: Sequence[Column], longest_name: int) -> int:
    def one(column: Column) -> int:
        widest = max(map(cell_len, [column.heading, *column.cells]))
        return min(widest, longest_name) if column.kind == "name" else widest

    return sum(map(one, columns)) + _GAP * (len(columns) - 1)
