"""One request from a browser: its session, its query and its form."""

import hmac
import secrets
from collections.abc import Mapping
from datetime import tzinfo
from typing import TypeVar
from urllib.parse import urlencode

from starlette.requests import Request

from brierbook.arena import forecasters
from brierbook.arena.access import accounts, preferences, tickets
from brierbook.errors import ForbiddenError, UsageError
from brierbook.model.instants import read_zone
from brierbook.model.lookup import check_choice
from brierbook.web import logs
from brierbook.web.access import Access
from brierbook.web.forms import Form
from brierbook.web.site import Site
from brierbook.web.viewing import Viewing

_T = TypeVar("_T", bound=str)


def address(path: str, query: Mapping[str, object]) -> str:
    """Leave out the parts of the query that are empty."""
    given = {name: item for name, item in query.items() if item}
    return f"{path}?{urlencode(given)}" if given else path


class Visit(Viewing):
    def __init__(self, site: Site, request: Request, form: Form) -> None:
        super().__init__(site, request)
        self.form, self.path = form, request.url.path
        self.query = {k: v.replace("\0", "").strip() for k, v in request.query_params.items()}
        self.secret = self.cookie("session") or secrets.token_urlsafe(32)
        """Of the session. A visitor has one too, which is only there to prove their forms."""

    def may(self, access: Access) -> bool:
        return access.admits(self.person, public=self.preferences.public)

    @property
    def csrf(self) -> str:
        return hmac.new(self.secret.encode(errors="replace"), b"form", "sha256").hexdigest()

    def check_form(self) -> None:
        elsewhere = self.request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if elsewhere or not hmac.compare_digest(self.form["csrf"].encode(), self.csrf.encode()):
            raise ForbiddenError(
                "The form was out of date, or came from another site. Send it again from here."
            )

    def choice(self, name: str, choices: Mapping[_T, object], default: _T) -> _T:
        check_choice(name, self.query.get(name) or None, list(choices))
        return next((key for key in choices if key == self.query.get(name)), default)

    def number(self, name: str) -> int | None:
        if not (text := self.query.get(name)):
            return None
        if not (text.isascii() and text.isdecimal() and len(text) < 10):
            raise UsageError(f"The {name} must be a whole number.")
        return int(text)

    def url(self, **changes: object) -> str:
        """Return this page's address with some of its query changed."""
        return address(self.path, self.query | changes)

    def identify(self, *, by_key: bool) -> None:
        view = self.view
        ticket = tickets.look_up(view, self.secret, "session")
        if by_key and "key" in self.query:
            ticket = tickets.look_up(view, self.query["key"], "feed")
        self.person = forecasters.person(view, ticket.forecaster) if ticket else None
        logs.note(self.request, account=ticket and ticket.forecaster)
        self.account = accounts.look_up(view, forecaster=ticket.forecaster) if ticket else None
        self.preferences = preferences.read(view)
        own = self.account.timezone if self.account else None
        zone = self.settings.timezone
        self.zone: tzinfo = read_zone(own or zone)
