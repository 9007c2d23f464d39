import pytest
from pytest import approx

import brierbook
from tests.books import random_book


def briers(scores):
    return [
        (*group.by.values(), approx(group.forecasters[0].brier.value)) for group in scores.groups
    ]


def test_a_group_scores_as_its_questions_would_alone():
    book = random_book(2, questions=30, forecasts=200)
    groups = brierbook.score(book, by="domain").groups
    assert [group.by for group in groups] == [{"domain": "x"}, {"domain": "y"}]
    for group in groups:
        keys = {q["question"] for q in book["questions"] if q["domain"] == group.by["domain"]}
        alone = brierbook.score(
            {**book, "forecasts": [f for f in book["forecasts"] if f["question"] in keys]}
        )
        for card in group.forecasters:
            theirs = alone[card.name]
            assert (card.brier.value, card.adjusted.value) == approx(
                (theirs.brier.value, theirs.adjusted.value)
            )


def test_each_revision_counts_at_its_own_horizon(file):
    path = file("""
        question,probability,made_at,closes_at,outcome
        q,0.1,2023-06-01,2025-01-31,yes
        q,0.5,2024-12-31,2025-01-31,yes
        q,0.7,2025-01-23,2025-01-31,yes
        q,0.9,2025-01-24,2025-01-31,yes
    """)
    assert briers(brierbook.score(path, by="horizon", rule="last")) == [
        ("up to 7 days", 0.01),
        ("up to 30 days", 0.09),
        ("up to a year", 0.25),
        ("over a year", 0.81),
    ]


def test_months_are_those_of_the_close_or_else_the_forecast_in_the_given_zone():
    table = [
        {"probability": 0.9, "outcome": 1, "made_at": "2024-06-01", "closes_at": "2024-12-31"},
        {"probability": 0.8, "outcome": 1, "made_at": "2025-03-01T02:00:00Z"},
        {"probability": 0.7, "outcome": 1},
    ]
    scores = brierbook.score(table, by=["year", "month"], timezone="America/New_York")
    assert briers(scores) == [
        ("2024", "2024-12", 0.01),
        ("2025", "2025-02", 0.04),
        (None, None, 0.09),
    ]


def test_any_column_sorts_naturally_and_beats_a_derived_one():
    table = [{"probability": 0.5, "outcome": 1, "Horizon": h} for h in (10, 9, "b", "A", None)]
    labels = [group.by["horizon"] for group in brierbook.score(table, by="horizon").groups]
    assert labels == ["9", "10", "A", "b", None]


def test_a_blank_is_not_filled_from_another_forecasters_row():
    row = {"question": "q", "probability": 0.5, "outcome": 1}
    table = [{**row, "forecaster": "a", "team": "red"}, {**row, "forecaster": "b"}]
    assert brierbook.score(table, by="team").to_frame()["team", "forecaster"].rows() == [
        ("red", "a"),
        (None, "b"),
    ]


def test_an_unknown_column_lists_the_known():
    with pytest.raises(brierbook.BrierbookError, match=r"no column “teem”.*“team”.*“horizon”"):
        brierbook.score([{"probability": 0.5, "outcome": 1, "team": "x"}], by="teem")
