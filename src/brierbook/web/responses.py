"""Turn a reply into a response: a page as HTML, JSON, CSV or one of its charts."""

from dataclasses import is_dataclass
from hashlib import sha256
from typing import Any
from urllib.parse import quote, unquote

from starlette.responses import HTMLResponse, RedirectResponse, Response

from brierbook.arena.access import tickets
from brierbook.errors import BrierbookError, NotFoundError
from brierbook.reports import documents
from brierbook.reports.grids import Grid
from brierbook.web import problems, rendering
from brierbook.web.forms import in_plain_words
from brierbook.web.guards import SELF_CONTAINED
from brierbook.web.replies import Page, Redirect, Reply, attachment
from brierbook.web.visits import Visit

_TITLES = {403: "You cannot do that", 404: "Not found", 429: "Slow down", 503: "Try again soon"}
_LIVES = {"session": tickets.DAYS["session"] * 86_400, "said": 60, "signing-in": 600}
_FORMATS = dict.fromkeys(["html", "json", "csv", "svg"])


def respond(visit: Visit, reply: Reply, error: BrierbookError | None = None) -> Response:
    if isinstance(reply, Response):
        return reply
    if isinstance(reply, Redirect):
        response: Response = RedirectResponse(reply.location, 303)
        said = {"said": quote(reply.message[:300])} if reply.message else {}
        for name, value in {**reply.cookies, **said}.items():
            _set_cookie(visit, response, name, value)
        return response
    form = "html" if error else visit.choice("format", _FORMATS, "html")
    if form == "html":
        return _html(visit, reply, error)
    return {"json": _json, "csv": _csv, "svg": _svg}[form](visit, reply)


def refuse(visit: Visit, error: BrierbookError) -> Response:
    if visit.query.get("format") in ("json", "csv", "svg"):
        return problems.refusal(error)
    title = _TITLES.get(problems.status_of(error), "That did not work")
    lines = in_plain_words(problems.veiled(error))
    return _html(visit, Page("error.html", title, {"lines": lines}), error)


def _html(visit: Visit, page: Page, error: BrierbookError | None) -> Response:
    said = unquote(visit.cookie("said"))
    response = HTMLResponse(
        rendering.page(visit, page, said),
        problems.status_of(error) if error else 200,
        {**page.headers, **problems.headers_of(error)},
    )
    if said:
        _set_cookie(visit, response, "said", "")
    if not visit.cookie("session"):
        _set_cookie(visit, response, "session", visit.secret)
    return response


def _json(visit: Visit, page: Page) -> Response:
    names = [visit.query["table"]] if "table" in visit.query else list(_tables(page))
    tables = {name: {"items": _records(page, name)} for name in names}
    document = tables[names[0]] if "table" in visit.query else {**page.facts, **tables}
    text = documents.as_json(documents.plain(document), indented=False)
    return Response(text, media_type="application/json")


def _csv(visit: Visit, page: Page) -> Response:
    name = visit.query.get("table") or next(iter(_tables(page)), "")
    text = documents.records_as_csv(_records(page, name))
    return Response(text, headers=attachment(f"{name}.csv"), media_type="text/csv")


def _svg(visit: Visit, page: Page) -> Response:
    if (figure := page.figures.get(visit.query.get("chart", ""))) is None:
        raise NotFoundError("This page has no such chart.")
    drawing = rendering.standalone(figure.narrow if "narrow" in visit.query else figure.drawing)
    tag = f'"{sha256(drawing.encode()).hexdigest()[:32]}"'
    headers = {"etag": tag, "content-security-policy": SELF_CONTAINED}
    if visit.request.headers.get("if-none-match") == tag:
        return Response(status_code=304, headers=headers)
    return Response(drawing, headers=headers, media_type="image/svg+xml")


def _tables(page: Page) -> dict[str, Any]:
    drawn = {name: figure.data for name, figure in page.figures.items() if figure.data}
    return {**page.tables, **{name: drawn[name] for name in drawn if name not in page.tables}}


def _records(page: Page, name: str) -> list[dict[str, Any]]:
    if (table := _tables(page).get(name)) is None:
        raise NotFoundError("This page has no such table.")
    items = table.records() if isinstance(table, Grid) else table() if callable(table) else table
    return [documents.as_dict(i) if is_dataclass(i) else documents.plain(i) for i in items]


def _set_cookie(visit: Visit, response: Response, name: str, value: str) -> None:
    response.set_cookie(
        visit.cookie_name(name),
        value,
        max_age=_LIVES[name] if value else 0,
        httponly=True,
        samesite="lax",
        secure=visit.base.startswith("https"),
    )
