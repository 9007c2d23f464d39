"""For an operator: probes, metrics, and a record of each request.

These answer under any host name and need no session, so they work while the ledger does not.
"""

import hmac
import time
from collections.abc import Callable
from http import HTTPMethod
from typing import TypeVar

from anyio import move_on_after, to_thread
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from brierbook.errors import BrierbookError, NotFoundError, StorageError, UnauthorizedError
from brierbook.ledger.store import Store
from brierbook.web import gauges, logs
from brierbook.web.mcp import door
from brierbook.web.site import Site

_T = TypeVar("_T")
PATIENCE = 5.0
"""Half of what Prometheus waits by default."""


async def alive(_: Request) -> Response:
    return JSONResponse({"status": "ok"})


async def healthy(request: Request) -> Response:
    await _ask(request, Store.require_readable)
    return await alive(request)


async def ready(request: Request) -> Response:
    await _ask(request, Store.require_ready)
    return await alive(request)


async def metrics(request: Request) -> Response:
    site: Site = request.app.state.site
    if not site.gauges:
        raise NotFoundError("Metrics are off. BRIERBOOK_METRICS_TOKEN turns them on.")
    given, wanted = request.headers.get("authorization", ""), f"Bearer {site.metrics_token}"
    if not hmac.compare_digest(given.encode(), wanted.encode()):
        raise UnauthorizedError("Send BRIERBOOK_METRICS_TOKEN, as Authorization: Bearer TOKEN.")
    try:
        of_ledger = await _ask(request, gauges.of_ledger)
    except BrierbookError:
        of_ledger = None
    return Response(site.gauges.text(of_ledger), media_type="text/plain; version=0.0.4")


async def _ask(request: Request, question: Callable[[Store], _T]) -> _T:
    """Use threads that no page can take, and do not wait for a database that hangs."""
    site: Site = request.app.state.site
    with move_on_after(PATIENCE):
        return await to_thread.run_sync(
            question, site.store, abandon_on_cancel=True, limiter=site.probes
        )
    raise StorageError(f"{site.store.database.name} did not answer in {PATIENCE:g} seconds.")


PROBES = {
    "/livez": alive,
    "/healthz": healthy,
    "/readyz": ready,
    "/metrics": metrics,
}
_FIXED = (*PROBES, door.PATH)


class Watcher:
    """Times each request, up to the start of its reply."""

    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, is_told = time.perf_counter(), False

        async def noting(message: Message) -> None:
            nonlocal is_told
            if message["type"] == "http.response.start":
                is_told = True
                self._note(scope, message["status"], time.perf_counter() - started)
            await send(message)

        try:
            await self._app(scope, receive, noting)
        except Exception:
            if not is_told:
                self._note(scope, 500, time.perf_counter() - started)
            raise

    def _note(self, scope: Scope, status: int, seconds: float) -> None:
        # A caller must not be able to make up labels.
        method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
        route = scope["route"].path if "route" in scope else "other"
        route = scope["path"] if scope["path"] in _FIXED else route
        if self._site.gauges:
            self._site.gauges.observe(method, route, status, seconds)
        if self._site.settings.log_requests and not (route in PROBES and status == 200):
            logs.request(scope, method, route, status, seconds)
