"""Who is calling, and whether they may."""

from dataclasses import dataclass

from brierbook.arena import forecasters
from brierbook.arena.access import credentials, preferences, tickets
from brierbook.arena.access.credentials import Bearer
from brierbook.errors import ForbiddenError, ScopeError, UnauthorizedError
from brierbook.ledger.view import View
from brierbook.model.agents import TokenScope
from brierbook.model.records import Person
from brierbook.web import logs
from brierbook.web.access import Access
from brierbook.web.viewing import Origin

_SCHEMES = ("bearer", "token")  # The second is Metaculus's.
NO_TOKEN = "Send a token, in the header Authorization: Bearer TOKEN."


@dataclass(frozen=True, slots=True)
class Needs:
    """What a route asks of its caller."""

    access: Access
    scope: TokenScope | None
    agents_only: bool = False
    by_session: bool = False
    """A browser that is signed in may call it too. It must then change nothing."""
    cost: int = 1


def token_of(origin: Origin) -> str | None:
    if (header := origin.request.headers.get("authorization")) is None:
        return None
    scheme, _, token = header.strip().partition(" ")
    if scheme.lower() not in _SCHEMES:
        raise UnauthorizedError(NO_TOKEN)
    return token.strip()


def identify(view: View, origin: Origin, needs: Needs) -> tuple[Person | None, Bearer | None]:
    if needs.access is not Access.ANYONE and (token := token_of(origin)) is not None:
        bearer = credentials.bearer(view, token)
        return forecasters.person(view, bearer.forecaster), bearer
    session = origin.cookie("session") if needs.by_session else None
    found = tickets.look_up(view, session, "session") if session else None
    return forecasters.person(view, found.forecaster) if found else None, None


def require_scope(bearer: Bearer | None, scope: TokenScope | None) -> None:
    if bearer and scope and scope not in bearer.scopes:
        held = ", ".join(bearer.scopes)
        raise ScopeError(f"This takes a token with the scope {scope}. Yours has {held}.")


def admit(view: View, origin: Origin, needs: Needs) -> tuple[Person | None, Bearer | None]:
    """Count the call against its account or else its address, and refuse what it may not do."""
    person = None
    try:
        person, bearer = identify(view, origin, needs)
    finally:
        logs.note(origin.request, account=person and person.position)
        origin.site.calls.count(person.position if person else origin.address, needs.cost)
    if person is None:
        if not needs.access.admits(None, public=preferences.read(view).public):
            raise UnauthorizedError(NO_TOKEN)
        return None, None
    require_scope(bearer, needs.scope)
    if not needs.access.admits(person, public=False):
        raise ForbiddenError(f"This is for those with the role of {needs.access.value}.")
    if needs.agents_only and not person.is_agent:
        raise ForbiddenError(
            "This is a person's token, and a program's forecasts must not pass for a person's. "
            "Register an agent at /arena, or leave /agent out of the address."
        )
    return person, bearer
