"""200 clients for 10 minutes, on two servers behind nginx and a PostgreSQL with 10^6 forecasts.

Usage: python soak.py [MINUTES] [MEAN SECONDS BETWEEN A CLIENT'S REQUESTS]
"""

import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import mean, quantiles
from tempfile import TemporaryDirectory

from processes import require, verdict
from score_speed import write

sys.path.insert(0, str(Path(__file__).parents[1]))
from brierbook import Ledger
from brierbook.api.member import Member
from brierbook.arena.access import accounts, preferences
from brierbook.arena.founding import recording
from tests.clusters import Client, cluster, postgres
from tests.crowds import enrolled

CLIENTS, ROWS, OPEN = 200, 10**6, 200
MIX = {"a forecast": 60, "the open questions": 10, "a question": 15, "a record": 5, "the board": 10}
Seen = list[tuple[str, int, float]]


def visit(client: Client, seed: int, pause: int, until: float) -> Seen:
    """The imported forecasters are entered first, and then their questions."""
    random, seen = Random(seed), Seen()
    with closing(client):
        while time.sleep(random.uniform(0, 2 * pause)) or time.monotonic() < until:
            [kind] = random.choices(list(MIX), list(MIX.values()))
            path = {
                "a forecast": f"/api/v1/agent/questions/q-{random.randrange(OPEN)}/forecast",
                "the open questions": "/api/v1/agent/questions?limit=20",
                "a question": f"/questions/{random.randrange(1_010, 10_000)}",
                "a record": f"/people/{random.randrange(10, 1_000)}",
                "the board": "/boards",
            }[kind]
            body = {"probability": random.randrange(1, 100) / 100} if kind == "a forecast" else None
            started = time.monotonic()
            seen.append((kind, client.call(path, body).status, time.monotonic() - started))
    return seen


def filled(ledger: Ledger, minutes: int) -> Member:
    """Return a reviewer."""
    with TemporaryDirectory() as scratch:
        ledger.import_(write(ROWS, "times and closes", Path(scratch)), population="human")
    for number in range(OPEN + minutes):
        ledger.ask("Synthetic?", closes="2999-01-01", slug=f"q-{number}")
    with recording(ledger._store) as writer:
        preferences.save(writer, preferences.Preferences(public=True))
        writer.connection.exec_driver_sql("ANALYZE")  # As PostgreSQL would within a minute.
        return Member(ledger._store, accounts.enrol(writer, "Reviewer", ["reviewer"]))


def report(seen: Seen, minutes: int) -> None:
    statuses, waits = Counter(status for _, status, _ in seen), defaultdict(list)
    print(f"{len(seen):,} requests, {len(seen) / minutes / 60:.0f} a second: {dict(statuses)}")
    for kind, _, seconds in seen:
        waits[kind].append(1000 * seconds)
    for kind in MIX:
        cuts = quantiles(waits[kind], n=100)
        print(f"  {kind}: median {cuts[49]:,.0f} ms, p99 {cuts[98]:,.0f} ms")


def main(minutes: int = 10, pause: int = 10) -> None:
    with postgres() as database, Ledger.create(database.url) as ledger:
        reviewer, memory = filled(ledger, minutes), []
        tokens = enrolled(ledger, CLIENTS)
        with cluster(database.url) as site, ThreadPoolExecutor(CLIENTS) as pool:
            until = time.monotonic() + 60 * minutes
            running = [
                pool.submit(visit, site.client(t), n, pause, until) for n, t in enumerate(tokens)
            ]
            for minute in range(minutes):
                samples = []
                while time.monotonic() < until - 60 * (minutes - minute - 1):
                    samples.append(sum(server.megabytes for server in site.servers))
                    time.sleep(1)
                memory.append(mean(samples))
                # An outcome makes each server score everything again.
                reviewer.approve(ledger.resolve(f"q-{OPEN + minute}", "yes"))
            seen = [each for own in running for each in own.result()]
        kept = sum(ledger.show(f"q-{number}").forecasts for number in range(OPEN))
    report(seen, minutes)
    print("Both servers' memory in each minute, in MB:", *(f"{own:,.0f}" for own in memory))
    verdict("the last minute against the middle one", memory[-1] / memory[minutes // 2], most=1.1)
    require("5xx", sum(status >= 500 for _, status, _ in seen), most=0)
    require("acknowledged and not kept", sum(status == 201 for _, status, _ in seen) - kept, most=0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
