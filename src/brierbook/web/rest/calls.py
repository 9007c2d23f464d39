"""The two things that an endpoint can be handed: a `Call` to read with, or an `Act` to write."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from starlette.requests import Request

from brierbook.api.member import Member
from brierbook.arena import forecasters, states
from brierbook.arena.access.credentials import Bearer
from brierbook.ledger.groups import Share
from brierbook.model.agents import TokenScope
from brierbook.model.messages import Recorded
from brierbook.web.rest.admission import Needs, admit, require_scope
from brierbook.web.site import Site
from brierbook.web.viewing import Origin, Viewing


class Call(Viewing):
    bearer: Bearer | None = None

    def find(self, slug: str) -> int:
        return states.find_through(self.gate, slug).position


@contextmanager
def calling(site: Site, request: Request, needs: Needs) -> Iterator[Call]:
    with Call(site, request) as call:
        call.person, call.bearer = admit(call.view, call, needs)
        yield call


@dataclass(slots=True)
class Act:
    """All that it does is one transaction, which may yet be undone. So it has no caches."""

    origin: Origin
    share: Share
    member: Member
    bearer: Bearer | None

    @property
    def recorded(self) -> Recorded:
        return Recorded(self.share.writer.size)

    def require(self, scope: TokenScope) -> None:
        """Ask for a scope beyond the endpoint's own."""
        require_scope(self.bearer, scope)

    def require_for_agent(self, scopes: Collection[str]) -> None:
        """An agent reads some of what its operator does, so a token that cannot gives it none."""
        if "read" in scopes:
            self.require("read")

    def require_owning(self, account: int) -> None:
        """An admin manages another's account, or another's agent, only with the admin scope."""
        if account not in forecasters.household(self.share.writer, self.member.person):
            self.require("admin")
