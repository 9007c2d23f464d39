"""One unchanging state of a ledger, to read from."""

from collections.abc import Callable, Collection, Hashable, Iterator
from functools import lru_cache, wraps
from itertools import islice
from typing import Any, TypeVar, TypeVarTuple

import orjson
from sqlalchemy import (
    BindParameter,
    ColumnElement,
    Connection,
    Dialect,
    Integer,
    Select,
    bindparam,
    or_,
    select,
    true,
)

from brierbook.errors import ClockError, NotFoundError, ProofError, WrongEntryError
from brierbook.ledger import schema, tree
from brierbook.model.instants import SECOND, write_instant
from brierbook.model.wording import count
from brierbook.proofs.checkpoints import Checkpoint, Signer
from brierbook.proofs.entries import VALUE, Entry
from brierbook.proofs.merkle import consistency_spans, inclusion_spans

BATCH = 5_000
SIGNING_KEY = "signing key"
_SKEW = 300 * SECOND
"""How far a clock may be behind the last entry, whose time is then used instead."""
_T = TypeVar("_T")
_Given = TypeVarTuple("_Given")


def remembered(read: Callable[["View", *_Given], _T]) -> Callable[["View", *_Given], _T]:
    """Keep what a function reads from a view, until an entry is added that could change it.

    It must depend on the log alone, and not on the clock, the log's size or any forecast.
    """

    @wraps(read)
    def recall(view: "View", *given: *_Given) -> _T:
        if (known := view.known) is None:
            return read(view, *given)
        if (key := (read, given)) not in known:
            known[key] = read(view, *given)
        return known[key]  # type: ignore[no-any-return]

    return recall


class View:
    def __init__(self, connection: Connection, now: int) -> None:
        self.connection, self._clock = connection, now
        self._head = connection.execute(select(schema.head)).one()
        self.checkpoint = Checkpoint.read(self._head.checkpoint)
        self.size = self.checkpoint.size
        self.now: int = max(now, self._head.recorded_at)
        self.known: dict[Hashable, Any] | None = {}
        """What was `remembered`. It is `None` while the tables are being changed."""
        self.stretches: dict[Hashable, Any] | None = None
        """Where `frames.read_whole` may keep rows for other views. A server gives one."""

    @property
    @remembered
    def signer(self) -> Signer:
        return Signer(self.checkpoint.origin, bytes.fromhex(self.secret(SIGNING_KEY)))

    def require_clock(self) -> None:
        if self.now - self._clock > _SKEW:
            raise ClockError(
                f"The clock says {write_instant(self._clock)}, but the last entry was recorded at "
                f"{write_instant(self.now)}. A new entry would be backdated. Set the clock."
            )

    def entry(self, position: int) -> Entry:
        if not 1 <= position <= self.size:
            has = count(self.size, "entry", "entries")
            raise NotFoundError(f"There is no entry {position:,}. The ledger has {has}.")
        for entry in self.entries([position]):
            return entry
        raise WrongEntryError(position, "it is missing")

    def entries(self, positions: Collection[int]) -> Iterator[Entry]:
        """Give some entries, in order."""
        for batch in batches(iter(sorted(positions))):
            yield from self._entries(
                schema.entries.c.position.in_(batch), schema.texts.c.position.in_(batch)
            )

    def log(self) -> Iterator[Entry]:
        """Give every entry that is stored, in order."""
        for start in range(0, self.size + 1, BATCH):
            span = start, start + BATCH - 1
            yield from self._entries(
                schema.entries.c.position.between(*span), schema.texts.c.position.between(*span)
            )

    def checked_log(self) -> Iterator[Entry]:
        """Give every entry, and stop at one whose parts are not those that it committed to."""
        for position, entry in enumerate(self.log(), 1):
            try:
                entry.check()
            except ProofError as error:
                raise WrongEntryError(position, str(error)) from None
            yield entry

    def latest(self, most: int, kinds: Collection[str] = ()) -> list[int]:
        """Return the positions of the last entries, or of the last ones of some kinds."""
        position, leaf = schema.entries.c.position, schema.entries.c.leaf
        # A leaf is canonical and holds no text of a user's, so this cannot match by chance.
        wanted = [leaf.contains(f'"kind":"{kind}"', autoescape=True) for kind in kinds]
        found = select(position).where(or_(*wanted or [true()]))
        return list(self.connection.scalars(found.order_by(position.desc()).limit(most)))

    def root(self, size: int) -> bytes:
        return tree.hashes(self.connection, [range(size)])[0]

    def began_with(self, checkpoint: Checkpoint) -> bool:
        return checkpoint.size <= self.size and self.root(checkpoint.size) == checkpoint.root

    def inclusion(self, position: int, size: int) -> list[bytes]:
        return tree.hashes(self.connection, inclusion_spans(position - 1, size))

    def consistency(self, old: int, size: int) -> list[bytes]:
        return tree.hashes(self.connection, consistency_spans(old, size))

    def first(self, query: Select[*tuple[Any, ...]], **given: object) -> Any:
        """Run a constant query on the driver itself, in a quarter of the time, for its raw row."""
        compiled = _compiled(query, self.connection.dialect)
        driver: Any = self.connection.connection.driver_connection
        order = compiled.positiontup
        values = given if order is None else [given[name] for name in order]
        return driver.execute(compiled.string, values).fetchone()

    def secret(self, name: str) -> str:
        wanted = select(schema.secrets.c.value).where(schema.secrets.c.name == name)
        return str(self.connection.scalar(wanted))

    def _entries(self, wanted: ColumnElement[bool], theirs: ColumnElement[bool]) -> Iterator[Entry]:
        parts: dict[int, dict[str, Any]] = {}
        for at, field, salt, text in self.connection.execute(select(schema.texts).where(theirs)):
            parts.setdefault(at, {})[field] = {"salt": salt, "text": text}
        rows = select(schema.entries).where(wanted).order_by(schema.entries.c.position)
        for at, leaf, value in self.connection.execute(rows).all():
            own = parts.get(at, {})
            try:
                if value is not None:
                    own[VALUE] = orjson.loads(value)
                yield Entry(orjson.loads(leaf), leaf.encode(), own)
            except orjson.JSONDecodeError:
                raise WrongEntryError(at, "it is not JSON") from None


@lru_cache(maxsize=64)
def _compiled(query: Select[*tuple[Any, ...]], dialect: Dialect) -> Any:
    return query.compile(dialect=dialect)


def many(name: str) -> BindParameter[Any]:
    """Stand for a list of positions. A driver takes far longer over a thousand parameters."""
    return bindparam(name, type_=Integer, expanding=True, literal_execute=True)


def batches(items: Iterator[_T], size: int = BATCH) -> Iterator[list[_T]]:
    while batch := list(islice(items, size)):
        yield batch
