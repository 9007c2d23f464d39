"""Write a synthetic CSV: 1,000 forecasters, and 100 forecasts on each question, in random order.

Usage: python synthetic_file.py ROWS COLUMNS PATH
"""

import sys

import numpy as np
import polars as pl

FORECASTERS, NEW_YEAR, DAY = 1_000, 1_735_689_600, 86_400


def forecasts(rows: int) -> pl.DataFrame:
    random = np.random.default_rng(0)
    chance = random.beta(0.6, 0.6, rows // 100)
    happened = random.random(len(chance)) < chance
    opens = NEW_YEAR + DAY * random.integers(300, size=len(chance))
    question, who = random.integers(len(chance), size=rows), random.integers(FORECASTERS, size=rows)
    noise = random.normal(size=rows) * random.uniform(0.05, 0.3, FORECASTERS)[who]
    frame = pl.DataFrame(
        {
            "forecaster": who,
            "question": question,
            "probability": np.clip(chance[question] + noise, 0.001, 0.999).round(3),
            "made_at": opens[question] + random.integers(60 * DAY, size=rows),
            "closes_at": opens[question] + 60 * DAY,
            "outcome": happened[question],
        }
    )
    return frame.with_columns(
        pl.from_epoch("made_at").dt.strftime("%Y-%m-%dT%H:%M:%SZ"),
        pl.from_epoch("closes_at").dt.strftime("%Y-%m-%d"),
        forecaster=pl.format("user{}", "forecaster"),
        question=pl.format("q{}", "question"),
        outcome=pl.when("outcome").then(pl.lit("yes")).otherwise(pl.lit("no")),
    )


if __name__ == "__main__":
    forecasts(int(sys.argv[1])).select(sys.argv[2].split(",")).write_csv(sys.argv[3])
