"""What a request for a page and a call of the API share: one person's view of one state."""

from collections.abc import Mapping
from contextlib import ExitStack
from functools import cached_property
from typing import Any, Self

from starlette.requests import Request

from brierbook.api.member import Member
from brierbook.arena import epochs, forecasters, showing
from brierbook.arena.cuts import Cut
from brierbook.arena.founding import Settings, settings_of
from brierbook.arena.viewers import gate_of
from brierbook.errors import NotFoundError
from brierbook.gate.gate import Gate
from brierbook.ledger.view import View
from brierbook.model.records import Person, Question
from brierbook.web.site import Site


class Origin:
    """Where a request comes from, and the address at which it found the site."""

    def __init__(self, site: Site, request: Request) -> None:
        self.site, self.request = site, request

    @property
    def address(self) -> str:
        return self.request.client.host if self.request.client else ""

    @cached_property
    def base(self) -> str:
        return (self.site.settings.url or str(self.request.base_url)).rstrip("/")

    def cookie_name(self, name: str) -> str:
        # Browsers share cookies among ports, and the prefix keeps out those of sibling hosts.
        if self.base.startswith("https"):
            return f"__Host-brierbook-{name}"
        return f"brierbook-{self.request.url.port or 80}-{name}"

    def cookie(self, name: str) -> str:
        return self.request.cookies.get(self.cookie_name(name), "")


class Viewing(Origin):
    person: Person | None = None

    def __init__(self, site: Site, request: Request) -> None:
        super().__init__(site, request)
        self._open = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: Any) -> None:
        """The reading must see a driver's error, to say what it means."""
        try:
            self._open.__exit__(*failure)
        finally:
            self.let_go()

    @cached_property
    def view(self) -> View:
        view = self._open.enter_context(self.site.store.reading())
        view.stretches = self.site.stretches
        return view

    @cached_property
    def settings(self) -> Settings:
        return settings_of(self.view)

    @cached_property
    def gate(self) -> Gate:
        return gate_of(self.view, self.person.position if self.person else None)

    @cached_property
    def cut(self) -> Cut:
        return Cut.of(self.view)

    @cached_property
    def people(self) -> Mapping[int, Person]:
        return self._directory[0]

    @property
    def member(self) -> Member:
        return Member(self.site.store, self.person.position if self.person else None)

    @property
    def me(self) -> int:
        assert self.person, "the route admits visitors"
        return self.person.position

    def named(self, name: str) -> Person | None:
        return self._directory[1].get(name)

    def stands_for(self, person: int | None) -> bool:
        """Tell whether to offer what only one person, or an admin, can do."""
        return self.person is not None and (self.me == person or "admin" in self.person.roles)

    def question(self, position: int) -> Question:
        for question in showing.questions(self.gate, self.cut, [position]):
            return question
        raise NotFoundError("There is no such question.")

    def let_go(self) -> None:
        """End the reading, so that the next one sees what has been written."""
        self._open.close()
        for name in ("view", "gate", "cut", "people", "_directory"):
            vars(self).pop(name, None)

    @cached_property
    def _directory(self) -> tuple[Mapping[int, Person], Mapping[str, Person]]:
        def read() -> tuple[Mapping[int, Person], Mapping[str, Person]]:
            people = forecasters.persons(self.view)
            return people, {person.name: person for person in people.values()}

        return self.site.boards.get(("people", epochs.of_people(self.view)), read)
