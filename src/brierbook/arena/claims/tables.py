"""Where the entries of public claims are. What they say is read from the log, through the gate."""

from collections.abc import Sequence

from sqlalchemy import Column, Integer, Text, select

from brierbook.arena.cuts import Cut, provenance
from brierbook.ledger.schema import Position, derived, position
from brierbook.ledger.view import View
from brierbook.proofs.entries import Entry

CODINGS = ("coding", "second_coding", "recoding")

# The subject is the speaker, event or statement that an entry is about, which may be itself.
facts = derived(
    "claim_facts",
    *provenance(),
    Column("kind", Text, nullable=False, index=True),
    Column("subject", Position, nullable=False, index=True),
    Column("worker", Position),
)

# The events that each coding names.
links = derived(
    "claim_links",
    position(),
    Column("event", Position, primary_key=True, autoincrement=False, index=True),
)

# The statements that still lack a coding. A row goes when its last coder has finished.
waiting = derived("claim_queue", position(), Column("coders", Integer, nullable=False))


def positions(view: View, cut: Cut, *kinds: str, about: int | None = None) -> Sequence[int]:
    """Return, in order, the entries of some kinds that count."""
    found = select(facts.c.position).where(facts.c.kind.in_(kinds), cut.keeps(facts))
    found = found if about is None else found.where(facts.c.subject == about)
    return view.connection.scalars(found.order_by(facts.c.position)).all()


def is_a(view: View, at: object, kind: str) -> bool:
    """Tell whether something is the position of a speaker, an event or a statement."""
    if type(at) is not int or not 0 < at <= view.size:
        return False
    own = select(facts.c.subject).where(facts.c.position == at, facts.c.kind == kind)
    return bool(view.connection.scalar(own) == at)


def later_versions(view: View, entry: Entry) -> Sequence[int]:
    found = positions(view, Cut(view.size), entry.kind, about=entry.position)
    return [at for at in found if at > entry.position]


def any_kept(view: View, *, after: int = 0) -> bool:
    found = select(facts.c.position).where(facts.c.position > after)
    return view.connection.scalar(found.limit(1)) is not None


def coded_since(view: View, batch: int) -> bool:
    """Tell whether a coder has worked on a statement that an import brought."""
    brought = facts.alias()
    own = select(brought.c.position).where(brought.c.batch == batch, brought.c.kind == "statement")
    found = select(facts.c.position).where(facts.c.kind == "coding", facts.c.batch.is_(None))
    return view.connection.scalar(found.where(facts.c.subject.in_(own)).limit(1)) is not None


def has_findings(view: View, batch: int) -> bool:
    found = select(facts.c.position).where(facts.c.kind == "finding", facts.c.batch == batch)
    return view.connection.scalar(found.limit(1)) is not None
