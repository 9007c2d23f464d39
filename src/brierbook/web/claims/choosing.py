"""Which statements a list shows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal, TypeAlias, TypeVar

from brierbook.errors import NotFoundError
from brierbook.model.dossiers import Statement
from brierbook.reports.claims.casebook import Casebook, Line, area_key

_T = TypeVar("_T")
Kind: TypeAlias = Literal["", "scored", "open", "void", "commitments", "reports", "others"]


def _in(*states: str) -> Callable[[Statement, Sequence[Line]], bool]:
    return lambda _, lines: any(line.state in states for line in lines)


KINDS: dict[str, tuple[str, Callable[[Statement, Sequence[Line]], bool]]] = {
    "": ("All", lambda *_: True),
    "scored": ("Scored", _in("true", "false")),
    "open": ("Open", _in("pending", "known_true", "unresolved")),
    "void": ("Void", _in("void")),
    "commitments": ("Commitments", lambda said, _: said.reason == "CONTROL"),
    "reports": ("Reports", lambda said, _: said.reason == "REPORT"),
    "others": ("Not admitted", lambda said, _: said.reason not in (None, "CONTROL", "REPORT")),
}


@dataclass(frozen=True, slots=True)
class Choice:
    """The fields are those of the page's query."""

    show: str = ""
    person: int | None = None
    event: int | None = None
    area: str = ""
    tag: str = ""
    q: str = ""

    def by_kind(self, book: Casebook) -> dict[str, list[Statement]]:
        """Return the statements that fit, under each of the kinds that `show` chooses among."""
        return _sorted_out(replace(self, show=""), book)

    def of_any_kind(self, book: Casebook) -> list[Statement]:
        found: Iterable[Statement] = book.statements.values()
        if self.person is not None:
            speaker = book.speakers.get(self.person)
            found = book.said_by.get(speaker.name, ()) if speaker else ()
        if self.event is not None or self.area or self.tag:
            found = (each for each in found if any(map(self._fits, book.lines_of(each))))
        wanted = self.q.casefold()
        return [each for each in found if not wanted or wanted in _words(each, book).casefold()]

    def _fits(self, line: Line) -> bool:
        area = line.event.terms.area
        return (
            self.event in (None, line.event.position)
            and self.area in ("", area and area_key(area))
            and self.tag in ("", *line.item.tags)
        )


def pick(rows: Mapping[Any, _T], key: object, what: str) -> _T:
    if key not in rows:
        raise NotFoundError(f"There is no such {what}.")
    return rows[key]


@lru_cache(maxsize=4)  # Or each page of a long list would go through all of it again.
def _sorted_out(choice: Choice, book: Casebook) -> dict[str, list[Statement]]:
    statements = choice.of_any_kind(book)
    return {
        kind: [each for each in statements if holds(each, book.lines_of(each))]
        for kind, (_, holds) in KINDS.items()
    }


def _words(statement: Statement, book: Casebook) -> str:
    events = (
        f"{at.event.key} {at.event.terms.proposition or ''}" for at in book.lines_of(statement)
    )
    return " ".join([statement.quote or "", *events])
