"""MCP over HTTP. It keeps no session, so any of several servers can answer."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from fastapi import FastAPI
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from brierbook.web.access import Access
from brierbook.web.rest.admission import Needs
from brierbook.web.rest.calls import calling

if TYPE_CHECKING:
    from mcp.server import MCPServer

PATH = "/mcp"
_NEEDS = Needs(Access.MEMBER, None, agents_only=True)


class Door:
    def __init__(self, app: FastAPI) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        server = await run_in_threadpool(self._admit, Request(scope))
        from mcp.server.transport_security import TransportSecuritySettings

        # The site's own guard has checked the host, and no page elsewhere can send a token.
        unguarded = TransportSecuritySettings(enable_dns_rebinding_protection=False)
        server.streamable_http_app(
            json_response=True, stateless_http=True, transport_security=unguarded
        )
        async with (manager := server.session_manager).run():
            await manager.handle_request(scope, receive, send)

    def _admit(self, request: Request) -> "MCPServer":
        with calling(self._app.state.site, request, _NEEDS):
            return self._server

    @cached_property
    def _server(self) -> "MCPServer":
        """The SDK takes a second to load, which a site that nobody calls this way is spared."""
        import httpx2

        from brierbook.web.mcp.tools import server_over

        def connect(context: Any) -> httpx2.AsyncClient:
            return httpx2.AsyncClient(
                transport=httpx2.ASGITransport(self._app),
                base_url="http://localhost",
                headers={"authorization": context.headers["authorization"]},
            )

        return server_over(connect)
