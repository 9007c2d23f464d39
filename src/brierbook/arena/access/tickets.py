"""The secrets in links and cookies. Only their hashes are stored, so each is shown just once."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass
from hashlib import sha256
from typing import Literal, TypeAlias

from sqlalchemy import delete, select

from brierbook.arena.access.tables import accounts, tickets
from brierbook.ledger.view import View
from brierbook.ledger.writer import Writer
from brierbook.model.instants import DAY

Purpose: TypeAlias = Literal["session", "password", "invitation", "join", "feed", "enrolment"]
DAYS: dict[Purpose, int] = {
    "session": 30,
    "password": 3,
    "invitation": 14,
    "join": 90,
    "feed": 3650,
    "enrolment": 7,
}


@dataclass(frozen=True, slots=True)
class Ticket:
    hash: bytes
    purpose: Purpose
    forecaster: int
    """Whose it is or, for an invitation or a join link, who made it."""
    tournament: int | None
    roles: str
    """Those that an invitation gives or, for an agent's enrolment, its scopes."""
    expires_at: int


def issue(
    writer: Writer,
    purpose: Purpose,
    forecaster: int,
    *,
    tournament: int | None = None,
    roles: Collection[str] = (),
) -> str:
    secret = secrets.token_urlsafe(32)
    writer.connection.execute(delete(tickets).where(tickets.c.expires_at < writer.now))
    expires_at = writer.now + DAYS[purpose] * DAY
    writer.insert(
        tickets, [(digest(secret), purpose, forecaster, tournament, " ".join(roles), expires_at)]
    )
    return secret


def look_up(view: View, secret: str, *purposes: Purpose) -> Ticket | None:
    """Find a ticket that is still good. Nothing that a suspended person holds or made is."""
    suspended = select(accounts.c.forecaster).where(accounts.c.suspended)
    found = select(tickets).where(
        tickets.c.hash == digest(secret),
        tickets.c.purpose.in_(purposes),
        tickets.c.expires_at >= view.now,
        tickets.c.forecaster.not_in(suspended),
    )
    row = view.connection.execute(found).first()
    return Ticket(*row) if row else None


def spend(writer: Writer, secret: str) -> None:
    writer.connection.execute(delete(tickets).where(tickets.c.hash == digest(secret)))


def revoke(writer: Writer, forecaster: int, *purposes: Purpose) -> None:
    theirs = (tickets.c.forecaster == forecaster) & tickets.c.purpose.in_(purposes)
    writer.connection.execute(delete(tickets).where(theirs))


def revoke_links(writer: Writer, tournament: int | None) -> None:
    """End the invitations and join links of a tournament, or those of the site itself."""
    links = tickets.c.purpose.in_(["invitation", "join"]) & (tickets.c.tournament == tournament)
    writer.connection.execute(delete(tickets).where(links))


def digest(secret: str) -> bytes:
    return sha256(secret.encode(errors="replace")).digest()
