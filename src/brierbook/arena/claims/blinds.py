"""What the gate keeps from coders and resolvers, so that neither's work can bend to the other's."""

from collections.abc import Iterable, Sequence

from sqlalchemy import select

from brierbook.arena import forecasters, roles
from brierbook.arena.claims import tables
from brierbook.arena.claims.tables import facts, waiting
from brierbook.arena.cuts import Cut
from brierbook.errors import ForbiddenError
from brierbook.gate.gate import Gate, Policy
from brierbook.ledger.view import View

WORDS = frozenset({"statement", "annotation", "coverage", "price", *tables.CODINGS})
OUTCOMES = frozenset({"finding", "recheck"})


def _unfinished(view: View) -> Iterable[int]:
    return view.connection.scalars(select(waiting.c.position).filter_by(coders=2))


POLICY = Policy({"coding"}, _unfinished)
"""A first coding is hidden from everyone else until the second is in."""


def blind_to(view: View, account: int) -> frozenset[str]:
    """An admin is blinded only by holding the role itself, and an agent with its operator."""
    found = forecasters.persons(view, [account])  # An empty ledger lacks even its owner.
    person = found[account].principal if found else account
    held = roles.held(view, person)
    if "resolver" in held:
        return WORDS
    return OUTCOMES if "coder" in held and waiting_for(view, person) else frozenset()


def waiting_for(view: View, person: int | None) -> Sequence[int]:
    """Return, in order, the statements that lack a coding from a person or, for `None`, a model."""
    own = select(facts.c.subject).where(facts.c.kind == "coding", facts.c.worker == person)
    found = select(facts.c.position).join(waiting, waiting.c.position == facts.c.position)
    found = found.where(Cut.of(view).keeps(facts), facts.c.position.not_in(own))
    return view.connection.scalars(found.order_by(facts.c.position)).all()


def require_words(gate: Gate) -> None:
    if "statement" in gate.viewer.blind_to:
        raise ForbiddenError(
            "You are a resolver, so what people said and how sure they were is kept from you."
        )


def require_sighted(gate: Gate) -> None:
    """Refuse what shows claims together with their outcomes, as scores and exports do."""
    require_words(gate)
    if gate.viewer.blind_to:
        raise ForbiddenError("Statements wait for you to code them, so outcomes are kept from you.")
