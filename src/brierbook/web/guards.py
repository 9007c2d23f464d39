"""What holds for every request, whatever its route: the host, the body's size and the headers."""

import logging
from collections.abc import Collection
from functools import cache, lru_cache
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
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
_BEHIND_TLS = {"strict-transport-security": "max-age=15552000"}
_Header = tuple[bytes, bytes]


class Guards:
    def __init__(
        self, app: ASGIApp, settings: Settings, uploads: Collection[str], probes: Collection[str]
    ) -> None:
        self._app, self._settings, self._uploads, self._probes = app, settings, uploads, probes
        usual = _HEADERS | (_BEHIND_TLS if (settings.url or "").startswith("https") else {})
        self._usual = [(name.encode(), value.encode()) for name, value in usual.items()]
        self._answers_to = lru_cache(100)(self._is_ours)
        self._warn_once = cache(logging.getLogger("brierbook").warning)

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
                message["headers"] = self._completed(message.get("headers", ()))
            await send(message)

        headers = dict(reversed(scope["headers"]))
        if b"x-forwarded-for" in headers:
            self._check_proxy(scope)
        host = headers.get(b"host", b"localhost")
        if scope["path"] not in self._probes and not self._answers_to(host):
            own = self._settings.url or "not set"
            self._warn_once(f"A request named another host. BRIERBOOK_URL, or --url, is {own}.")
            text = "This site does not answer to that name. Start it with that name in --url.\n"
            return await PlainTextResponse(text, 421)(scope, receive, with_headers)
        return await self._app(scope, limited, with_headers)

    def _check_proxy(self, scope: Scope) -> None:
        if (scope.get("client") or ("", 0))[1]:  # An address that was forwarded has no port.
            self._warn_once(
                "X-Forwarded-For came from a proxy that is not trusted, so everyone behind it "
                "shares its limits. If it is yours, give --trusted-proxy."
            )
        elif scope["scheme"] == "https" and (self._settings.url or "").startswith("http:"):
            self._warn_once(
                "The site is behind TLS, but its URL says http, so cookies are not Secure."
            )

    def _completed(self, headers: Collection[_Header]) -> list[_Header]:
        own = {name for name, _ in headers}
        return [*headers, *(header for header in self._usual if header[0] not in own)]

    def _is_ours(self, host: bytes) -> bool:
        try:
            parts = urlsplit(f"//{host.decode('ascii')}")
            is_bare = parts.netloc == host.decode() and parts.username is None and parts.port != 0
            return is_bare and self._settings.answers_to(parts.hostname)
        except ValueError:
            return False
