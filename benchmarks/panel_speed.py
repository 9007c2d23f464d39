"""A panel's run against a scripted endpoint with a fixed delay, against its critical path."""

import math
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from processes import TIMES, verdict

sys.path.insert(0, str(Path(__file__).parents[1]))
from brierbook import Ledger
from tests.panels import NAMES, playing, usual

DELAY = 1.0
SIZES = [(1, 16), (4, 64), (8, 8), (20, 32)] if TIMES == 1 else [(TIMES * 20, 64)]
CHAIN = 3  # The analysts, the skeptic and the arbiter.


def slowly(request: dict) -> object:
    time.sleep(DELAY)
    return usual(request)


def main(scratch: Path) -> None:
    with playing(), Ledger(scratch / "warm.db") as ledger:  # This loads the libraries.
        ledger.ask("Warm?", closes="in 5 days")
        ledger.panel.run()
    for questions, limit in SIZES:
        with playing(slowly), Ledger(scratch / f"{questions}.db") as ledger:
            for number in range(questions):
                ledger.ask(f"Will number {number} happen?", closes="in 5 days")
            started = time.perf_counter()
            done = ledger.panel.run(concurrency=limit, max_calls=10**6, max_tokens=10**9)
            seconds = time.perf_counter() - started
        if done.calls != questions * (len(NAMES) + 2) or done.failures:
            raise SystemExit("The run did not make the calls that it should have.")
        # No schedule beats the chain, or all the calls shared among the slots.
        path = DELAY * max(CHAIN, math.ceil(done.calls / limit))
        print(f"{questions} questions, {done.calls} calls, {limit} at once: {seconds:.1f} s")
        verdict("times the critical path", seconds / path, most=1.3)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
