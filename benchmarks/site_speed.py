"""Pages of a site with 10^6 forecasts, against the same pages with 10^4, on loopback.

Usage: python site_speed.py [LEDGER], to use one that ledger_speed.py kept.
"""

import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import requests
from processes import BRIERBOOK, TIMES, verdict
from score_speed import write

from brierbook import Ledger
from brierbook.arena.access.preferences import Preferences, save
from brierbook.arena.founding import recording

SIZES, TURNS = (10**4, TIMES * 10**6), 40


@contextmanager
def served(rows: int, scratch: Path, kept: str = "") -> Iterator[tuple[Ledger, str]]:
    with Ledger(path := kept or scratch / f"{rows}.db") as ledger:
        if not kept:
            ledger.import_(write(rows, "times and closes", scratch), population="human")
        with recording(ledger._store) as writer:
            save(writer, Preferences(public=True))
        line = [*BRIERBOOK, "--ledger", str(path), "serve", "--port", "0"]
        with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as server:
            try:
                yield ledger, re.findall(r"http\S+", server.stderr.readline())[0]
            finally:
                server.terminate()


def seconds(session: requests.Session, url: str) -> float:
    started = time.perf_counter()
    session.get(url, timeout=120).raise_for_status()
    return time.perf_counter() - started


def compare(
    name: str, session: requests.Session, urls: list[list[str]], most: float | None
) -> None:
    pairs = [[seconds(session, url) for url in turn] for turn in zip(*urls, strict=True)]
    small, large = map(median, zip(*pairs, strict=True))
    print(f"{name}: {large * 1000:.0f} ms, and {small * 1000:.0f} ms at 10^4")
    verdict("times as long", large / small, most=most or float("inf"))


def main(scratch: Path) -> None:
    with served(SIZES[0], scratch) as small, served(SIZES[1], scratch, *sys.argv[1:]) as large:
        sites, session = [small, large], requests.Session()
        session.trust_env = False
        # The forecasters are entered first, and then the questions.
        people, asked = range(10, 10 + TURNS), range(1_010, 1_010 + TURNS)
        pages = {
            "The question list": ["/questions"] * TURNS,
            "The list, searched": ["/questions?q=77&status=decided"] * TURNS,
            "A question, read for the first time": [f"/questions/{at}" for at in asked],
            "A question, read again": [f"/questions/{at}" for at in asked],
            "A record, read for the first time": [f"/people/{at}" for at in people],
            "A record, read again": [f"/people/{at}" for at in people],
            "A cached board": ["/boards"] * TURNS,
        }
        for name, paths in pages.items():
            compare(name, session, [[url + path for path in paths] for _, url in sites], 3)

        for ledger, _ in sites:
            ledger.forecast(ledger.ask("Is it quick?", closes="2999-01-01", slug="swift"), 0.5)
        compare("The board after a forecast", session, [[f"{url}/boards"] for _, url in sites], 3)
        for ledger, _ in sites:
            ledger.resolve("swift", "yes")
        compare(
            "The board after an outcome", session, [[f"{url}/boards"] for _, url in sites], None
        )


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
