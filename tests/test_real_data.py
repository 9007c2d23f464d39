"""Published forecasts, against figures worked out independently of this project."""

import json

import pytest
from pytest import approx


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
