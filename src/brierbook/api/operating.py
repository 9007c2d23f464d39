"""The methods of a `Member` that register agents, and give out and take back tokens."""

from collections.abc import Collection

from brierbook.api.session import Session, When
from brierbook.arena import agents, forecasters, founding, roles
from brierbook.arena.access import accounts, credentials, tickets
from brierbook.errors import ForbiddenError, NotFoundError, about
from brierbook.ledger.view import View
from brierbook.ledger.writer import Writer
from brierbook.model.agents import (
    USUAL_SCOPES,
    Agent,
    Credential,
    EnrolledAgent,
    Invitation,
    Issued,
    Makeup,
    Version,
)
from brierbook.model.instants import DAY, moment
from brierbook.model.messages import extended

Who = str | int | None
"""A name or a position. `None` is whoever acts."""


class Operating(Session):
    def add_agent(
        self,
        name: str,
        makeup: Makeup,
        *,
        operator: Who = None,
        house: bool = False,
        scopes: Collection[str] = USUAL_SCOPES,
        expires: When | None = None,
    ) -> EnrolledAgent:
        with self._recording() as writer:
            with about("operator"):
                who = self._who(writer, operator)
            agent = agents.register(writer, accounts.checked(name), who, makeup, house=house)
            credential, token = self._issue(writer, agent, scopes, None, expires)
            found = agents.describe(writer, agent)
            return extended(found, EnrolledAgent, token=token, credential=credential)

    def invite_agent(self, base: str, scopes: Collection[str] = USUAL_SCOPES) -> Invitation:
        """Make a code with which one agent enrols itself, at the site whose address is `base`."""
        with self._store.writing() as writer:
            founding.announce(writer)
            granted = credentials.checked_scopes(scopes, for_agent=True)
            code = tickets.issue(writer, "enrolment", self._who(writer, None), roles=granted)
        line = f"Read {base}/agents.md and follow it to enrol as a forecaster. Your code is {code}"
        until = moment(writer.now + tickets.DAYS["enrolment"] * DAY)
        return Invitation(line=line, code=code, expires_at=until)

    def declare(self, agent: Who, makeup: Makeup) -> Version:
        with self._recording() as writer:
            who = agents.registered(writer, self._who(writer, agent))
            return agents.declare(writer, who.position, makeup)

    def agents(self) -> list[Agent]:
        with self._store.reading() as view:
            return [agents.describe(view, agent) for agent in agents.everyone(view)]

    def add_token(
        self,
        holder: Who,
        scopes: Collection[str] = USUAL_SCOPES,
        *,
        label: str | None = None,
        expires: When | None = None,
    ) -> Issued:
        """Give a token for oneself or one's agent. An admin's, for anyone else, is logged."""
        with self._store.writing() as writer:
            founding.announce(writer)
            writer.recorder = self._actor
            person = forecasters.person(writer, self._who(writer, holder))
            has_account = accounts.look_up(writer, forecaster=person.position)
            if not (person.operator or has_account or person.position == forecasters.OWNER):
                raise NotFoundError("They have no account, and are not a registered agent.")
            if person.principal != self._actor:
                accounts.enter(writer, person.position)
            credential, token = self._issue(writer, person.position, scopes, label, expires)
            return extended(credential, Issued, token=token)

    def tokens(self, holder: int | None = None) -> list[Credential]:
        """Return the tokens that still work, of one's own and one's agents' or of one holder."""
        with self._store.reading() as view:
            ours = forecasters.household(view, self._who(view, None))
            if holder and holder not in ours and not roles.has(view, self._actor, "admin"):
                raise ForbiddenError("Only an admin can see another's tokens.")
            return credentials.held_by(view, [holder] if holder else ours)

    def every_token(self) -> list[Credential]:
        assert self._actor == forecasters.OWNER, "only the command lists them all"
        with self._store.reading() as view:
            return credentials.held_by(view, None)

    def revoke_token(self, id_: str) -> Credential:
        with self._recording() as writer:
            holder = forecasters.person(writer, credentials.find(writer, id_)[1])
            roles.require_being(writer, holder.principal, "its holder, their operator")
            credentials.revoke(writer, id_)
            return credentials.find(writer, id_)[0]

    def _issue(
        self,
        writer: Writer,
        holder: int,
        scopes: Collection[str],
        label: str | None,
        expires: When | None,
    ) -> tuple[Credential, str]:
        until = self._time(writer, expires, "--expires", "future") if expires else None
        return credentials.issue(writer, holder, scopes, label=label, expires_at=until)

    def _who(self, view: View, who: Who) -> int:
        if isinstance(who, str):
            return forecasters.find(view, who)
        return forecasters.person(view, (self._actor or 0) if who is None else who).position
