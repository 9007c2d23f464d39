"""Run the command on an input at each limit for files and typed text, and on one just beyond.

At a limit it must finish. Beyond, it must exit with status 2 and a message that names the cause.

Usage: python stated_limits.py [WORD ...], for only the limits with one of those in their names
"""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Timer
from typing import NamedTuple

import limit_inputs as inputs
from processes import BRIERBOOK, verdict

MIB, GIB = 1 << 20, 1 << 30
MOST_SECONDS, MOST_MEMORY = 60, 8 * GIB


class Limit(NamedTuple):
    name: str
    build: Callable[[Path, int], list[str]]
    most: int
    """As the manual has it, and not imported, so that a change to either shows."""
    message: str
    is_affordable: bool = True
    """Whether an input at the limit is cheap enough to try."""


LIMITS = [
    Limit("file, 4 GiB", inputs.file, 4 * GIB, "4 GiB", is_affordable=False),
    Limit("standard input, 4 GiB", inputs.standard_input, 4 * GIB, "4 GiB", is_affordable=False),
    Limit("gzip, 4 GiB", inputs.gzip_file, 4 * GIB, "4 GiB", is_affordable=False),
    Limit("JSON, 1 GiB", inputs.json_file, GIB, "1 GiB"),
    Limit("zip, 1 GiB", inputs.zip_file, GIB, "1 GiB"),
    Limit("gzip in a zip, 1 GiB", inputs.gzip_in_zip, GIB, "1 GiB", is_affordable=False),
    Limit("workbook, 1 GiB", inputs.workbook, GIB, "1 GiB"),
    Limit("100,000 in a folder", inputs.tables_in_folder, 100_000, "100,000", is_affordable=False),
    Limit("100,000 in a zip", inputs.tables_in_zip, 100_000, "100,000", is_affordable=False),
    Limit("cell, 1 MiB", inputs.cell, MIB, "1 MiB"),
    Limit("10,000 columns", inputs.columns, 10_000, "10,000 columns"),
    Limit("sheet, 50M cells", inputs.sheet, 50_000_000, "50,000,000 cells"),
    Limit("Parquet, 200M rows", inputs.parquet, 200_000_000, "200,000,000", is_affordable=False),
    Limit("nesting, 32", inputs.nesting, 32, "32 levels"),
    Limit("10,000 buckets", inputs.buckets, 10_000, "10,000"),
    Limit("number, 1e30", inputs.magnitude, 30, "1e+31"),
    Limit("ForecastBench, 1,000", inputs.forecastbench, 1000, "1,000", is_affordable=False),
    Limit("rulebook, 1 MiB", inputs.rulebook, MIB, "1 MiB"),
    Limit("text, 32 MiB", inputs.text, 32 * MIB, "32 MiB"),
    Limit("statement, 5,000", inputs.statement, 5000, "5,000 characters"),
    Limit("title, 1,000", inputs.title, 1000, "limit is 1,000"),
    Limit("prediction, 2,000", inputs.prediction, 2000, "2,000 characters"),
]


class Ending(NamedTuple):
    status: int
    complaint: str
    seconds: float
    gigabytes: float


def cap_memory() -> None:
    # Not the address space, of which allocators reserve far more than they use.
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))


def run_capped(arguments: list[str], folder: Path) -> Ending:
    (folder / "stdin").touch()
    with (folder / "stdin").open("rb") as source, (folder / "stderr").open("wb") as sink:
        started = time.perf_counter()
        child = subprocess.Popen(
            [*BRIERBOOK, "--ledger", str(folder / "ledger.db"), *arguments],
            stdin=source,
            stdout=subprocess.DEVNULL,
            stderr=sink,
            preexec_fn=cap_memory,
        )
        (timer := Timer(MOST_SECONDS, child.kill)).start()
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
        timer.cancel()
    child.returncode = os.waitstatus_to_exitcode(status)
    complaint = " ".join((folder / "stderr").read_text(errors="replace").split())
    return Ending(child.returncode, complaint, seconds, usage.ru_maxrss * 1024 / 1e9)


def holds(limit: Limit, *, beyond: bool) -> bool:
    with TemporaryDirectory() as folder:
        end = run_capped(limit.build(Path(folder), limit.most + beyond), Path(folder))
    as_stated = end.status == 2 and limit.message in end.complaint if beyond else end.status == 0
    is_sound = as_stated and "Traceback" not in end.complaint
    side = "beyond" if beyond else "at"
    fault = "" if is_sound else f"  FAILED with status {end.status}: {end.complaint[-300:]}"
    print(f"{limit.name:24}{side:8}{end.seconds:6.1f} s{end.gigabytes:7.2f} GB{fault}", flush=True)
    return is_sound


def main(words: list[str]) -> None:
    failures = sum(
        not holds(limit, beyond=beyond)
        for limit in LIMITS
        if not words or any(word in limit.name for word in words)
        for beyond in (False, True)
        if beyond or limit.is_affordable
    )
    verdict("failures", failures, most=0)
    if failures:
        raise SystemExit(1)


if __name__ == "__main__":
    main(sys.argv[1:])
