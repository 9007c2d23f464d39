"""What each person is let see."""

from collections.abc import Collection
from dataclasses import replace

from sqlalchemy import select

from brierbook.arena import roles
from brierbook.arena.catalogue import gate_for
from brierbook.arena.claims import blinds
from brierbook.arena.forecasters import OWNER, run_by
from brierbook.arena.founding import settings_of
from brierbook.arena.tables import questions
from brierbook.arena.tournaments import listings, of_member, organised_by
from brierbook.gate.gate import PUBLIC, Gate, Viewer
from brierbook.ledger.schema import private_entries
from brierbook.ledger.view import View, remembered


def gate_of(view: View, person: int | None) -> Gate:
    return gate_for(view, PUBLIC if person is None else _viewer(view, person))


@remembered
def _viewer(view: View, person: int) -> Viewer:
    """No role shows a hidden forecast. Only the owner of a personal ledger sees them."""
    viewer = Viewer(person, blind_to=blinds.blind_to(view, person))
    if person == OWNER or roles.has(view, person, "admin"):
        return replace(viewer, sees_private=True, sees_hidden=not settings_of(view).shared)
    theirs = of_member(view, person) | organised_by(view, person)
    writers = frozenset([person, *run_by(view, person)])
    return replace(viewer, admitted=_private_among(view, theirs, person), writers=writers)


def audience_of(view: View, tournament: int) -> Gate:
    """Return a gate that shows what every member of a tournament may see."""
    return gate_for(view, Viewer(admitted=_private_among(view, [tournament], None)))


def _private_among(view: View, theirs: Collection[int], author: int | None) -> frozenset[int]:
    """Return some tournaments, every private question that was in one, and an author's own."""
    private = private_entries.c.position
    in_theirs = select(listings.c.question).where(listings.c.tournament.in_(theirs))
    own = (
        select(questions.c.position)
        .where(questions.c.position == private, questions.c.author == (author or 0))
        .exists()
    )
    found = select(private).where(private.in_(theirs) | private.in_(in_theirs) | own)
    return frozenset(view.connection.scalars(found))
