"""`brierbook score` against a pandas script, and against polars merely reading the file."""

import compileall
import json
import math
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from processes import BRIERBOOK, race, verdict

HERE = Path(__file__).parent
LAYOUTS = {
    "no times": "forecaster,question,probability,outcome",
    "times": "forecaster,question,probability,made_at,outcome",
    "times and closes": "forecaster,question,probability,made_at,closes_at,outcome",
}
READ = "import sys, polars; polars.read_csv(sys.argv[1])"


def write(rows: int, layout: str, folder: Path) -> str:
    path = str(folder / f"{rows}.csv")
    line = [sys.executable, str(HERE / "synthetic_file.py"), str(rows), LAYOUTS[layout], path]
    subprocess.run(line, check=True)
    return path


def score(path: str) -> list[str]:
    return [*BRIERBOOK, "score", path, "--format", "json"]


def check_agreement(folder: Path) -> None:
    theirs = json.loads((folder / "script").read_text())
    for card in json.loads((folder / "ours").read_text())["forecasters"]:
        ours = {name: card[name]["value"] for name in ("brier", "adjusted")}
        ours |= {name: card[name] for name in ("log_loss", "skill")}
        ours |= {name: card["decomposition"][name] for name in ("miscalibration", "discrimination")}
        for name, value in ours.items():
            if not math.isclose(value, theirs[card["name"]][name], abs_tol=1e-6):
                raise SystemExit(f"The two sides disagree on {name} for {card['name']}.")


def against_pandas(folder: Path) -> None:
    path = write(10**6, "times", folder)
    script = [sys.executable, str(HERE / "pandas_script.py"), path]
    costs = race({"ours": score(path), "script": script}, folder, rounds=3)
    check_agreement(folder)
    print(f"10^6 rows: {costs['ours'].seconds:.2f} s, the script {costs['script'].seconds:.1f} s")
    verdict("times faster", costs["script"].seconds / costs["ours"].seconds, least=10)


def against_reading(layout: str, folder: Path) -> None:
    small, large = write(10**6, layout, folder), write(10**7, layout, folder)
    lines = {
        "read": [sys.executable, "-c", READ, large],
        "large": score(large),
        "small": score(small),
    }
    costs = race(lines, folder, rounds=5)
    ours = costs["large"]
    print(f"10^7 rows, {layout}: {ours.seconds:.2f} s, reading {costs['read'].seconds:.2f} s")
    verdict("times the reading", ours.seconds / costs["read"].seconds, most=6)
    verdict("GB", ours.gigabytes, most=3)
    verdict("cores in use", ours.cpu_seconds / ours.seconds, least=1.2)
    verdict("times 10^6 rows", ours.seconds / costs["small"].seconds, most=13)


if __name__ == "__main__":
    # An installed package has its bytecode, as the libraries on the other side do.
    compileall.compile_dir(HERE.parent / "src", quiet=1)
    with TemporaryDirectory() as scratch:
        against_pandas(Path(scratch))
        for name in LAYOUTS:
            against_reading(name, Path(scratch))
