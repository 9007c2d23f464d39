"""Authenticated, durable forecasts from 32 clients on loopback.

They are set against an empty route on the same server, and against a server that commits each
forecast by itself, to a ledger of its own. Give the postgresql:// URLs of two empty databases to
use those instead of SQLite.
"""

import asyncio
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from fastapi import Response
from processes import TIMES, verdict

from brierbook import Ledger
from brierbook.api.member import Member
from brierbook.arena.access import accounts
from brierbook.arena.founding import recording
from brierbook.model.agents import Makeup
from brierbook.web import server
from brierbook.web.settings import Settings

CLIENTS, QUESTIONS, SECONDS, ROUNDS = TIMES * 32, 200, 3, 5


def serve(ledger: str, largest_group: int) -> None:
    """Run `brierbook serve` with no rate limit, and with an empty route ahead of all the others."""
    usual = server.worker

    def worker() -> object:
        app = usual()

        @app.get("/empty")
        async def empty() -> Response:
            return Response(status_code=204)

        app.router.routes.insert(0, app.router.routes.pop())
        return app

    server.worker = worker
    settings = Settings(ledger=ledger, rate_limit=0, largest_group=largest_group)
    server.run(settings, port=0, workers=1, say=lambda line: print(line, flush=True))


@contextmanager
def served(ledger: str, largest_group: int) -> Iterator[int]:
    line = [sys.executable, __file__, "serve", ledger, str(largest_group)]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as child:
        try:
            yield int(re.findall(r":(\d+)$", child.stdout.readline())[0])
        finally:
            child.terminate()


def forecasts(token: str) -> list[bytes]:
    random, requests = Random(token), []
    for question in random.sample(range(QUESTIONS), QUESTIONS):
        body = f'{{"probability": 0.{random.randrange(1, 100):02}}}'
        head = (
            f"POST /api/v1/agent/questions/q-{question}/forecast HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            f"Authorization: Bearer {token}\r\nContent-Type: application/json\r\n"
            f"Content-Length: {len(body)}\r\n\r\n"
        )
        requests.append((head + body).encode())
    return requests


async def client(port: int, requests: list[bytes], until: float) -> list[float]:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    waits: list[float] = []
    while (started := time.perf_counter()) < until:
        writer.write(requests[len(waits) % len(requests)])
        head = await reader.readuntil(b"\r\n\r\n")
        length = re.search(rb"content-length: (\d+)", head)
        body = await reader.readexactly(int(length[1])) if length else b""
        if not head.startswith(b"HTTP/1.1 20"):
            raise SystemExit(f"The server answered {head + body}")
        waits.append(time.perf_counter() - started)
    writer.close()
    return waits


async def load(port: int, requests: list[list[bytes]]) -> tuple[int, float, float]:
    """Return the number of replies, those in a second, and the p99 in milliseconds."""
    started = time.perf_counter()
    each = await asyncio.gather(*(client(port, own, started + SECONDS) for own in requests))
    waits = [wait for own in each for wait in own]
    rate = len(waits) / (time.perf_counter() - started)
    return len(waits), rate, quantiles(waits, n=100)[98] * 1000


def filled(location: str) -> list[list[bytes]]:
    """Make a ledger with questions and agents, and return each agent's requests."""
    with Ledger.create(location, shared=True) as ledger:
        for number in range(QUESTIONS):
            ledger.ask("Synthetic?", closes="2999-01-01", slug=f"q-{number}", blind=number % 2)
        with recording(ledger._store) as writer:  # One person can run only so many agents.
            people = [accounts.enrol(writer, f"Operator {n}", []) for n in range(TIMES)]
        bots = (Member(ledger._store, people[n % TIMES]) for n in range(CLIENTS))
        return [forecasts(own.add_agent(f"Bot {n}", Makeup()).token) for n, own in enumerate(bots)]


def main(first: str, second: str) -> None:
    nothing = [[b"GET /empty HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n"]] * CLIENTS
    posts = filled(first), filled(second)
    with served(first, Settings().largest_group) as grouped, served(second, 1) as alone:
        runs = {
            "An empty route": (grouped, nothing),
            "Forecasts, committed in groups": (grouped, posts[0]),
            "Forecasts, a commit for each": (alone, posts[1]),
        }
        rounds = [[asyncio.run(load(*run)) for run in runs.values()] for _ in range(ROUNDS + 1)]
    with Ledger(first) as ledger:
        acknowledged = sum(replies for _, (replies, *_), _ in rounds)
        kept = sum(question.forecasts for question in ledger.questions())
        print(f"{acknowledged:,} acknowledged in groups, and {kept:,} in the ledger")
        print(f"The ledger {'verifies' if ledger.verify() else 'DOES NOT verify'}")
    del rounds[0]  # It warms the servers up.
    for name, own in zip(runs, zip(*rounds, strict=True), strict=True):
        _, rate, p99 = map(median, zip(*own, strict=True))
        print(f"{name}: {rate:,.0f} a second, p99 {p99:.0f} ms")
    verdict("share of the empty route", median(g[1] / e[1] for e, g, _ in rounds), least=0.3)
    verdict("times a commit for each", median(g[1] / a[1] for _, g, a in rounds), least=2)


if __name__ == "__main__":
    if sys.argv[1:2] == ["serve"]:
        serve(sys.argv[2], int(sys.argv[3]))
    else:
        with TemporaryDirectory() as folder:
            main(*sys.argv[1:] or (str(Path(folder) / name) for name in ("a.db", "b.db")))
