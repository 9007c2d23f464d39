"""Every figure that was worked out for the sample exports comes out of the command."""

import csv
import json
from collections import defaultdict

import polars as pl
import pytest
from pytest import approx

import brierbook

SAMPLES = [
    ("fatebook-forecasts.csv", [], "Fatebook"),
    ("predictionbook/my_predictions.json", [], "PredictionBook"),
    ("predictionbook/my_predictions.csv", [], "PredictionBook"),
    ("manifold/", [], "Manifold"),
    ("gjp/", [], "Good Judgment"),
    ("hubverse/", [], "hubverse"),
    ("forecastbench/", [], "ForecastBench"),
    ("sheets/personal_us.csv", [], None),
    ("sheets/personal_eu.csv", [], None),
    ("sheets/form_responses_wide.csv", ["sheets/form_answers.csv"], "as a form"),
]


@pytest.fixture
def expected(data):
    return json.loads((data / "samples" / "expected.json").read_text())


@pytest.fixture
def score(data, command):
    def run(*names, flags=()):
        paths = [data / "samples" / name for name in names]
        return command("score", *paths, "--rule", "last", *flags, "--format", "json").json

    return run


def assert_means(cards, expected):
    assert {card["name"]: (card["n"], card["brier"]["value"]) for card in cards} == {
        name: (figures["count"], approx(figures["mean_brier"], abs=1e-6))
        for name, figures in expected.items()
    }


def notes(result, code):
    return " ".join(note["text"] for note in result["notes"] if note["code"] == code)


def test_no_sample_is_forgotten(expected):
    assert expected.keys() - {name for name, *_ in SAMPLES} == {"_rule", "sheets/pundit_claims.csv"}


@pytest.mark.parametrize(("name", "others", "recognised"), SAMPLES, ids=[s[0] for s in SAMPLES])
def test_means_and_question_scores(score, expected, name, others, recognised):
    result, figures = score(name, *others, flags=["--details"]), expected[name]["forecasters"]
    assert_means(result["forecasters"], figures)
    briers = defaultdict(list)
    for detail in result["details"]:
        if detail["brier"] is not None:
            briers[detail["forecaster"]].append(detail["brier"])
    assert {who: sorted(scores) for who, scores in briers.items()} == {
        who: approx(sorted(each["question_scores"]), abs=1e-6) for who, each in figures.items()
    }
    assert recognised in notes(result, "format") if recognised else not notes(result, "format")
    rows = result["rows"]
    assert rows["read"] == rows["used"] + len(rows["skipped"])


def test_fatebook_without_its_options(score, expected):
    figures = expected[name := "fatebook-forecasts.csv"]
    result = score(name, flags=["--by", "kind"])
    [binary] = [group for group in result["groups"] if group["by"] == {"kind": "binary"}]
    assert_means(binary["forecasters"], figures["binary_questions_only"])
    assert result["rows"]["read"] == figures["rows"]
    # The multiple-choice question is one in the expected figures, and three here.
    counts = result["question_counts"]
    assert counts["scored"] + counts["open"] + counts["annulled"] == figures["questions"] + 2


@pytest.mark.parametrize("questions", ["ifps.csv", "ifps_as_published.csv"])
def test_either_list_of_good_judgment_questions(score, expected, questions):
    result = score("gjp/survey_fcasts.yr1.csv", f"gjp/{questions}")
    assert_means(result["forecasters"], expected["gjp/"]["forecasters"])


def test_hubverse_quantiles(score, expected):
    assert {c["name"]: (c["numeric_n"], c["wis"]) for c in score("hubverse")["forecasters"]} == {
        name: (figures["count"], approx(figures["mean_wis"], abs=1e-6))
        for name, figures in expected["hubverse/"]["quantile"].items()
    }


def test_forecastbench_bots_with_gaps_imputed(score, expected):
    cards = score("forecastbench", flags=["--missing", "impute"])["forecasters"]
    assert_means(
        [card for card in cards if card["name"].startswith("bot")],
        expected["forecastbench/"]["bots_with_missing_imputed_at_half"],
    )


