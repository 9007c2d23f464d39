"""What holds for every request, whatever its route: the host, the body's size and the headers."""

from collections.abc import Collection

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from brierbook.web.settings import Settings

LARGEST_FORM, LARGEST_UPLOAD = 1 << 20, 20 << 20
SELF_CONTAINED = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"
"""For a chart or a report, which carries its own style and can do nothing else."""
_HEADERS = {
    "content-security-policy": "default-src 'none'; style-src 'self'; script-src 'self'; "
    "img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
    "cache-control": "private, no-cache",
}


class Guards:
    def __init__(self, app: ASGIApp, settings: Settings, uploads: Collection[str]) -> None:
        self._app, self._settings, self._uploads = app, settings, uploads

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        most, size = LARGEST_UPLOAD if scope["path"] in self._uploads else LARGEST_FORM, 0

        async def limited() -> Message:
            nonlocal size
            message = await receive()
            if (size := size + len(message.get("body", b""))) > most:
                raise HTTPException(413, f"That is more than the limit of {most >> 20} MB.")
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                if (self._settings.url or "").startswith("https"):
                    headers["strict-transport-security"] = "max-age=15552000"
            await send(message)

        if scope["path"] != "/healthz" and not self._is_ours(Request(scope)):
            text = "This site does not answer to that name. Start it with --url.\n"
            return await PlainTextResponse(text, 421)(scope, receive, with_headers)
        return await self._app(scope, limited, with_headers)

    def _is_ours(self, request: Request) -> bool:
        try:
            return self._settings.answers_to(request.url.hostname) and request.url.port != 0
        except ValueError:
            return False
