"""The input as tables, while exports and layouts are being turned into our own."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from brierbook.formats.tables.table import Table
from brierbook.model.intake import Note, Skipped
from brierbook.model.wording import listing


@dataclass(slots=True)
class Gathered:
    tables: list[Table] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    """The files that were used, in the order given."""
    notes: list[Note] = field(default_factory=list)
    left_out: list[Skipped] = field(default_factory=list)
    """Rows that reached none of the tables."""
    forecasts_left_out: int = 0
    """How many of those stood among forecasts, and not among questions."""

    def add(self, other: "Gathered") -> None:
        self.tables += other.tables
        self.sources += other.sources
        self.notes += other.notes
        self.left_out += other.left_out
        self.forecasts_left_out += other.forecasts_left_out

    def leave_out(self, rows: Sequence[Skipped], *, forecasts: bool) -> None:
        self.left_out += rows
        self.forecasts_left_out += len(rows) * forecasts


def file_names(paths: Iterable[str]) -> str:
    """List some files for a message, without their folders."""
    return listing((PurePath(path).name for path in paths), most=3)
