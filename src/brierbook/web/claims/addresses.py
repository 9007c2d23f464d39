"""Where each page is: at a path of the site, or in a file of a published copy."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Self
from urllib.parse import urlencode

from brierbook.archive.layout import FIRST_PAGE
from brierbook.web.claims import views
from brierbook.web.replies import Page

PAGES = "pages"
"""The folder of a published copy that holds all but its first page."""
VIEWS: Mapping[str, tuple[str, Callable[..., Page]]] = {
    "overview": ("/claims", views.overview),
    "person": ("/claims/people/{speaker:int}", views.person),
    "statements": ("/claims/statements", views.statements),
    "statement": ("/claims/statements/{statement:int}", views.statement),
    "events": ("/claims/events", views.events),
    "event": ("/claims/events/{event:int}", views.event),
    "area": ("/claims/areas/{area}", views.area),
    "method": ("/claims/method", views.method),
}


class Address(NamedTuple):
    view: str
    key: int | str | None
    query: tuple[tuple[str, Any], ...]

    @classmethod
    def of(cls, view: str, key: int | str | None = None, **query: Any) -> Self:
        """Leave out what is the default, so that a page has one address."""
        given = (pair for pair in query.items() if pair[1] and pair != ("page", 1))
        return cls(view, key, tuple(sorted(given)))

    @property
    def path(self) -> str:
        path = VIEWS[self.view][0].partition("{")[0] + ("" if self.key is None else str(self.key))
        return f"{path}?{urlencode(self.query)}" if self.query else path

    @property
    def stem(self) -> str:
        """Name its files. No part is a user's text: a published copy has no search."""
        parts = (self.view, self.key, *(part for pair in self.query for part in pair))
        return "-".join(str(part) for part in parts if part is not None)

    @property
    def file(self) -> str:
        return FIRST_PAGE if self.view == "overview" else f"{PAGES}/{self.stem}.html"
