"""The official MCP client, against the server over HTTP and over standard input and output."""

import sys
from contextlib import asynccontextmanager

import anyio
import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from brierbook import Ledger
from tests.sites import TERMS, serving


@asynccontextmanager
async def over_http(site, token):
    headers = {"authorization": f"Bearer {token}"}
    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False) as http,
        Client(streamable_http_client(f"{site.url}/mcp", http_client=http)) as client,
    ):
        yield client


def over_stdio(token, *line):
    return Client(
        StdioServerParameters(
            command=sys.executable, args=["-m", "brierbook", *line], env={"BRIERBOOK_TOKEN": token}
        )
    )


WAYS = {
    "http": over_http,
    "stdio to a site": lambda site, token: over_stdio(token, "mcp", "--url", site.url),
    "stdio to a ledger": lambda site, token: over_stdio(
        token, "--ledger", site.ledger.location, "mcp"
    ),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_client_lists_reads_forecasts_and_sees_its_record(sqlite, way):
    async def converse(site, token):
        async with WAYS[way](site, token) as client:

            async def call(tool, **given):
                result = await client.call_tool(tool, given)
                return result.content[0].text if result.is_error else result.structured_content

            assert len((await client.list_tools()).tools) == 5
            [listed] = (await call("list_questions"))["items"]
            assert (await call("get_question", question=listed["slug"]))["criteria"] == "As written"
            assert "less than or equal to 1" in await call(
                "forecast", question="rain", probability=70
            )
            assert "not_found" in await call("get_question", question="..")
            tried = await call("forecast", question="rain", probability=0.1, validate_only=True)
            assert "and not validate_only" in tried
            made = await call("forecast", question="rain", probability=0.7, reasoning="Clouds")
            site.ledger.resolve("rain", "yes")
            return made, await call("my_record")

    with Ledger(sqlite()) as ledger, serving(ledger) as site:
        ledger.ask("Rain?", slug="rain", **TERMS | {"closes": "in 3 days"})
        made, record = anyio.run(converse, site, site.agent("Bot").token)
        [event] = ledger.log(kinds="forecast")
    assert (event.position, event.forecaster, event.probability) == (made["position"], "Bot", 0.7)
    assert (
        record["scorecard"]["brier"]["value"] == record["latest"][0]["brier"] == pytest.approx(0.09)
    )


def test_the_door_asks_for_an_agents_token_and_its_scopes(site, command):
    def status(token):
        headers = {"authorization": f"Bearer {token}"} if token else {}
        return site.visitor.request("POST", "/mcp", json={}, headers=headers).status

    async def forecast(token):
        async with over_http(site, token) as client:
            return await client.call_tool("forecast", {"question": "rain", "probability": 0.7})

    assert [status(t) for t in (None, "brier_made_up", site.token(site.admin).token)] == [
        401,
        401,
        403,
    ]
    assert (
        "missing_scope"
        in anyio.run(forecast, site.agent("Bot", scopes=["read"]).token).content[0].text
    )
    assert "BRIERBOOK_TOKEN" in command("mcp").err
