"""Agents and tokens, in words."""

from brierbook.model.agents import Agent, Credential, EnrolledAgent, Invitation, Issued, Version
from brierbook.model.wording import count, listing
from brierbook.reports.grids import Column, Grid, cells, filled
from brierbook.reports.sheets import Sheet

_ONCE = "and cannot be shown again:"


def registered(agent: EnrolledAgent) -> Sheet:
    text = (
        f"Registered {agent.name}, operated by {agent.operator}. {_can(agent.credential)}, {_ONCE}"
    )
    return Sheet(agent, text, footer=agent.token)


def issued(token: Issued) -> Sheet:
    return Sheet(token, f"This is for {token.holder}. {_can(token)}, {_ONCE}", footer=token.token)


def invited(invitation: Invitation) -> Sheet:
    text = f"Send the agent this line. It works once, until {invitation.expires_at:%Y-%m-%d}:"
    return Sheet(invitation, text, footer=invitation.line)


def declared(name: str, version: Version) -> Sheet:
    return Sheet(version, f"Version {version.number} of {name} makes its forecasts now.")


def revoked(token: Credential) -> Sheet:
    return Sheet(token, f"The token {token.id} of {token.holder} no longer works.")


def agents(found: list[Agent]) -> Sheet:
    now = [agent.versions[-1] for agent in found]
    columns = [
        Column("Agent", cells(found, lambda agent: agent.name), "name"),
        Column("Operator", cells(found, lambda agent: agent.operator), "name"),
        Column("Version", cells(now, lambda version: str(version.number))),
        Column("Model", cells(now, lambda version: version.model or ""), "name"),
        Column("Cut-off", cells(now, lambda version: str(version.cutoff or "")), "name"),
    ]
    return Sheet(found, f"{count(len(found), 'agent')}.", [Grid(filled(columns))] if found else [])


def tokens(found: list[Credential]) -> Sheet:
    columns = [
        Column("Id", cells(found, lambda token: token.id), "name"),
        Column("Holder", cells(found, lambda token: token.holder), "name"),
        Column("For", cells(found, lambda token: token.label or ""), "name"),
        Column("Scopes", cells(found, lambda token: ", ".join(token.scopes)), "prose"),
        Column("Expires", cells(found, _expiry), "name"),
    ]
    summary = f"{count(len(found), 'token works', 'tokens work')}."
    return Sheet(found, summary, [Grid(filled(columns))] if found else [])


def _expiry(token: Credential) -> str:
    return f"{token.expires_at:%Y-%m-%d %H:%M %Z}" if token.expires_at else ""


def _can(token: Credential) -> str:
    until = f" until {_expiry(token)}" if token.expires_at else ""
    return f"The token can {listing(token.scopes, most=10)}{until}"
