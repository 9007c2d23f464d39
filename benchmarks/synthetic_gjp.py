"""Write synthetic files in the Good Judgment Project's layout, with a row for each option.

Usage: python synthetic_gjp.py ROWS FOLDER
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl

FORECASTERS, NEW_YEAR, DAY = 1_000, 1_325_376_000, 86_400
OPTIONS = {2: "(a) Yes, (b) No", 4: "(a) North, (b) South, (c) East, (d) West"}
# As in the real files, a fifth of the questions have more than two options.
WIDE, WITHDRAWN = 0.2, 0.01


def write(rows: int, folder: Path) -> None:
    random = np.random.default_rng(0)
    size = rows // 240  # Which gives each question 100 forecasts, as in our own synthetic file.
    options = np.where(random.random(size) < WIDE, 4, 2)
    opens = NEW_YEAR + DAY * random.integers(300, size=size)
    day = "%-m/%-d/%y"
    pl.DataFrame({"id": range(size), "n_opts": options, "opens": opens}).select(
        ifp_id=pl.format("{}-0", "id"),
        q_text=pl.format("Synthetic question {}", "id"),
        q_status=pl.lit("closed"),
        date_start=pl.from_epoch("opens").dt.strftime(day),
        date_to_close=pl.from_epoch(pl.col("opens") + 60 * DAY).dt.strftime(day),
        date_closed=pl.from_epoch(pl.col("opens") + 60 * DAY).dt.strftime(day),
        outcome=pl.Series(list("abcd")).gather(random.integers(options)),
        n_opts="n_opts",
        options=pl.col("n_opts").replace_strict(OPTIONS),
    ).write_csv(folder / "ifps.csv")

    question = random.integers(size, size=rows // 2)
    question = question[: np.searchsorted(np.cumsum(options[question]), rows, side="right")]
    forecasts = len(question)
    of_row = np.repeat(np.arange(forecasts), options[question])
    frame = pl.DataFrame(
        {
            "question": question[of_row],
            "user": random.integers(FORECASTERS, size=forecasts)[of_row],
            "forecast": of_row,
            "withdraws": (random.random(forecasts) < WITHDRAWN)[of_row],
            "at": (opens[question] + random.integers(60 * DAY, size=forecasts))[of_row],
            "share": random.random(len(of_row)),
        }
    )
    frame.select(
        ifp_id=pl.format("{}-0", "question"),
        ctt=pl.lit("1a"),
        cond=1,
        training=pl.lit("a"),
        team=None,
        user_id=pl.col("user").cast(pl.String),
        forecast_id="forecast",
        fcast_type=pl.col("withdraws").cast(int) * 4,
        answer_option=pl.int_range(pl.len())
        .over("forecast")
        .replace_strict(range(4), list("abcd")),
        value=(pl.col("share") / pl.col("share").sum().over("forecast")).round(3),
        fcast_date=pl.from_epoch("at").dt.strftime("%F"),
        expertise=1,
        q_status=pl.lit("closed"),
        viewtime=None,
        year=1,
        timestamp=pl.from_epoch("at").dt.strftime("%F %T"),
    ).write_csv(folder / "survey_fcasts.yr1.csv", quote_style="non_numeric", null_value="NA")


if __name__ == "__main__":
    write(int(sys.argv[1]), Path(sys.argv[2]))
