"""`brierbook foresight score` on two synthetic files, against reading them with polars."""

import compileall
import json
import sys
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from processes import BRIERBOOK, race, verdict

PREDICTIONS, RECORDS, GROWTH = 10**5, 10**6, 10
READ = "import sys, polars; [polars.read_csv(p, try_parse_dates=True) for p in sys.argv[1:]]"


def write(path: Path, rows: int, dated: str, days: int) -> str:
    """Some names are far busier than others, and a tenth are in capitals."""
    random = np.random.default_rng(rows)
    drug, disease = ((random.random(rows) ** 3 * names).astype(int) for names in (20_000, 5_000))
    name = pl.format("Examplin {}", pl.Series(drug))
    pl.select(
        id=pl.format("SYN{}", pl.int_range(rows)),
        drug=pl.when(pl.Series(random.random(rows) < 0.1))
        .then(name.str.to_uppercase())
        .otherwise(name),
        disease=pl.format("Synthetic fever {}", pl.Series(disease)),
        **{dated: date(2030, 12, 31) - pl.duration(days=pl.Series(random.integers(0, days, rows)))},
    ).write_csv(path)
    return str(path)


def main(scratch: Path) -> None:
    lines = {}
    for times in (1, GROWTH):
        said = write(scratch / f"p{times}.csv", times * PREDICTIONS, "recorded_at", 360)
        seen = write(scratch / f"r{times}.csv", times * RECORDS, "registered_at", 2_000)
        flags = ["--records", seen, "--as-of", "2030-12-31", "--format", "json"]
        lines[f"read-{times}"] = [sys.executable, "-c", READ, said, seen]
        lines[f"match-{times}"] = [*BRIERBOOK, "foresight", "score", said, *flags]
    read, match, read_more, match_more = race(lines, scratch, rounds=5).values()
    if not json.loads((scratch / "match-1").read_text())["prospectiveHits"]:
        raise SystemExit("Nothing matched.")
    print(f"10^5 predictions and 10^6 records: {match.seconds:.2f} s")
    verdict("times reading the files", match.seconds / read.seconds, most=3)
    print(f"{GROWTH} times both: {match_more.seconds:.2f} s")
    verdict("times reading the files", match_more.seconds / read_more.seconds)
    verdict("times the time", match_more.seconds / match.seconds, most=GROWTH * 1.1)


if __name__ == "__main__":
    compileall.compile_dir(Path(__file__).parents[1] / "src", quiet=1)
    with TemporaryDirectory() as folder:
        main(Path(folder))
