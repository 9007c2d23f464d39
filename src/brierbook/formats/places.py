"""Where each row of the input stood, so that a message can point at it."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from brierbook.formats.tables.table import Table
from brierbook.model.columns import Ints
from brierbook.model.intake import Skipped


class Places:
    def __init__(self, tables: Sequence[tuple[int, Table]], sources: Sequence[str]) -> None:
        """Take each table with its first row among all the rows, and the files in their order."""
        # The tables themselves are not kept, so that their cells can be freed.
        self._tables = [(start, table.name, table.files, table.lines) for start, table in tables]
        self._starts = [start for start, _ in tables]
        self._order = {name: place for place, name in enumerate(dict.fromkeys(sources))}

    def __getitem__(self, row: int) -> tuple[str, int]:
        start, name, files, lines = self._tables[bisect_right(self._starts, row) - 1]
        return (files[row - start] if files else None) or name, int(lines[row - start])

    def describe(self, row: int) -> str:
        name, line = self[row]
        return f"line {line} of {name}"

    def listed(
        self, rows: Ints, code: Literal["unusable", "late"], reasons: Sequence[str]
    ) -> Iterator[Skipped]:
        for row, reason in zip(rows.tolist(), reasons, strict=True):
            yield Skipped(*self[row], code, reason)

    def in_order(self, skipped: Iterable[Skipped]) -> tuple[Skipped, ...]:
        return tuple(sorted(skipped, key=lambda row: (self._order[row.file], row.line)))
