"""Put the site and its API together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache, partial

from anyio.to_thread import current_default_thread_limiter
from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import HTMLResponse

from brierbook.errors import BrierbookError, NotFoundError, TooLargeError, UsageError
from brierbook.ledger.store import Store
from brierbook.web import logs, problems, rendering, scheduler, watching
from brierbook.web.endpoints import ENDPOINTS
from brierbook.web.guards import Guards
from brierbook.web.mcp import door
from brierbook.web.pages import ROUTES
from brierbook.web.rest import calls, describing
from brierbook.web.settings import Settings
from brierbook.web.site import Site

_THREADS = 20  # Each holds at most two connections to the database.
_CODES = {404: NotFoundError.code, 413: TooLargeError.code}


def create_app(store: Store, settings: Settings) -> FastAPI:
    site = Site(store, settings)

    @asynccontextmanager
    async def running(_: FastAPI) -> AsyncIterator[None]:
        current_default_thread_limiter().total_tokens = _THREADS
        with scheduler.running(site), site.pooling():
            yield
        site.close()

    app = FastAPI(openapi_url=None, lifespan=running)
    app.state.site = site
    app.openapi = cache(partial(describing.document, app))  # type: ignore[method-assign]
    app.router.routes += _api().routes
    for route in ROUTES:
        app.add_route(route.path, route.answer, [route.method], include_in_schema=False)
    for path, probe in watching.PROBES.items():
        app.add_route(path, probe, ["GET"], include_in_schema=False)
    app.add_route(door.PATH, door.Door(app), ["POST"], include_in_schema=False)  # type: ignore[arg-type]
    uploads = {route.path for route in ROUTES if route.uploads}
    uploads |= {endpoint.path for endpoint in ENDPOINTS if endpoint.uploads}
    app.add_middleware(Guards, settings=settings, uploads=uploads, probes=watching.PROBES)
    if site.gauges or settings.log_requests:
        app.add_middleware(watching.Watcher, site=site)
    app.add_exception_handler(HTTPException, _refuse_request)
    app.add_exception_handler(BrierbookError, _refuse)
    app.add_exception_handler(RequestValidationError, _refuse_input)
    return app


@cache
def _api() -> APIRouter:
    """Its schemas take a second to build, and are the same for every site."""
    router = APIRouter()
    for endpoint in ENDPOINTS:
        endpoint.add_to(router)
    return router


def _is_for_programs(request: Request) -> bool:
    return bool(request.scope["path"].startswith(("/api/", door.PATH)))


def _refuse_request(request: Request, error: Exception) -> Response:
    """Answer a wrong address, a wrong method or a body that cannot be read."""
    assert isinstance(error, HTTPException)
    status, is_absent = error.status_code, error.status_code == 404
    logs.note(request, code=(code := _CODES.get(status, UsageError.code)))
    if _is_for_programs(request):
        text = "There is no such route. /docs lists them." if is_absent else error.detail
        return problems.response(problems.plain(status, code, text), error.headers)
    text = "There is no such page." if is_absent else error.detail
    return HTMLResponse(rendering.bare(text), status, error.headers)


def _refuse(request: Request, error: Exception) -> Response:
    """Answer a call that was refused, or a page for which the ledger could not even be read."""
    assert isinstance(error, BrierbookError)
    logs.note(request, code=error.code)
    if _is_for_programs(request) or "text/html" not in request.headers.get("accept", ""):
        return problems.refusal(error)
    page = rendering.bare(str(problems.veiled(error)))
    return HTMLResponse(page, problems.status_of(error), problems.headers_of(error))


def _refuse_input(request: Request, error: Exception) -> Response:
    """A caller who would not be admitted hears that first."""
    assert isinstance(error, RequestValidationError)
    try:
        with calls.calling(request.app.state.site, request, request.scope["endpoint"].needs):
            logs.note(request, code=UsageError.code)
            return problems.response(problems.of_input(error.errors()))
    except BrierbookError as refusal:
        return _refuse(request, refusal)
