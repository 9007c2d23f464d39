"""Kill a writer at 200 random moments, and count the acknowledged entries that were lost.

Usage: python killed_writers.py [POSTGRESQL_URL]
"""

import random
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from processes import verdict

from brierbook import Ledger

WRITER = Path(__file__).parents[1] / "tests" / "writer.py"
KILLS = 200


def acknowledged_before_a_kill(location: str, name: str, delay: float) -> list[str]:
    line = [sys.executable, str(WRITER), location, name, str(10**6)]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as writer:
        assert writer.stdout
        if not (first := writer.stdout.readline()):
            raise SystemExit("A writer could not write.")
        time.sleep(delay)
        writer.kill()
        return [first, *(line for line in writer.stdout if line.endswith("\n"))]


def main(location: str) -> None:
    moments, acknowledged = random.Random(0), set()
    for turn in range(KILLS):
        acknowledged.update(
            acknowledged_before_a_kill(location, f"w{turn}", moments.uniform(0, 0.2))
        )
    with Ledger(location) as ledger:
        events, holds = ledger.log(last=len(ledger), kinds="forecast"), ledger.verify().ok
    kept = {f"{event.position} {event.texts['reasoning']}\n" for event in events}
    print(f"{KILLS} kills, {len(acknowledged):,} entries acknowledged, {len(kept):,} in the log")
    verdict("lost", len(acknowledged - kept), most=0)
    if not holds:
        raise SystemExit("The ledger does not verify.")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(sys.argv[1] if sys.argv[1:] else f"{folder}/ledger.db")
