"""Which entries count: those up to a position and a time, less the imports that were retracted."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    ColumnElement,
    FromClause,
    and_,
    bindparam,
    or_,
    select,
    true,
)

from brierbook.errors import UsageError
from brierbook.ledger.schema import Position, derived, position
from brierbook.ledger.view import View, remembered
from brierbook.model.wording import count
from brierbook.proofs.entries import Entry

retractions = derived(
    "retractions",
    position(),
    Column("witnessed_at", BigInteger),
    Column("target", Position, nullable=False),
)


def provenance() -> list[Column[Any]]:
    """Return the first columns of a table of facts, which `Cut.keeps` looks at."""
    return [position(), Column("witnessed_at", BigInteger), Column("batch", Position)]


def provenance_of(entry: Entry) -> tuple[int, int | None, int | None]:
    return entry.position, entry.witnessed_at, entry.ids.get("import")


@dataclass(frozen=True, slots=True)
class Cut:
    position: int
    as_of: int | None = None
    retracted: tuple[int, ...] = ()

    @classmethod
    def of(cls, view: View, position: int | None = None, as_of: int | None = None) -> "Cut":
        if position is not None and not (type(position) is int and 0 <= position <= view.size):
            has = count(view.size, "entry", "entries")
            raise UsageError(f"There is no position {position!r}. The ledger has {has}.")
        retracted = _retracted(view, position, as_of)
        return cls(view.size if position is None else position, as_of, retracted)

    @classmethod
    def unbound(cls, *, has_time: bool, retracted: tuple[int, ...]) -> "Cut":
        """Stand for any cut like this, in a query that is built once and run with `bindings`."""
        upto: Any = bindparam("upto")
        as_of: Any = bindparam("as_of") if has_time else None
        return cls(upto, as_of, retracted)

    @property
    def bindings(self) -> dict[str, Any]:
        return {"upto": self.position, "as_of": self.as_of}

    def keeps(self, facts: FromClause) -> ColumnElement[bool]:
        """Match the rows that count. A claimed outcome is held back later, by its own time."""
        kept = [facts.c.position <= self.position]
        if self.as_of is not None:
            kept.append(or_(facts.c.witnessed_at.is_(None), facts.c.witnessed_at <= self.as_of))
        if self.as_of is not None and "made_at" in facts.c:
            kept.append(or_(facts.c.made_at.is_(None), facts.c.made_at <= self.as_of))
        return and_(*kept, self.unretracted(facts))

    def unretracted(self, facts: FromClause) -> ColumnElement[bool]:
        if not (self.retracted and "batch" in facts.c):
            return true()
        return or_(facts.c.batch.is_(None), facts.c.batch.not_in(self.retracted))


@remembered
def _retracted(view: View, position: int | None, as_of: int | None) -> tuple[int, ...]:
    cut = Cut(view.size if position is None else position, as_of)
    return tuple(
        view.connection.scalars(select(retractions.c.target).where(cut.keeps(retractions)))
    )
