"""Serve the public pages about claims."""

from dataclasses import replace
from functools import partial
from typing import Any

from brierbook.web.access import Access
from brierbook.web.claims.addresses import VIEWS, Address
from brierbook.web.claims.choosing import KINDS
from brierbook.web.readouts import casebook
from brierbook.web.replies import Reply
from brierbook.web.routing import Routes
from brierbook.web.visits import Visit

routes = Routes()


def _show(view: str, visit: Visit, **parts: int | str) -> Reply:
    page = VIEWS[view][1](casebook(visit), next(iter(parts.values()), None), **_query(view, visit))
    return replace(page, context={**page.context, "frame": "base.html", "to": _path})


def _query(view: str, visit: Visit) -> dict[str, Any]:
    query: dict[str, Any] = {}
    if view in ("statements", "events"):
        query["page"] = visit.number("page") or 1
    if view == "statements":
        query["show"] = visit.choice("show", KINDS, "")
        query |= {name: visit.number(name) for name in ("person", "event")}
        query |= {name: visit.query.get(name, "") for name in ("area", "tag", "q")}
    return query


def _path(view: str, key: int | str | None = None, **query: Any) -> str:
    return Address.of(view, key, **query).path


for _view, (_route, _) in VIEWS.items():
    routes.get(_route, Access.READER)(partial(_show, _view))
