"""Published forecasts, against figures worked out independently of this project."""

import json

import numpy as np
import polars as pl
import pytest
import scoringrules
from pytest import approx

import brierbook


def assert_holds(actual, expected, tolerance=1e-9):
    for key, value in expected.items():
        if isinstance(value, dict):
            assert_holds(actual[key], value, 1e-7 if key == "adjusted" else tolerance)
        else:
            assert actual[key] == approx(value, abs=tolerance), key


@pytest.mark.parametrize("source", ["fivethirtyeight", "forecastbench"])
def test_every_expected_figure(data, command, source):
    cases = json.loads((data / source / "expected.json").read_text())["cases"]
    assert cases
    for case in cases:
        result = command(
            "score", data / source / case["file"], *case["args"], "--format", "json"
        ).json
        cards = {card["name"]: card for card in result["forecasters"]}
        assert cards.keys() == case["forecasters"].keys()
        assert_holds(cards, case["forecasters"])


def test_tied_games_are_listed_by_line(data, command):
    path = data / "fivethirtyeight" / "nfl_games.csv"
    columns = ["--column", "probability=prob1", "--column", "outcome=prob1_outcome"]
    rows = command("score", path, *columns, "--format", "json").json["rows"]
    ties = [n for n, line in enumerate(path.read_text().splitlines(), 1) if line.endswith(",0.5")]
    assert [row["line"] for row in rows["skipped"]] == ties
    assert {row["reason"] for row in rows["skipped"]} == {"outcome 0.5 is neither yes nor no"}
    assert (rows["read"], rows["used"]) == (1889, 1882)


def test_time_averaged_scores_match_those_of_metaculus(data, command):
    expected = json.loads((data / "timed" / "expected.json").read_text())["details"]
    found = command("score", data / "timed" / "book.json", "--details", "--format", "json").json[
        "details"
    ]
    ours, theirs = (
        {f"{r['question']} {r['forecaster']}": r for r in rows} for rows in (found, expected)
    )
    assert ours.keys() == theirs.keys()
    assert_holds(ours, theirs, 1e-8)


def test_wis_of_flu_forecasts_agrees_with_scoringrules(data):
    truth = pl.read_csv(data / "flusight" / "target-hospital-admissions.csv", infer_schema=False)
    truth = truth.select(
        "location", target_end_date="date", outcome=pl.col("value").cast(float, strict=False)
    )
    rows = pl.read_csv(data / "flusight" / "us_2024-25_quantiles.csv.gz").join(
        truth, ["location", "target_end_date"]
    )
    columns = {"question": "reference_date+horizon", "quantile": "output_type_id"}
    scores = brierbook.score(rows, columns=columns, details=True, strict=True)

    keys = ["model_id", "reference_date", "horizon"]
    wide = rows.sort("output_type_id").group_by(keys).agg("value", pl.first("outcome"))
    levels, quantiles = (
        rows["output_type_id"].unique().sort().to_numpy(),
        np.array(wide["value"].to_list()),
    )
    wis = scoringrules.crps_quantile(wide["outcome"].to_numpy(), quantiles, levels)
    expected = {
        (model, f"{date} / {horizon}"): score
        for (model, date, horizon), score in zip(wide[keys].rows(), wis, strict=True)
    }
    assert len(expected) > 4000
    assert {
        (who, key): score
        for who, key, score in scores.details["forecaster", "question", "wis"].rows()
    } == approx(expected)
