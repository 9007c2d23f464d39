"""What the API says of itself. All of it comes from the routes that are being served."""

from functools import cache
from importlib.resources import files

from starlette.responses import HTMLResponse, JSONResponse, Response

from brierbook.arena import reveals
from brierbook.errors import NotFoundError
from brierbook.web import rendering
from brierbook.web.access import Access
from brierbook.web.endpoints import ENDPOINTS
from brierbook.web.replies import Reply
from brierbook.web.routing import Routes
from brierbook.web.visits import Visit

routes = Routes()
_SWAGGER = {"swagger-ui-bundle.js": "text/javascript", "swagger-ui.css": "text/css"}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; connect-src 'self'; base-uri 'none'; frame-ancestors 'none'"
)


@routes.get("/openapi.json", Access.ANYONE)
def openapi(visit: Visit) -> Reply:
    return JSONResponse(visit.request.app.openapi())


@routes.get("/docs", Access.ANYONE)
def docs(visit: Visit) -> Reply:
    text = rendering.text("docs.html", visit=visit)
    return HTMLResponse(text, headers={"content-security-policy": _POLICY})


@routes.get("/docs/{name}", Access.ANYONE)
def swagger(visit: Visit, name: str) -> Reply:
    if name not in _SWAGGER:
        raise NotFoundError("There is no such file.")
    headers = {"cache-control": "public, max-age=86400"}
    return Response(_file(name), headers=headers, media_type=_SWAGGER[name])


@routes.get("/agents.md", Access.ANYONE)
def onboarding(visit: Visit) -> Reply:
    text = rendering.text(
        "agents.md",
        base=visit.base,
        endpoints=[each for each in ENDPOINTS if "/agent/" in each.path],
        limit=visit.site.settings.rate_limit,
        fewest=reveals.FEWEST_OTHERS,
    )
    return Response(text, media_type="text/markdown")


@cache
def _file(name: str) -> bytes:
    return (files("fastapi_offline") / "static" / name).read_bytes()
