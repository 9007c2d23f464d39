"""Running the site: its settings and its members."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Query

from brierbook.arena import forecasters, roles
from brierbook.arena.access import accounts, preferences
from brierbook.arena.access.preferences import Joining, Preferences
from brierbook.model.messages import Link, Listing, Recorded, extended
from brierbook.model.records import Person, Role
from brierbook.web.access import Access
from brierbook.web.rest.calls import Act, Call
from brierbook.web.rest.declaring import Endpoints
from brierbook.web.rest.inputs import Body, Line, Paging, Position, examples

api = Endpoints("Admin")
_AT = "/admin/people/{person}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Account(Person):
    suspended: bool


class Choices(Body):
    model_config = examples({"name": "Team forecasts", "public": True})
    name: Line = "Brierbook"
    notice: Line = ""
    public: bool = False
    joining: Joining = "link"
    stamping: bool = False
    trials: bool = False
    panel: bool = False


class Roles(Body):
    model_config = examples({"roles": ["author"]})
    roles: list[Role]


class Expertise(Body):
    model_config = examples({"expert": True, "reason": "Ten years as a meteorologist."})
    expert: bool
    reason: Line


class Suspension(Body):
    model_config = examples({"suspended": True})
    suspended: bool


@api.read("/admin/site", Access.ADMIN, scope="admin")
def site(call: Call) -> Preferences:
    """Read the site's settings."""
    return preferences.read(call.view)


@api.write("/admin/site", "admin", Access.ADMIN, method="PUT")
def save_site(act: Act, body: Choices) -> Preferences:
    """Replace the site's settings."""
    with act.member.writing() as (writer, _):
        preferences.save(writer, extended(body, Preferences))
        return preferences.read(writer)


@api.read("/admin/people", Access.ADMIN, scope="admin")
def members(call: Call, paging: Annotated[Paging, Query()]) -> Listing[Account]:
    """List the accounts."""
    found = accounts.everyone(call.view)
    return paging.of(
        [extended(call.people[a.forecaster], Account, suspended=a.suspended) for a in found]
    )


@api.write("/admin/invitations", "admin", Access.ADMIN, has_secret=True)
def invite(act: Act, body: Roles) -> Link:
    """Make a link that opens one account, with some roles."""
    return Link(f"{act.origin.base}/join/{act.member.invite(body.roles)}")


@api.write("/admin/join-links", "admin", Access.ADMIN, has_secret=True)
def join_link(act: Act) -> Link:
    """Make a link that opens any number of accounts."""
    return Link(f"{act.origin.base}/join/{act.member.open_joining()}")


@api.write("/admin/join-links", "admin", Access.ADMIN, method="DELETE")
def revoke_links(act: Act) -> Recorded:
    """End the site's invitations and join links."""
    act.member.revoke_links()
    return act.recorded


@api.write(f"{_AT}/roles", "admin", Access.ADMIN, method="PUT")
def grant(act: Act, person: Position, body: Roles) -> Person:
    """Give somebody these roles, and no others."""
    with act.member.writing() as (writer, _):
        roles.grant(writer, person, body.roles)
        return forecasters.person(writer, person)


@api.write(f"{_AT}/expert", "admin", Access.ADMIN, method="PUT")
def verify_expert(act: Act, person: Position, body: Expertise) -> Person:
    """Vouch for somebody as an expert, or stop."""
    with act.member.writing() as (writer, _):
        roles.verify_expert(writer, person, expert=body.expert, reason=body.reason)
        return forecasters.person(writer, person)


@api.write(f"{_AT}/suspension", "admin", Access.ADMIN, method="PUT")
def suspend(act: Act, person: Position, body: Suspension) -> Account:
    """Suspend somebody with all their agents, or lift that."""
    with act.member.writing() as (writer, _):
        accounts.suspend(writer, person, suspended=body.suspended)
        return extended(forecasters.person(writer, person), Account, suspended=body.suspended)


@api.write(f"{_AT}/password-link", "admin", Access.ADMIN, has_secret=True)
def password_link(act: Act, person: Position) -> Link:
    """Make a link that sets somebody's password.

    That is logged.
    """
    with act.member.writing() as (writer, _):
        return Link(f"{act.origin.base}/password/{accounts.reset(writer, person)}")
