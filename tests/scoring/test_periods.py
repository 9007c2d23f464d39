from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import brierbook


def question(opens, closes, known=None):
    return {
        "probability": 0.5,
        "outcome": 1,
        "made_at": opens,
        "closes_at": closes,
        "known_at": known,
    }


@pytest.mark.parametrize(
    ("times", "period"),
    [
        (("2022-01-01", "2022-12-31", "2023-03-30"), "2022"),
        (("2022-06-01", "2023-01-03"), "2022"),
        (("2022-06-01", "2023-01-04"), "2022-2023"),
        (("2022-06-01", "2022-12-31", "2023-04-10"), "2022"),
        (("2022-06-01", "2022-12-31", "2023-04-11"), "2022-2023"),
        (("2022-06-01", "2025-06-01", "2022-07-01"), "2021-2025"),
        (("2019-06-01", "2022-06-01"), "2016-2025"),
        (("2024-06-01", "2027-06-01"), "2024-2028"),
        (("2024-06-01", "2050-06-01"), "2024-2053"),
    ],
)
def test_the_shortest_period_that_fits(times, period):
    assert brierbook.score([question(*times)], by="period").groups[0].by == {"period": period}


@given(st.integers(0, 20_000), st.integers(0, 15_000), st.integers(-400, 900))
def test_every_question_fits_its_period(opened, life, delay):
    opens = datetime(1990, 1, 1, tzinfo=UTC) + timedelta(opened)
    closes, known = opens + timedelta(life), opens + timedelta(life + delay)
    [group] = brierbook.score([question(opens, closes, max(known, opens))], by="period").groups
    years = [int(year) for year in group.by["period"].split("-")]
    start, end = (datetime(year, 1, 1, tzinfo=UTC) for year in (years[0], years[-1] + 1))
    assert start <= opens < end
    assert closes <= end + timedelta(3)
    assert known <= end + timedelta(100)


def test_every_question_is_scored_in_exactly_one_period():
    random, start = np.random.default_rng(0), datetime(2000, 1, 1, tzinfo=UTC)
    days = np.cumsum(random.integers([1500, 1500, 300], size=(60, 3)), axis=1)
    table = [
        {"question": n, **question(*(start + timedelta(d) for d in row))}
        for n, row in enumerate(days.tolist())
    ]
    periods = [group.by["period"] for group in brierbook.score(table, by="period").groups]
    scored = [
        key
        for p in periods
        for key in brierbook.score(table, period=p, details=True).details["question"]
    ]
    assert sorted(map(int, scored)) == list(range(60))


def test_a_period_waits_for_the_scheduled_close():
    scores = brierbook.score(
        [question("2022-01-01", "2022-12-31", "2022-03-01")], period=2022, as_of="2022-06-01"
    )
    assert (scores.question_counts.waiting, scores.period) == (1, "2022")


def test_years_are_those_of_the_time_zone():
    scores = brierbook.score(
        [question("2025-01-01", "2025-12-31")], by="period", timezone="Europe/Paris"
    )
    assert scores.groups[0].by == {"period": "2025"}


def test_an_empty_period_names_the_others():
    scores = brierbook.score([question("2025-01-01", "2026-06-01")], period=2025)
    assert "The periods here are 2025-2026." in [note.text for note in scores.notes]
