"""Agents, their versions, and the tokens that programs act with."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal, TypeAlias, get_args

from brierbook.model.records import Population

TokenScope: TypeAlias = Literal[
    "read", "forecast", "comment", "propose", "ask", "review", "claims", "manage", "admin"
]
SCOPES: tuple[TokenScope, ...] = get_args(TokenScope)
AGENT_SCOPES, USUAL_SCOPES = SCOPES[:5], SCOPES[:3]


@dataclass(frozen=True, slots=True, kw_only=True)
class Makeup:
    """What an agent is made of, as its operator declares it."""

    model: str | None = None
    cutoff: date | None = None
    """The last day that the model's training could have seen."""
    tools: Sequence[str] = ()
    notes: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Version(Makeup):
    number: int
    position: int
    since: datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class Agent:
    position: int
    name: str
    population: Population
    operator: str
    versions: Sequence[Version]
    """The last is the present one."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Credential:
    """What is known of a token. The token itself is not kept."""

    id: str
    holder: str
    label: str | None
    scopes: Sequence[TokenScope]
    created_at: datetime
    expires_at: datetime | None
    revoked_at: datetime | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Issued(Credential):
    token: str
    """Shown this once."""


@dataclass(frozen=True, slots=True, kw_only=True)
class EnrolledAgent(Agent):
    token: str
    """Shown this once."""
    credential: Credential


@dataclass(frozen=True, slots=True, kw_only=True)
class Invitation:
    line: str
    """All that an agent needs to be told."""
    code: str
    expires_at: datetime
