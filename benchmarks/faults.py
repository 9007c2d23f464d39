"""Break things under load, and count what was lost. It takes PostgreSQL and nginx.

Filling the disk takes the right to mount a small one, and is left out without that.
"""

import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from processes import require

sys.path.insert(0, str(Path(__file__).parents[1]))
from brierbook import Ledger
from tests.clusters import Cluster, Process, cluster, postgres, wait_until
from tests.crowds import Crowd, enrolled, forecasting

CLIENTS, TIMES, AWAY = 32, 3, 2


@contextmanager
def small_disk() -> Iterator[Path | None]:
    with TemporaryDirectory() as folder:
        if subprocess.call(["mount", "-t", "tmpfs", "-o", "size=200m", "none", folder]):
            yield None
            return
        try:
            yield Path(folder)
        finally:
            subprocess.check_call(["umount", folder])


def restart(process: Process) -> None:
    process.kill()
    time.sleep(AWAY)
    process.start().wait()


def fill(disk: Path, crowd: Crowd, database: Process | None) -> None:
    with suppress(OSError), (disk / "ballast").open("wb", buffering=0) as ballast:
        while True:
            ballast.write(bytes(1 << 16))
    refused = len(crowd.refusals)
    wait_until(lambda: len(crowd.refusals) > refused + 5 * CLIENTS)
    (disk / "ballast").unlink()
    if database and not database.is_up():  # It stops if its write-ahead log has no room.
        restart(database)


def trial(name: str, site: Cluster, ledger: Ledger, fault: Callable[[Crowd], None]) -> None:
    slug = ledger.ask(f"{name}?", closes="2999-01-01").slug
    with forecasting([site.client(token) for token in enrolled(ledger, CLIENTS)], slug) as crowd:
        for _ in range(TIMES):
            time.sleep(2)
            fault(crowd)
            before = len(crowd.times)
            wait_until(lambda before=before: len(crowd.times) > before + 10 * CLIENTS)
    pause = max(later - earlier for earlier, later in pairwise(sorted(crowd.times)))
    print(f"{name}, {TIMES} times: {len(crowd.times):,} acknowledged, longest pause {pause:.1f} s")
    print(f"  refusals: {dict(Counter(crowd.refusals))}")
    lost, twice = crowd.audit(ledger)
    require("lost", lost, most=0)
    require("recorded twice", twice, most=0)
    require("not a clear 503", sum(s != 503 or not code for s, code in crowd.refusals), most=0)


@contextmanager
def served(location: str) -> Iterator[tuple[Cluster, Ledger]]:
    with Ledger.create(location, shared=True) as ledger:
        with cluster(location, flags=["--rate-limit", 10**6]) as site:
            yield site, ledger
        require("verifies", ledger.verify().ok, least=1)


def main(disk: Path | None) -> None:
    with postgres() as database, served(database.url) as (site, ledger):
        trial("Killing a server", site, ledger, lambda _: restart(site.servers[0]))
        trial("Killing PostgreSQL", site, ledger, lambda _: restart(database))
    if not disk:
        return
    with postgres(within=disk) as database, served(database.url) as both:
        trial("Filling PostgreSQL's disk", *both, lambda crowd: fill(disk, crowd, database))
    with served(str(disk / "ledger.db")) as both:
        trial("Filling SQLite's disk", *both, lambda crowd: fill(disk, crowd, None))


if __name__ == "__main__":
    with small_disk() as mounted:
        main(mounted)
