"""Time whole processes against each other."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

BRIERBOOK = [sys.executable, "-m", "brierbook"]
TIMES = int(os.environ.get("TIMES", "1"))
"""How many times its usual size a benchmark is run at."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    gigabytes: float


def run(line: list[str], output: Path) -> Cost:
    with output.open("wb") as sink:
        started = time.perf_counter()
        child = subprocess.Popen(line, stdout=sink, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise SystemExit(f"{' '.join(line)} failed with status {child.returncode}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e9)


def race(lines: dict[str, list[str]], folder: Path, rounds: int) -> dict[str, Cost]:
    """Run the commands in turn, and return each one's median. Output goes to `folder/name`."""
    costs = [
        {name: run(line, folder / name) for name, line in lines.items()} for _ in range(rounds)
    ]
    return {
        name: Cost(
            median(cost[name].seconds for cost in costs),
            median(cost[name].cpu_seconds for cost in costs),
            max(cost[name].gigabytes for cost in costs),
        )
        for name in lines
    }


def require(what: str, figure: float, *, least: float = 0, most: float = float("inf")) -> None:
    """Unlike a speed, this is not allowed to miss."""
    verdict(what, figure, least=least, most=most)
    if not least <= figure <= most:
        raise SystemExit(1)


def verdict(what: str, figure: float, *, least: float = 0, most: float = float("inf")) -> None:
    bounds = [f"at least {least:g}"] * (least > 0) + [f"at most {most:g}"] * (most < float("inf"))
    met = "met" if least <= figure <= most else "MISSED"
    against = f" ({' and '.join(bounds)}: {met})" if bounds else ""
    print(f"  {what}: {figure:.2f}{against}", flush=True)
