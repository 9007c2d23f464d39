"""An account lets a forecaster sign in."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import delete, select, update

from brierbook.arena import forecasters, founding, roles
from brierbook.arena.access import credentials, tickets
from brierbook.arena.access.tables import accounts
from brierbook.arena.tables import resets
from brierbook.arena.wording import checked_name
from brierbook.errors import ConflictError, ForbiddenError, NotFoundError, UsageError, about
from brierbook.ledger.view import View
from brierbook.ledger.writer import Kind, Writer
from brierbook.proofs.entries import Draft, Entry

_LONGEST_NAME = 60


@dataclass(frozen=True, slots=True)
class Account:
    forecaster: int
    password: str | None
    subject: str | None
    email: str | None
    timezone: str | None
    suspended: bool

    @property
    def can_sign_in(self) -> bool:
        return bool(self.password or self.subject)


def look_up(view: View, **equal: object) -> Account | None:
    row = view.connection.execute(select(accounts).filter_by(**equal)).first()
    return Account(*row) if row else None


def everyone(view: View) -> list[Account]:
    rows = view.connection.execute(select(accounts).order_by(accounts.c.forecaster))
    return [Account(*row) for row in rows]


def checked(name: str) -> str:
    """Refuse a name that could pass for another, or for something that is not a person."""
    name = checked_name("name", name, _LONGEST_NAME)
    if not name.isprintable() or name[0] in "([@":
        with about("name"):
            raise UsageError("A name cannot begin with ( [ or @, or have invisible characters.")
    return name


def enrol(writer: Writer, name: str, granted: Collection[str] = ()) -> int:
    """Add a person under a name that is free. From then on the ledger is shared."""
    forecasters.require_free(writer, name := checked(name))
    return open_for(writer, writer.add(forecasters.draft(name)), granted)


def open_for(writer: Writer, forecaster: int, granted: Collection[str] = ()) -> int:
    if look_up(writer, forecaster=forecaster):
        raise ConflictError("They have an account already.")
    if forecasters.person(writer, forecaster).is_agent:
        raise ConflictError("That is an agent, and an agent cannot sign in as a person.")
    if forecaster != forecasters.OWNER:
        founding.share(writer)
    if roles.checked(granted):
        roles.grant(writer, forecaster, granted)
    writer.insert(accounts, [(forecaster, None, None, None, None, False)])
    return forecaster


def change(writer: Writer, forecaster: int, **fields: Any) -> None:
    writer.connection.execute(update(accounts).filter_by(forecaster=forecaster).values(fields))


def set_password(writer: Writer, forecaster: int, hashed: str) -> None:
    """Whoever had the old one, or a link to change it, is signed out and loses their tokens."""
    change(writer, forecaster, password=hashed)
    tickets.revoke(writer, forecaster, "session", "password", "feed", "enrolment")
    credentials.revoke_all(writer, [forecaster])


def password_link(writer: Writer, forecaster: int) -> str:
    tickets.revoke(writer, forecaster, "password")
    return tickets.issue(writer, "password", forecaster)


def reset(writer: Writer, forecaster: int) -> str:
    """Give an admin a link to somebody's account."""
    _require_account(writer, forecaster)
    enter(writer, forecaster)
    return password_link(writer, forecaster)


def enter(writer: Writer, forecaster: int) -> None:
    """Log that an admin has taken a way in to somebody's account, since it could be misused."""
    roles.require(writer, "admin")
    if forecaster == forecasters.OWNER != writer.recorder:
        raise ForbiddenError("The way in to the owner's account comes only from the command line.")
    writer.add(Draft("reset", {}, {"forecaster": forecaster}))


def suspend(writer: Writer, forecaster: int, *, suspended: bool) -> None:
    roles.require(writer, "admin")
    if forecaster in (forecasters.OWNER, writer.recorder):
        raise ConflictError("You cannot suspend yourself, or the ledger's owner.")
    _require_account(writer, forecaster)
    change(writer, forecaster, suspended=suspended)


def close(writer: Writer, forecaster: int) -> None:
    tickets.revoke(writer, forecaster, *tickets.DAYS)
    credentials.revoke_all(writer, [forecaster, *forecasters.run_by(writer, forecaster)])
    writer.connection.execute(delete(accounts).filter_by(forecaster=forecaster))


def _require_account(view: View, forecaster: int) -> None:
    if not look_up(view, forecaster=forecaster):
        raise NotFoundError("They have no account. `brierbook user add` opens one.")


def _project(writer: Writer, entries: Sequence[Entry]) -> None:
    writer.insert(resets, [(entry.position,) for entry in entries])


KINDS = (Kind("reset", _project, {"forecaster"}),)
