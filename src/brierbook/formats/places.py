"""Where each row of the input stood, so that a message can point at it."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Literal

from brierbook.model.columns import Ints
from brierbook.model.intake import Skipped


class Places:
    def __init__(self, tables: Sequence[tuple[int, str, Ints]]) -> None:
        """Take each table's first row among all the rows, its name, and the line of each row."""
        self._tables = tables
        self._starts = [start for start, *_ in tables]

    def __getitem__(self, row: int) -> tuple[str, int]:
        start, name, lines = self._tables[bisect_right(self._starts, row) - 1]
        return name, int(lines[row - start])

    def describe(self, row: int) -> str:
        name, line = self[row]
        return f"line {line} of {name}"

    def listed(
        self, rows: Ints, code: Literal["unusable", "late"], reasons: Sequence[str]
    ) -> Iterator[Skipped]:
        for row, reason in zip(rows.tolist(), reasons, strict=True):
            yield Skipped(*self[row], code, reason)

    def in_order(self, skipped: Sequence[Skipped]) -> tuple[Skipped, ...]:
        order = {name: start for start, name, _ in reversed(self._tables)}
        return tuple(sorted(skipped, key=lambda row: (order[row.file], row.line)))
