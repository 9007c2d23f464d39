"""A ledger of 10^6 forecasts: importing, scoring, appending and proving.

Usage: python ledger_speed.py [FOLDER], to keep large.db there for site_speed.py.
"""

import compileall
import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from processes import BRIERBOOK, TIMES, race, run, verdict
from score_speed import HERE, score, write

from brierbook import Ledger

ROWS, FEW, TURNS = TIMES * 10**6, 10**3, 200
ROUNDS = 3 if TIMES == 1 else 1


def on(ledger: Path, *words: str) -> list[str]:
    return [*BRIERBOOK, "--ledger", str(ledger), *words, "--format", "json"]


def plain_insert(ledger: Path) -> float:
    target, output = ledger.with_name("plain.db"), ledger.with_name("plain")
    run(
        [sys.executable, str(HERE / "plain_insert.py"), str(ledger), str(target), "forecasts"],
        output,
    )
    target.unlink()
    return float(output.read_text())


def importing(table: str, ledger: Path) -> None:
    costs, floors = [], []
    for _ in range(ROUNDS):
        ledger.unlink(missing_ok=True)
        costs.append(
            run(on(ledger, "import", table, "--population", "human"), ledger.with_name("import"))
        )
        floors.append(plain_insert(ledger))
    seconds = median(cost.seconds for cost in costs)
    print(f"Importing: {seconds:.1f} s, into {ledger.stat().st_size / 1e9:.2f} GB")
    verdict(f"times executemany ({median(floors):.1f} s)", seconds / median(floors), most=4)
    verdict("GB of memory", max(cost.gigabytes for cost in costs), most=1.5)


def scoring(table: str, ledger: Path) -> None:
    lines = {"score": score(table), "board": on(ledger, "board")}
    of_file, of_ledger = race(lines, ledger.parent, rounds=ROUNDS).values()
    first, second = (json.loads(ledger.with_name(name).read_text()) for name in lines)
    cards = (
        [own | {"population": None} for own in each["forecasters"]] for each in (first, second)
    )
    if next(cards) != next(cards):
        raise SystemExit("The board is not what the file gives.")
    print(f"Board: {of_ledger.seconds:.2f} s, and the file {of_file.seconds:.2f} s")
    verdict("times the file", of_ledger.seconds / of_file.seconds, most=2)


def one_at_a_time(small: Ledger, large: Ledger) -> None:
    def seconds(action: Callable[[Ledger, int], object], ledger: Ledger, turn: int) -> float:
        position = 1 + turn * (len(ledger) - 1) // TURNS
        started = time.perf_counter()
        action(ledger, position)
        return time.perf_counter() - started

    for ledger in (small, large):
        ledger.ask("Will it stay quick?", closes="2999-01-01", slug="quick")
    actions: dict[str, Callable[[Ledger, int], object]] = {
        "Appending": lambda ledger, _: ledger.forecast("quick", 0.5),
        "A receipt": lambda ledger, position: ledger.receipt(position),
    }
    for name, action in actions.items():
        pairs = [[seconds(action, each, turn) for each in (small, large)] for turn in range(TURNS)]
        few, many = map(median, zip(*pairs, strict=True))
        print(f"{name}: {many * 1000:.1f} ms, and {few * 1000:.1f} ms at 10^3 entries")
        verdict("times as long", many / few, most=1.5)


def main(scratch: Path) -> None:
    table, ledger = write(ROWS, "times and closes", scratch), scratch / "large.db"
    importing(table, ledger)
    scoring(table, ledger)
    with Ledger(scratch / "small.db") as small, Ledger(ledger) as large:
        small.import_(
            [{"forecaster": n % 100, "question": n // 100, "probability": 0.5} for n in range(FEW)]
        )
        one_at_a_time(small, large)


if __name__ == "__main__":
    compileall.compile_dir(HERE.parent / "src", quiet=1)
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1] if sys.argv[1:] else folder))