def test_what_the_sheets_must_report(score):
    def reasons(result):
        return {row["line"]: row["reason"] for row in result["rows"]["skipped"]}

    assert reasons(score("sheets/personal_us.csv")) == {
        10: "probability “likely” is not a number",
        11: "it is a summary row",
    }
    form = score("sheets/form_responses_wide.csv", "sheets/form_answers.csv")
    assert reasons(form) == {
        5: "probability 150 is outside 0 to 100%",
        6: "late: made after the question closed",
    }
    assert "(lines 2 and 4)" in notes(form, "spellings")


def test_prices_and_means_are_labelled(score):
    assert "prices, not beliefs" in notes(score("manifold"), "prices")
    assert "not your own" in notes(score("predictionbook/my_predictions.csv"), "crowd")


def test_the_market_of_a_published_round(data, command):
    folder = data / "forecastbench"
    market = json.loads((folder / "expected.json").read_text())["market"]
    [card] = command("score", *folder.glob(f"{market['round']}*"), "--format", "json").json[
        "forecasters"
    ]
    assert (card["name"], card["n"]) == ("market", market["n"])
    assert card["brier"]["value"] == approx(market["brier"], abs=1e-9)


@pytest.mark.parametrize(
    ("name", "n", "brier"),
    [("world_cup_matches_men", 176, 0.268766), ("nfl_games", 1882, 0.220826)],
)
def test_matches_with_a_column_for_each_result(data, command, name, n, brier):
    path = data / "fivethirtyeight" / f"{name}.csv"
    [card] = command("score", path, "--format", "json").json["forecasters"]
    assert (card["n"], card["brier"]["value"]) == (n, approx(brier, abs=1e-6))


def test_the_first_week_of_good_judgment_against_a_plain_loop(data, command, tmp_path):
    def rows(name):
        with (data / "gjp" / name).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    questions = {row["ifp_id"]: row for row in rows("ifps.csv")}
    forecasts, last = defaultdict(list), defaultdict(dict)
    for row in rows("survey_fcasts_mini.yr1.csv"):
        forecasts[row["timestamp"], row["forecast_id"]].append(row)
    for _, options in sorted(forecasts.items()):
        who, question = options[0]["user_id"], questions[options[0]["ifp_id"]]
        if who != "NULL" and len(options) == int(question["n_opts"]):
            misses = (
                float(o["value"]) - (o["answer_option"] == question["outcome"]) for o in options
            )
            last[who][question["ifp_id"]] = sum(miss**2 for miss in misses) / 2

    report = tmp_path / "report.html"
    result = command(
        "score", data / "gjp", "--rule", "last", "--report", report, "--format", "json"
    )
    assert {card["name"]: card["brier"]["value"] for card in result.json["forecasters"]} == approx(
        {who: sum(scores.values()) / len(scores) for who, scores in last.items()}
    )
    assert "Who will be inaugurated as President of Russia" in report.read_text()


def test_a_flu_season_scores_as_it_does_when_joined_by_hand(data, command, tmp_path):

    folder, report = data / "flusight", tmp_path / "report.html"
    truth = pl.read_csv(folder / "target-hospital-admissions.csv", infer_schema=False)
    rows = pl.read_csv(folder / "us_2024-25_quantiles.csv.gz").join(
        truth.select("location", target_end_date="date", outcome="value"),
        ["location", "target_end_date"],
    )
    # These figures are checked against scoringrules in test_real_data.py.
    joined = brierbook.score(
        rows, columns={"question": "reference_date+horizon", "quantile": "output_type_id"}
    )
    cards = command("score", folder, "--report", report, "--format", "json").json["forecasters"]
    assert len(cards) == 48
    assert {c["name"]: c["wis"] for c in cards} == approx({c.name: c.wis for c in joined})
    assert "FluSight-ensemble" in report.read_text()
