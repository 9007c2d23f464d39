"""Put the site together."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from anyio.to_thread import current_default_thread_limiter
from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException
from starlette.responses import HTMLResponse

from brierbook.errors import BrierbookError
from brierbook.ledger.store import Store
from brierbook.web import rendering, responses, scheduler
from brierbook.web.guards import Guards
from brierbook.web.pages import ROUTES
from brierbook.web.settings import Settings
from brierbook.web.site import Site

_THREADS = 20  # Each holds at most two connections to the database.
_log = logging.getLogger("brierbook")


def create_app(store: Store, settings: Settings) -> FastAPI:
    site = Site(store, settings)

    @asynccontextmanager
    async def running(_: FastAPI) -> AsyncIterator[None]:
        current_default_thread_limiter().total_tokens = _THREADS
        with scheduler.running(site):
            yield
        site.download.close()

    app = FastAPI(openapi_url=None, lifespan=running)
    app.state.site = site
    for route in ROUTES:
        app.add_route(route.path, route.answer, [route.method], include_in_schema=False)
    app.add_middleware(Guards, settings=settings, uploads={r.path for r in ROUTES if r.uploads})
    app.add_exception_handler(HTTPException, _refuse)
    app.add_exception_handler(BrierbookError, _refuse)
    return app


def _refuse(request: Request, error: Exception) -> Response:
    """Answer where no visit could be made: for a wrong address, a bad body or a lost database."""
    if isinstance(error, BrierbookError):
        _log.error("%s", error)
        if "text/html" not in request.headers.get("accept", ""):
            return responses.problem(error)
        text = "The ledger cannot be reached just now. Try again soon."
        return HTMLResponse(rendering.bare(text), responses.status_of(error))
    assert isinstance(error, HTTPException)
    text = "There is no such page." if error.status_code == 404 else error.detail
    return HTMLResponse(rendering.bare(text), error.status_code, error.headers)
