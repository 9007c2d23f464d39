"""A ledger's records, ready to print as text, JSON or CSV."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rich.console import Console, ConsoleOptions, RenderResult

from brierbook.model.intake import Note, RowCounts
from brierbook.reports import documents, terminal
from brierbook.reports.escaping import printable
from brierbook.reports.grids import Grid


@dataclass(frozen=True, repr=False)
class Sheet:
    record: Any
    """A dataclass, or a list of them."""
    summary: str
    grids: Sequence[Grid] = ()
    footer: str = ""
    notes: Sequence[Note] = ()
    rows: RowCounts | None = None
    listed: Sequence[Any] | None = None
    """The rows of the CSV, if they are not the record itself."""

    def to_dict(self) -> dict[str, Any]:
        if isinstance(self.record, list):
            return {"items": list(map(documents.as_dict, self.record)), "next": None}
        return documents.as_dict(self.record)

    def to_csv(self) -> str:
        listed = self.record if self.listed is None else self.listed
        items = listed if isinstance(listed, Sequence) else [listed]
        return documents.records_as_csv(list(map(documents.as_dict, items)))

    def __repr__(self) -> str:
        # A line by itself is not wrapped, so that a script can pick a slug or a path out of it.
        if not self.grids:
            return "\n".join(printable(line) for line in (self.summary, self.footer) if line)
        return terminal.as_text(self)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        return terminal.lay_out(self.summary, self.grids, self.footer, options.max_width)
