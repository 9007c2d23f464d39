"""The tokens of agents, and people's own. Only their hashes are stored."""

import secrets
from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, bindparam, exists, func, or_, select, update

from brierbook.arena import forecasters
from brierbook.arena.access.tables import accounts, credentials
from brierbook.arena.access.tickets import digest
from brierbook.arena.forecasters import people
from brierbook.arena.wording import checked_name
from brierbook.errors import ConflictError, NotFoundError, UnauthorizedError, UsageError, about
from brierbook.ledger.view import View
from brierbook.ledger.writer import Writer
from brierbook.model.agents import AGENT_SCOPES, SCOPES, Credential, TokenScope
from brierbook.model.instants import moment, moment_or_none, write_instant
from brierbook.model.lookup import check_choice
from brierbook.model.wording import quote

PREFIX = "brier_"
"""By this a scanner can tell a token that has leaked."""
_MOST_AT_ONCE = 20

_own = credentials.c
_SUSPENDED = exists().where(
    accounts.c.suspended,
    people.c.position == _own.forecaster,
    accounts.c.forecaster == func.coalesce(people.c.operator, people.c.position),
)
_BEARER = select(
    _own.id, _own.forecaster, _own.scopes, _own.expires_at, _own.revoked_at, _SUSPENDED
).where(_own.hash == bindparam("hash"))


class Bearer(NamedTuple):
    """A token that is good now."""

    id: str
    forecaster: int
    scopes: Collection[str]
    expires_at: int | None


def issue(
    writer: Writer,
    forecaster: int,
    scopes: Collection[str],
    *,
    label: str | None = None,
    expires_at: int | None = None,
) -> tuple[Credential, str]:
    granted = checked_scopes(scopes, for_agent=forecasters.person(writer, forecaster).is_agent)
    if expires_at is not None and expires_at <= writer.now:
        with about("expires"):
            raise UsageError("A token must expire in the future.")
    if len(held_by(writer, [forecaster])) >= _MOST_AT_ONCE:
        raise ConflictError(f"An account can hold {_MOST_AT_ONCE} tokens. Revoke one.")
    secret, id_ = PREFIX + secrets.token_urlsafe(32), secrets.token_hex(6)
    label = checked_name("label", label.replace("\0", ""), 80) if label else None
    row = digest(secret), id_, forecaster, label, " ".join(granted), writer.now, expires_at, None
    writer.insert(credentials, [row])
    return find(writer, id_)[0], secret


def checked_scopes(scopes: Collection[str], *, for_agent: bool) -> list[TokenScope]:
    offered = AGENT_SCOPES if for_agent else SCOPES
    with about("scopes"):
        for scope in scopes:
            check_choice("An agent's scope" if for_agent else "A scope", scope, offered)
        if not scopes:
            raise UsageError("A token needs at least one scope.")
    return [scope for scope in offered if scope in scopes]


def bearer(view: View, secret: str) -> Bearer:
    """Find whose a token is. This is never cached, so a revocation holds at once everywhere."""
    if (row := view.first(_BEARER, hash=digest(secret))) is None:
        raise UnauthorizedError("This site knows no such token.")
    id_, forecaster, scopes, expires_at, revoked_at, suspended = row
    if revoked_at is not None:
        raise UnauthorizedError(f"The token was revoked at {write_instant(revoked_at)}.")
    if expires_at is not None and expires_at < view.now:
        raise UnauthorizedError(f"The token expired at {write_instant(expires_at)}.")
    if suspended:
        raise UnauthorizedError("The account behind this token is suspended. Ask an admin.")
    return Bearer(id_, forecaster, scopes.split(), expires_at)


def held_by(view: View, holders: Collection[int] | None) -> list[Credential]:
    """Return the tokens that some forecasters, or all, can still use."""
    good = [_own.revoked_at.is_(None), or_(_own.expires_at.is_(None), _own.expires_at >= view.now)]
    whose = [] if holders is None else [_own.forecaster.in_(holders)]
    return [credential for credential, _ in _select(view, *good, *whose)]


def find(view: View, id_: str) -> tuple[Credential, int]:
    """Return a credential and its holder."""
    if not (id_.isascii() and id_.isalnum() and (found := _select(view, _own.id == id_))):
        shown = "like that" if id_.startswith(PREFIX) else quote(id_)
        raise NotFoundError(f"There is no token with an id {shown}. An id has 12 characters.")
    return found[0]


def revoke(writer: Writer, id_: str) -> None:
    _revoke(writer, _own.id == id_)


def revoke_all(writer: Writer, holders: Collection[int]) -> None:
    _revoke(writer, _own.forecaster.in_(holders))


def _revoke(writer: Writer, which: ColumnElement[bool]) -> None:
    standing = update(credentials).where(which, _own.revoked_at.is_(None))
    writer.connection.execute(standing.values(revoked_at=writer.now))


def _select(view: View, *where: ColumnElement[bool]) -> list[tuple[Credential, int]]:
    wanted = select(credentials).where(*where).order_by(_own.created_at, _own.id)
    rows: Any = view.connection.execute(wanted).all()
    names = forecasters.names_of(view, {row.forecaster for row in rows})
    return [
        (
            Credential(
                id=row.id,
                holder=names[row.forecaster],
                label=row.label,
                scopes=row.scopes.split(),
                created_at=moment(row.created_at),
                expires_at=moment_or_none(row.expires_at),
                revoked_at=moment_or_none(row.revoked_at),
            ),
            row.forecaster,
        )
        for row in rows
    ]
