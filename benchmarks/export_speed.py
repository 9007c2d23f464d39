"""`brierbook score` on Good Judgment files, against as many rows in our own format."""

import compileall
import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from processes import TIMES, race, verdict
from score_speed import HERE, score, write

ROWS, GROWTH = TIMES * 10**6, 4


def write_gjp(rows: int, scratch: Path) -> str:
    (folder := scratch / f"gjp-{rows}").mkdir()
    line = [sys.executable, str(HERE / "synthetic_gjp.py"), str(rows), str(folder)]
    subprocess.run(line, check=True)
    return str(folder)


def main(scratch: Path) -> None:
    lines = {
        "ours": score(write(ROWS, "times and closes", scratch)),
        "gjp": score(write_gjp(ROWS, scratch)),
        "smaller": score(write_gjp(ROWS // GROWTH, scratch)),
    }
    ours, gjp, smaller = race(lines, scratch, rounds=3 if TIMES == 1 else 1).values()
    if json.loads((scratch / "gjp").read_text())["rows"]["used"] < 0.98 * ROWS:
        raise SystemExit("The synthetic Good Judgment rows were not used.")
    print(
        f"{ROWS:,} rows: {gjp.seconds:.2f} s and {gjp.gigabytes:.2f} GB, ours {ours.seconds:.2f} s"
    )
    verdict("times our own format", gjp.seconds / ours.seconds, most=2)
    verdict("times the time of a quarter", gjp.seconds / smaller.seconds, most=GROWTH * 1.1)
    verdict("times its memory", gjp.gigabytes / smaller.gigabytes, most=GROWTH * 1.1)


if __name__ == "__main__":
    compileall.compile_dir(HERE.parent / "src", quiet=1)
    with TemporaryDirectory() as folder:
        main(Path(folder))
