"""Send a server with capped memory a request at each limit on size, and one just beyond.

At a limit it must succeed. Beyond, it must refuse with a 4xx that names the limit.
"""

import gzip
import json
import re
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import requests
from processes import BRIERBOOK, require
from stated_limits import MIB, MOST_SECONDS, cap_memory

from brierbook import Ledger
from brierbook.api.member import Member
from brierbook.arena.access.preferences import Preferences, save
from brierbook.arena.forecasters import OWNER
from brierbook.arena.founding import recording
from brierbook.model.agents import Makeup

Request = tuple[str, dict[str, Any]]
_FRAMING = 142  # What multipart adds around a file.


def table(rows: int, size: int) -> bytes:
    """It has 1,000 forecasters. A column that is not read fills it up to `size`."""
    lines = [b"forecaster,question,probability,outcome,x"]
    lines += [b"%d,%d,0.7,1," % (at % 1000, at // 1000) for at in range(rows)]
    each, rest = divmod(max(size - sum(map(len, lines)) - len(lines), 0), len(lines))
    return b"".join(line + b"x" * (each + (at < rest)) + b"\n" for at, line in enumerate(lines))


def call(size: int) -> Request:
    body = json.dumps({"probability": 0.5}).ljust(size)
    return "/questions/q/forecast", {"data": body, "headers": {"Content-Type": "application/json"}}


def upload(size: int) -> Request:
    return "/score", {"files": {"files": ("a.csv", table(10**6, size - _FRAMING))}}


def packed(rows: int, size: int) -> Request:
    return "/score", {"files": {"files": ("a.csv.gz", gzip.compress(table(rows, size), 1))}}


def comment(length: int) -> Request:
    """Marks that never close are the hardest for a reader of Markdown."""
    return "/questions/q/comments", {"json": {"text": "*[a](" * (length // 5) + "x" * (length % 5)}}


def forecasts(number: int) -> Request:
    items = [{"question": "q", "probability": (1 + at % 98) / 100} for at in range(number)]
    return "/forecasts", {"json": {"items": items}}


class Limit(NamedTuple):
    name: str
    build: Callable[[int], Request]
    most: int
    message: str
    by: str = "owner"


LIMITS = [
    Limit("call, 1 MB", call, MIB, "1 MB"),
    Limit("comment, 10,000", comment, 10_000, "10,000"),
    Limit("an agent's, 200,000", comment, 200_000, "200", by="agent"),
    Limit("500 forecasts", forecasts, 500, "500"),
    Limit("upload, 20 MB", upload, 20 * MIB, "20 MB"),
    Limit("unpacked, 100 MB", partial(packed, 100_000), 100 * MIB, "100 MB"),
    Limit("2,000,000 rows", partial(packed, size=0), 2_000_000, "2,000,000"),
]


def holds(limit: Limit, session: requests.Session, url: str, pid: int, *, beyond: bool) -> bool:
    path, options = limit.build(limit.most + beyond)
    started = time.perf_counter()
    reply = session.post(f"{url}/api/v1{path}", **options, timeout=MOST_SECONDS)
    seconds = time.perf_counter() - started
    is_refused = reply.status_code in (400, 413) and limit.message in reply.text
    is_sound = is_refused if beyond else reply.ok
    peak = int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1e6
    fault = "" if is_sound else f"  FAILED with {reply.status_code}: {reply.text[:300]}"
    side = "beyond" if beyond else "at"
    print(f"{limit.name:24}{side:8}{seconds:6.1f} s{peak:7.2f} GB so far{fault}", flush=True)
    return is_sound


def main(path: Path) -> None:
    with Ledger.create(path, shared=True) as ledger:
        question = ledger.ask("Synthetic?", closes="2999-01-01", slug="q")
        with recording(ledger._store) as writer:
            save(writer, Preferences(public=True))
        owner = Member(ledger._store, OWNER)
        tokens = {
            "owner": owner.add_token("me", ["read", "forecast", "comment"]).token,
            "agent": owner.add_agent("Bot", Makeup()).token,
        }
    line = [*BRIERBOOK, "--ledger", str(path), "serve", "--port", "0", "--rate-limit", "0"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True, preexec_fn=cap_memory) as server:
        try:
            url, failures = re.findall(r"http://[\d.:]+", server.stderr.readline())[0], 0
            (session := requests.Session()).trust_env = False
            for limit in LIMITS:
                session.headers["Authorization"] = f"Bearer {tokens[limit.by]}"
                for beyond in (False, True):
                    failures += not holds(limit, session, url, server.pid, beyond=beyond)
            started = time.perf_counter()
            page = session.get(f"{url}/questions/{question.position}", timeout=MOST_SECONDS)
            failures += page.text.count("[a](") < 40_000
            print(f"The page with those comments: {time.perf_counter() - started:.1f} s")
        finally:
            server.terminate()
    require("failures", failures, most=0)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder) / "ledger.db")
