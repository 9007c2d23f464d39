"""One request: who makes it, and the one state of the ledger that it sees."""

import hmac
import secrets
from collections.abc import Mapping
from contextlib import ExitStack
from datetime import tzinfo
from functools import cached_property
from typing import TypeVar
from urllib.parse import urlencode

from starlette.requests import Request

from brierbook.api.member import Member
from brierbook.arena import epochs, forecasters, history
from brierbook.arena.access import accounts, preferences, tokens
from brierbook.arena.cuts import Cut
from brierbook.arena.founding import settings_of
from brierbook.arena.viewers import gate_of
from brierbook.errors import ForbiddenError, NotFoundError, UsageError
from brierbook.gate.gate import Gate
from brierbook.ledger.view import View
from brierbook.model.instants import read_zone
from brierbook.model.lookup import check_choice
from brierbook.model.records import Person, Question
from brierbook.web.access import Access
from brierbook.web.forms import Form
from brierbook.web.site import Site

_T = TypeVar("_T", bound=str)


class Visit:
    def __init__(self, site: Site, request: Request, form: Form, *, by_key: bool) -> None:
        self.site, self.request, self.form = site, request, form
        self.query = {k: v.replace("\0", "").strip() for k, v in request.query_params.items()}
        self.path = request.url.path
        self.address = request.client.host if request.client else ""
        self.base = (site.settings.url or str(request.base_url)).rstrip("/")
        self.secret = self.cookie("session") or secrets.token_urlsafe(32)
        """Of the session. A visitor has one too, which is only there to prove their forms."""
        self._open = ExitStack()
        try:
            self._identify(by_key=by_key)
        except BaseException:
            self.let_go()
            raise

    @cached_property
    def view(self) -> View:
        return self._open.enter_context(self.site.store.reading())

    @cached_property
    def gate(self) -> Gate:
        return gate_of(self.view, self.person.position if self.person else None)

    @cached_property
    def cut(self) -> Cut:
        return Cut.of(self.view)

    @cached_property
    def people(self) -> Mapping[int, Person]:
        return self._directory[0]

    def named(self, name: str) -> Person | None:
        return self._directory[1].get(name)

    def let_go(self) -> None:
        """End the reading, so that the next one sees what has been written."""
        self._open.close()
        for name in ("view", "gate", "cut", "people", "_directory"):
            vars(self).pop(name, None)

    @property
    def me(self) -> int:
        assert self.person, "the route admits visitors"
        return self.person.position

    def may(self, access: Access) -> bool:
        return access.admits(self.person, public=self.preferences.public)

    def stands_for(self, person: int | None) -> bool:
        """Tell whether to offer what only one person, or an admin, can do."""
        return bool(self.person) and (self.me == person or self.may(Access.ADMIN))

    def question(self, position: int) -> Question:
        for question in history.questions(self.gate, self.cut, [position]):
            return question
        raise NotFoundError("There is no such question.")

    def cookie_name(self, name: str) -> str:
        # Browsers share cookies among ports, and the prefix keeps out those of sibling hosts.
        if self.base.startswith("https"):
            return f"__Host-brierbook-{name}"
        return f"brierbook-{self.request.url.port or 80}-{name}"

    def cookie(self, name: str) -> str:
        return self.request.cookies.get(self.cookie_name(name), "")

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
        query = {name: item for name, item in (self.query | changes).items() if item}
        return f"{self.path}?{urlencode(query)}" if query else self.path

    def _identify(self, *, by_key: bool) -> None:
        view = self.view
        token = tokens.look_up(view, self.secret, "session")
        if by_key and "key" in self.query:
            token = tokens.look_up(view, self.query["key"], "feed")
        self.person = forecasters.person(view, token.forecaster) if token else None
        self.account = accounts.look_up(view, forecaster=token.forecaster) if token else None
        self.member = Member(self.site.store, token.forecaster if token else None)
        self.preferences, self.settings = preferences.read(view), settings_of(view)
        own = self.account.timezone if self.account else None
        self.zone: tzinfo = read_zone(own or self.settings.timezone)

    @cached_property
    def _directory(self) -> tuple[Mapping[int, Person], Mapping[str, Person]]:
        def read() -> tuple[Mapping[int, Person], Mapping[str, Person]]:
            people = forecasters.persons(self.view)
            return people, {person.name: person for person in people.values()}

        return self.site.boards.get(("people", epochs.of_people(self.view)), read)
