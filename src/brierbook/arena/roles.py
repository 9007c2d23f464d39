"""What an admin says of a person: their roles, and whether they are a verified expert."""

from collections.abc import Collection, Sequence
from itertools import takewhile
from typing import get_args

from sqlalchemy import Column, select, update

from brierbook.arena.forecasters import OWNER, people, person
from brierbook.arena.wording import checked_name
from brierbook.errors import ConflictError, ForbiddenError
from brierbook.ledger.schema import Position, derived, position
from brierbook.ledger.view import View
from brierbook.ledger.writer import Kind, Writer, insist
from brierbook.model.lookup import check_choice
from brierbook.model.records import Person, Role
from brierbook.proofs.entries import Draft, Entry

ROLES: tuple[Role, ...] = get_args(Role)

appointments = derived("appointments", position(), Column("expert", Position))


def allows(roles: Collection[str], role: Role) -> bool:
    return role in roles or "admin" in roles


def held(view: View, who: int | None) -> list[str]:
    roles = view.connection.scalar(select(people.c.roles).where(people.c.position == who))
    return str(roles or "").split()


def has(view: View, who: int | None, role: Role) -> bool:
    return allows(held(view, who), role)


def require(writer: Writer, role: Role) -> None:
    require_of(writer, writer.recorder, role)


def require_of(view: View, who: int | None, role: Role) -> None:
    if not has(view, who, role):
        raise ForbiddenError(f"That takes the role of {role}. An admin can give it.")


def require_proxy(view: View, who: int | None) -> None:
    if not has(view, who, "admin"):
        raise ForbiddenError("Only an admin can enter somebody else's work.")


def held_since(view: View, who: int, role: Role, start: int) -> bool:
    """Tell whether a person has had a role, without a break, since an entry or since they came."""
    own = _grants(view, who, 0)
    unbroken = list(takewhile(lambda each: role in each.value["roles"], reversed(own)))
    if not unbroken:
        return False
    first = unbroken[-1]
    return first.position < start or first.recorded_at == view.entry(who).recorded_at


def lost_since(view: View, who: int, role: Role, start: int) -> bool:
    return not all(allows(each.value["roles"], role) for each in _grants(view, who, start))


def stands_for(view: View, actor: int | None, who: int | None) -> bool:
    """Tell whether somebody is a certain person, or else an admin."""
    return (actor is not None and actor == who) or has(view, actor, "admin")


def require_being(writer: Writer, who: int | None, what: str) -> None:
    if not stands_for(writer, writer.recorder, who):
        raise ForbiddenError(f"Only {what} or an admin can do that.")


def checked(roles: Collection[str]) -> list[Role]:
    for role in roles:
        check_choice("role", role, ["forecaster", *ROLES])
    return [role for role in ROLES if role in roles]


def grant(writer: Writer, forecaster: int, roles: Collection[str]) -> None:
    """Give a person these roles, and no others."""
    require(writer, "admin")
    if forecaster == OWNER and "admin" not in roles:
        raise ConflictError("The ledger's owner is always an admin.")
    who, wanted = person(writer, forecaster), checked(roles)
    if not _may_hold(who, wanted):
        raise ConflictError("An agent can be an author, and can have no other role.")
    if wanted != list(who.roles):
        writer.add(Draft("grant", {"roles": wanted}, {"forecaster": forecaster}))


def verify_expert(writer: Writer, forecaster: int, *, expert: bool, reason: str) -> None:
    require(writer, "admin")
    if person(writer, forecaster).population != ("human" if expert else "verified_expert"):
        raise ConflictError(
            "Only a human who is not yet an expert can be verified."
            if expert
            else "They are not a verified expert."
        )
    texts = {"reason": checked_name("reason", reason)}
    writer.add(Draft("verification", {"expert": expert}, {"forecaster": forecaster}, texts))


def verifications(view: View, forecaster: int) -> list[int]:
    return list(
        view.connection.scalars(select(appointments.c.position).filter_by(expert=forecaster))
    )


def _grants(view: View, who: int, after: int) -> list[Entry]:
    given = select(appointments.c.position).where(appointments.c.position > after)
    grants = view.entries(view.connection.scalars(given.filter_by(expert=None)).all())
    return [each for each in grants if each.ids["forecaster"] == who]


def _may_hold(who: Person, roles: Collection[str]) -> bool:
    return not who.is_agent or set(roles) <= {"author"}


def _project(writer: Writer, entries: Sequence[Entry]) -> None:
    for entry in entries:
        insist(has(writer, entry.recorded_by, "admin"), entry, "no admin recorded it")
        own = update(people).where(people.c.position == entry.ids["forecaster"])
        if entry.kind == "grant":
            is_fit = _may_hold(person(writer, entry.ids["forecaster"]), entry.value["roles"])
            insist(is_fit, entry, "an agent can only be an author")
            writer.connection.execute(own.values(roles=" ".join(entry.value["roles"])))
        else:
            human = own.where(people.c.kind == "human")
            writer.connection.execute(human.values(expert=entry.value["expert"] is True))
        writer.insert(
            appointments,
            [(entry.position, entry.ids["forecaster"] if entry.kind == "verification" else None)],
        )


KINDS = tuple(Kind(name, _project, {"forecaster"}) for name in ("grant", "verification"))
