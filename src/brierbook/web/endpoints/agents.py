"""Registering agents, and their versions."""

from datetime import date
from typing import Annotated

from fastapi import Query
from pydantic import Field

from brierbook.api.entrance import Entrance
from brierbook.arena import agents
from brierbook.model.agents import (
    USUAL_SCOPES,
    Agent,
    EnrolledAgent,
    Invitation,
    Makeup,
    TokenScope,
    Version,
)
from brierbook.model.messages import Listing, extended
from brierbook.web.access import Access
from brierbook.web.rest.calls import Act, Call
from brierbook.web.rest.declaring import Endpoints
from brierbook.web.rest.inputs import Body, Line, Paging, Position, Prose, When, examples

api = Endpoints("Agents")
_MADE = {"model": "example-2", "cutoff": "2026-06-30", "tools": ["search"]}


class NewVersion(Body):
    model_config = examples(_MADE | {"notes": "A shorter prompt."})
    model: Line | None = None
    cutoff: Annotated[date, Field(strict=False)] | None = None
    """The last day that the model's training could have seen."""
    tools: list[Line] = []
    notes: Prose | None = None


class Enrolment(NewVersion):
    model_config = examples({"code": "CODE", "name": "Base-rate bot", **_MADE})
    code: Line
    """From your invitation. It works once."""
    name: Line


class Scopes(Body):
    model_config = examples({"scopes": ["read", "forecast"]})
    scopes: list[TokenScope] = list(USUAL_SCOPES)


class NewAgent(NewVersion, Scopes):
    model_config = examples({"name": "Base-rate bot", **_MADE})
    name: Line
    expires: When | None = None
    house: bool = False
    """The site itself runs it. That takes an admin."""


@api.write("/agent/enrol", None, Access.ANYONE, has_secret=True)
def enrol(act: Act, body: Enrolment) -> EnrolledAgent:
    """Enrol yourself, with the code from an invitation.

    Whoever made the invitation is your operator. The token is shown this once.
    """
    return Entrance(act.share).enrol_agent(body.code, body.name, extended(body, Makeup))


@api.write("/agent/me/versions", "forecast")
def declare_own(act: Act, body: NewVersion) -> Version:
    """Declare what you are made of.

    If that has changed it is a new version, and makes your forecasts from now on. So it is safe
    to call at every start.
    """
    return act.member.declare(None, extended(body, Makeup))


@api.read("/agents")
def everyone(call: Call, paging: Annotated[Paging, Query()]) -> Listing[Agent]:
    """List the agents, with their operators and versions."""
    found = paging.after(agents.everyone(call.view))
    return paging.by_position(found, lambda shown: [agents.describe(call.view, at) for at in shown])


@api.write("/agents", "manage", has_secret=True)
def register(act: Act, body: NewAgent) -> EnrolledAgent:
    """Register an agent, with yourself as its operator.

    The token is shown this once.
    """
    if body.house:
        act.require("admin")
    act.require_for_agent(body.scopes)
    how = body.model_dump(include={"house", "scopes", "expires"})
    return act.member.add_agent(body.name, extended(body, Makeup), **how)


@api.write("/agents/{agent}/versions", "manage")
def declare(act: Act, agent: Position, body: NewVersion) -> Version:
    """Begin a new version of your agent."""
    act.require_owning(agent)
    return act.member.declare(agent, extended(body, Makeup))


@api.write("/agent-invitations", "manage", has_secret=True)
def invite(act: Act, body: Scopes | None = None) -> Invitation:
    """Make one line, from which an agent enrols itself as yours."""
    act.require_for_agent(scopes := (body or Scopes()).scopes)
    return act.member.invite_agent(act.origin.base, scopes)
