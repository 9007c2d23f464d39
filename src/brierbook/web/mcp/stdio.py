"""MCP over standard input and output, for a site elsewhere or for a ledger on this computer."""

from typing import Any

import httpx2

from brierbook.ledger.store import Store
from brierbook.web.mcp.tools import server_over

_SECONDS = 60


def run(site: str | Store, token: str) -> None:
    how: dict[str, Any] = {"base_url": site}
    if isinstance(site, Store):
        from brierbook.web.app import create_app
        from brierbook.web.settings import Settings

        app = create_app(site, Settings())
        how = {"base_url": "http://localhost", "transport": httpx2.ASGITransport(app)}
    headers = {"authorization": f"Bearer {token}"}
    server_over(lambda _: httpx2.AsyncClient(**how, headers=headers, timeout=_SECONDS)).run()
