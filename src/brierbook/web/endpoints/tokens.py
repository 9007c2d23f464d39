"""Your account: its tokens, its details and its feeds."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Path

from brierbook.arena import forecasters
from brierbook.arena.access import credentials
from brierbook.errors import ScopeError
from brierbook.model.agents import Credential, Issued
from brierbook.model.instants import instant
from brierbook.model.messages import Listing
from brierbook.model.records import Person
from brierbook.web.access import Access
from brierbook.web.endpoints.agents import Scopes
from brierbook.web.rest.calls import Act, Call
from brierbook.web.rest.declaring import Endpoints
from brierbook.web.rest.inputs import Body, Id, Line, When, examples

api = Endpoints("Your account")


class NewToken(Scopes):
    model_config = examples({"label": "laptop", "scopes": ["read"], "expires": "in 90 days"})
    holder: Id | None = None
    """One of your agents. By default it is you."""
    label: Line | None = None
    expires: When | None = None


class Details(Body):
    model_config = examples({"name": "Careful", "timezone": "Europe/Paris"})
    name: Line
    timezone: Line | None = None


@dataclass(frozen=True, slots=True)
class Feeds:
    news: str
    calendar: str


@api.read("/tokens", Access.MEMBER, scope="manage")
def tokens(call: Call) -> Listing[Credential]:
    """List the tokens that you and your agents can still use."""
    return Listing(call.member.tokens())


@api.write("/tokens", "manage", has_secret=True)
def add(act: Act, body: NewToken) -> Issued:
    """Make a token, which is shown this once.

    One for yourself can have no scope, and no longer life, than the one that makes it.
    """
    me, until = act.member.person, act.bearer.expires_at if act.bearer else None
    holder = forecasters.person(act.share.writer, body.holder or me)
    act.require_owning(holder.position)
    if holder.is_agent:
        act.require_for_agent(body.scopes)
    else:
        for scope in body.scopes:
            act.require(scope)
    made = act.member.add_token(
        holder.position, body.scopes, label=body.label, expires=body.expires
    )
    outlives = until and (not made.expires_at or instant(made.expires_at) > until)
    if outlives and not holder.is_agent:
        raise ScopeError("A token cannot make one that outlives it.")
    return made


@api.write("/tokens/{token}", "manage", method="DELETE")
def revoke(
    act: Act, token: Annotated[str, Path(max_length=100, description="Its id.")]
) -> Credential:
    """Revoke a token, at once."""
    act.require_owning(credentials.find(act.share.writer, token)[1])
    return act.member.revoke_token(token)


@api.write("/me", "manage", method="PUT")
def change(act: Act, body: Details) -> Person:
    """Change your name or your time zone.

    Your password and your email address are changed only on the site.
    """
    act.member.change_account(body.name, timezone=body.timezone)
    return forecasters.person(act.share.writer, act.member.person)


@api.write("/me/feeds", "manage", has_secret=True)
def feeds(act: Act) -> Feeds:
    """Make new addresses for a feed reader and a calendar.

    Your earlier ones stop working.
    """
    act.require("read")
    base, key = act.origin.base, act.member.renew_feed_key()
    return Feeds(f"{base}/feed.atom?key={key}", f"{base}/due.ics?key={key}")
