"""A table of written figures, shared by the terminal, notebooks and the report."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeVar

from brierbook.reports.numerals import ABSENT

_T = TypeVar("_T")
BOARD_ROWS = 50


@dataclass(frozen=True, slots=True)
class Column:
    heading: str
    cells: list[str]
    kind: Literal["number", "name", "prose", "aside"] = "number"
    """An aside, such as an interval, qualifies the column before it."""
    spare: bool = False
    """It may be dropped where there is no room."""
    of: Literal["person", "standing"] | None = None
    """A site sets each person's population beside their name, and links a standing to its rows."""


@dataclass(frozen=True, slots=True)
class Grid:
    columns: list[Column]
    title: str = ""
    caption: str = ""
    key: Mapping[str, str] = field(default_factory=dict)
    """What columns mean, by heading."""

    def explanation(self, shown: Iterable[Column]) -> str:
        headings = {column.heading for column in shown}
        meanings = (text for heading, text in self.key.items() if heading in headings)
        return " ".join([*meanings, self.caption.strip()]).strip()

    def records(self) -> list[dict[str, str]]:
        """Return the cells as they are written, by heading."""
        headings = [
            f"{stack[0].heading} {column.heading or 'note'}".strip()
            if place
            else column.heading or "name"
            for stack in self.stacks
            for place, column in enumerate(stack)
        ]
        rows = zip(*(column.cells for column in self.columns), strict=True)
        return [dict(zip(headings, row, strict=True)) for row in rows]

    @property
    def stacks(self) -> list[list[Column]]:
        """The columns, each with the asides that a page sets beneath it."""
        stacks: list[list[Column]] = []
        for column in self.columns:
            if column.kind == "aside":
                stacks[-1].append(column)
            else:
                stacks.append([column])
        return stacks


def filled(columns: Iterable[Column]) -> list[Column]:
    """Leave out the columns that have nothing to show."""
    return [column for column in columns if set(column.cells) - {"", ABSENT}]


def cells(items: Iterable[_T], write: Callable[[_T], str]) -> list[str]:
    return [write(item) for item in items]


def first_of(total: int, most: int) -> str:
    return (
        f" These are the first {most:,} of {total:,}; CSV and JSON have all."
        if total > most
        else ""
    )


def of_facts(facts: Mapping[str, object], title: str = "") -> Grid:
    """Give each fact that there is a line, after its name."""
    told = {name: " ".join(str(fact).split()) for name, fact in facts.items() if fact}
    return Grid([Column("", list(told), "name"), Column("", list(told.values()), "prose")], title)
