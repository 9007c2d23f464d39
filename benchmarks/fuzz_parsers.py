"""Fuzz each of our parsers with atheris, in a process of its own, and count what it finds.

A finding is an exception that is no BrierbookError, a hang of 10 s, or more than 2 GB. The input
behind each is kept in a temporary folder: its first byte picks one of the target's cases.

It needs `pip install atheris`.

Usage: PYTHONPATH=. python benchmarks/fuzz_parsers.py [SECONDS [TARGET ...]]
"""

import re
import shutil
import subprocess
import sys
import traceback
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import atheris
from fuzz_mutations import mutated
from fuzz_targets import TARGETS, Case
from processes import verdict

import brierbook

PACKAGE = Path(brierbook.__file__).parent
SECONDS, HANG_SECONDS, MEGABYTES = 25, 10, 2000
CHILD = "--child"


def refuse_network(event: str, _: tuple[object, ...]) -> None:
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        raise RuntimeError("A parser reached for the network.")


def modules_outside(watched: tuple[str, ...]) -> list[str]:
    """Instrumenting is slow, and atheris can leave modules out only by their whole names."""
    paths = (path.relative_to(PACKAGE).with_suffix("") for path in PACKAGE.rglob("*.py"))
    names = (".".join(path.parts).removesuffix(".__init__") for path in paths)
    return [f"brierbook.{name}" for name in names if not name.startswith(watched)]


def keep(error: BaseException, data: bytes, kept: Path) -> None:
    """Save the first input for each kind of error and line of ours that it came from."""
    frames = traceback.extract_tb(error.__traceback__)
    last = ([frame for frame in frames if frame.filename.startswith(str(PACKAGE))] or frames)[-1]
    where = f"{type(error).__name__} at {Path(last.filename).name}:{last.lineno}"
    if not (path := kept / f"error-{sha256(where.encode()).hexdigest()[:8]}").exists():
        path.write_bytes(data)
        path.with_suffix(".txt").write_text(f"{where}: {str(error)!a:.200}")


def attempt(cases: Sequence[Case], data: bytes, kept: Path) -> None:
    try:
        with suppress(brierbook.BrierbookError):
            cases[sum(data[:1]) % len(cases)].run(data[1:])
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in polars is no Exception.
        keep(error, data, kept)


def fuzz(name: str, seconds: str, work: Path, kept: Path) -> None:
    sys.addaudithook(refuse_network)
    target = TARGETS[name]
    (corpus := work / "corpus").mkdir()
    with atheris.instrument_imports(["brierbook"], modules_outside(target.watched)):
        cases = target.cases(work)
        # Each seed must be sound, and running it now keeps lazy imports out of the time.
        for number, case in enumerate(cases):
            case.run(case.seed)
            (corpus / str(number)).write_bytes(bytes([number]) + case.seed)
    flags = {
        "max_total_time": seconds,
        "timeout": HANG_SECONDS,
        "rss_limit_mb": MEGABYTES,
        "max_len": 2 * max(4096, *(len(case.seed) for case in cases)),
        "mutate_depth": 2,  # After more changes at once, little gets past the first check.
        "artifact_prefix": f"{kept}/",
        "print_final_stats": 1,
    }
    atheris.Setup(
        [name, str(corpus), *(f"-{flag}={value}" for flag, value in flags.items())],
        lambda data: attempt(cases, data, kept),
        custom_mutator=lambda data, most, seed: data[:1] + mutated(data[1:], most - 1, seed),
    )
    atheris.Fuzz()


def findings_of(name: str, seconds: str, kept: Path) -> int:
    kept.mkdir()
    with TemporaryDirectory() as work:
        line = [sys.executable, __file__, CHILD, name, seconds, work, str(kept)]
        child = subprocess.run(line, capture_output=True, text=True, errors="replace")
    if not (executions := re.search(r"number_of_executed_units: (\d+)", child.stderr)):
        raise SystemExit(f"{name} ended with status {child.returncode}:\n{child.stderr[-2000:]}")
    found = [
        f"{note.read_text()} ({path})" if (note := path.with_suffix(".txt")).exists() else str(path)
        for path in sorted(kept.iterdir())
        if path.name.startswith(("error-", "timeout-", "oom-", "crash-")) and not path.suffix
    ]
    edges = re.findall(r" cov: (\d+)", child.stderr) or [0]
    print(f"{name:12}{int(executions[1]):12,}{int(edges[-1]):8,}{len(found):10}", flush=True)
    for finding in found:
        print(f"  {finding}")
    return len(found)


def main(seconds: str = str(SECONDS), *names: str) -> None:
    if not (seconds.isdigit() and int(seconds) and set(names) <= TARGETS.keys()):
        raise SystemExit(f"Give whole seconds, and then any of: {' '.join(TARGETS)}")
    kept = Path(mkdtemp(prefix="findings-"))
    print(f"{'':12}{'executions':>12}{'edges':>8}{'findings':>10}")
    total = sum(findings_of(name, seconds, kept / name) for name in names or TARGETS)
    verdict("findings", total, most=0)
    if total:
        raise SystemExit(1)
    shutil.rmtree(kept)


if __name__ == "__main__":
    if sys.argv[1:2] == [CHILD]:
        fuzz(sys.argv[2], sys.argv[3], Path(sys.argv[4]), Path(sys.argv[5]))
    else:
        main(*sys.argv[1:])
