"""What a competent analyst would write to get the same figures from the usual libraries.

It validates nothing, and leaves out the intervals on adjusted scores and the rank ranges.
"""

import json
import sys
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse, stats
from scipy.sparse.linalg import lsqr
from sklearn.calibration import calibration_curve
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import brier_score_loss, log_loss


def scorecard(rows: pd.DataFrame) -> dict[str, Any]:
    p, happened = rows["probability"].to_numpy(), rows["happened"].to_numpy()
    brier, uncertainty = brier_score_loss(happened, p), happened.var()
    interval = stats.bootstrap(
        (rows["brier"].to_numpy(),), np.mean, n_resamples=2000, method="percentile", rng=0
    ).confidence_interval
    recalibrated = brier_score_loss(happened, IsotonicRegression().fit_transform(p, happened))
    hits = ((p > 0.5) == happened)[p != 0.5]
    return {
        "brier": brier,
        "interval": list(interval),
        "log_loss": log_loss(happened, p),
        "skill": 1 - brier / uncertainty,
        "hit_rate": [
            hits.mean(),
            *stats.binomtest(hits.sum(), len(hits)).proportion_ci(0.95, "wilson"),
        ],
        "calibration": np.array(
            calibration_curve(happened, p, n_bins=10, strategy="uniform")
        ).tolist(),
        "miscalibration": brier - recalibrated,
        "discrimination": uncertainty - recalibrated,
    }


def adjusted(rows: pd.DataFrame) -> dict[str, float]:
    (who, names), (what, _) = pd.factorize(rows["forecaster"]), pd.factorize(rows["question"])
    ones, index = np.ones(len(rows)), np.arange(len(rows))
    design = sparse.block_array(
        [
            [sparse.csr_array((ones, (index, who))), sparse.csr_array((ones, (index, what)))],
            [sparse.eye_array(len(names)) * 10**0.5, None],
        ],
        format="csr",
    )
    effects = lsqr(design, np.append(rows["brier"], np.zeros(len(names))), atol=1e-10, btol=1e-10)[
        0
    ]
    return dict(zip(names, rows["brier"].mean() + effects[: len(names)], strict=True))


if __name__ == "__main__":
    table = pd.read_csv(sys.argv[1])
    table["made_at"] = pd.to_datetime(table["made_at"], format="ISO8601")
    table = table.sort_values("made_at", kind="stable")
    table = table.drop_duplicates(["forecaster", "question"], keep="last")
    table["happened"] = (table["outcome"] == "yes").astype(int)
    table["brier"] = (table["probability"] - table["happened"]) ** 2
    cards = {name: scorecard(rows) for name, rows in table.groupby("forecaster")}
    for name, value in adjusted(table).items():
        cards[name]["adjusted"] = value
    json.dump(cards, sys.stdout)
