from datetime import date
from decimal import Decimal

import pytest

from brierbook.claims.coder import read
from brierbook.claims.quantities import Figure, Settled, read_threshold, settle
from brierbook.errors import AmbiguousError, UsageError
from brierbook.rules.claims.loading import built_in

RULES = built_in()
SERIES, DEADLINE = "City Count", date(2026, 12, 31)
SOON, LAST_DAY, TOO_LATE = date(2027, 2, 1), date(2027, 12, 31), date(2028, 1, 1)


def settled(text, figure, as_of=SOON, baseline=None):
    threshold = read_threshold(text, RULES, baseline=baseline and Decimal(baseline))
    return settle(
        threshold, series=SERIES, figure=figure, deadline=DEADLINE, as_of=as_of, rulebook=RULES
    )


def holds(text, values, baseline=None):
    figures = [Figure(SERIES, Decimal(value), SOON) for value in values.split()]
    return [settled(text, each, baseline=baseline).state == "occurred" for each in figures]


def check(rule, text, true, false, baseline=None):
    assert read_threshold(text, RULES, baseline=baseline and Decimal(baseline)).rule == rule
    assert all(holds(text, true, baseline))
    assert not any(holds(text, false, baseline))


def test_q1_no_other_series_stands_in():
    assert settled("100 clinics", Figure("city  count", Decimal(100), SOON)).state == "occurred"
    with pytest.raises(UsageError, match="Only “City Count”"):
        settled("100 clinics", Figure("Town Count", Decimal(100), SOON))


@pytest.mark.parametrize(
    "case",
    [
        ("There will be more than 500 clinics in 2026.", "501 9000", "500 499"),
        ("There will be fewer than 1,200 by March 31, 2026.", "1199 0", "1200"),
        ("Inflation will fall below 2% within 18 months.", "1.9", "2 2.1"),
        ("Inflation will fall from 4% to 2%.", "2 -1", "2.1"),
        ("Prices will fall by more than 10%.", "-10.5 -50", "-10 15"),
        ("The S&P 500 will rise to 7,000.", "7000 9000", "6999"),
        ("Bitcoin will hit $150k.", "150000 400000", "149999"),
        ("Bitcoin will go to $200,000.", "200000 400000", "199999"),
        ("Inflation will reach 2%.", "2 1", "2.1", "3.5"),
        ("Sales will go up.", "81", "80 79", "80"),
        ("Sales will go down.", "-0.1", "0 1"),
        ("Sales will double.", "160 300", "159", "80"),
    ],
)
def test_q2_a_direction_is_decided_at_its_threshold(case):
    check("Q2", *case)


@pytest.mark.parametrize(
    "case",
    [
        ("There will be 500 clinics by 2026.", "400 600", "399.9 600.1"),
        ("Inflation will be 3.5% in Q2 2026.", "2.8 4.2", "2.79 4.21"),
        ("There is a 70% chance of growth of -1%.", "-0.8 -1.2", "1 -0.79"),
        ("It will win twenty-five seats.", "20 30", "19 31"),
        ("Sales will fall 10%.", "-8 -12", "10 -13"),
    ],
)
def test_q3_a_bare_number_has_a_band_of_a_fifth(case):
    check("Q3", *case)


@pytest.mark.parametrize(
    "case",
    [
        ("Sales will be $2–3 million.", "2000000 3000000", "1999999 3000001"),
        ("Sales will be between 500,000 and 2 million.", "500000", "499999 2000001"),
        ("It will win at least forty seats.", "40 400", "39"),
        ("It will win 40 or more seats.", "40 400", "39"),
        ("It will be no more than 5%.", "5 0", "5.1"),
        ("It will be about 50.", "40 60", "39 61"),
    ],
)
def test_q4_a_range_has_its_ends_and_about_has_the_band(case):
    check("Q4", *case)


def test_q5_a_series_that_is_a_year_late_is_unresolvable():
    def state(published_on, as_of):
        figure = published_on and Figure(SERIES, Decimal(100), published_on)
        return settled("100 clinics", figure, as_of).state

    assert state(None, LAST_DAY) is None
    assert state(LAST_DAY, SOON) is None
    assert state(LAST_DAY, TOO_LATE) == "occurred"
    assert state(None, TOO_LATE) == state(TOO_LATE, TOO_LATE) == "unresolvable"


@pytest.mark.parametrize("value", [121, 100_000])
def test_q6_the_real_value_is_kept_and_a_near_miss_is_a_miss(value):
    found = settled("100 clinics", Figure(SERIES, Decimal(value), SOON))
    assert found == Settled("not_occurred", Decimal(value))


def test_a_threshold_is_not_guessed():
    assert read_threshold("The phase 3 trial will succeed in 2026.", RULES) is None
    with pytest.raises(AmbiguousError, match="“above 5%” or “below 2%”"):
        read_threshold("Rates will be above 5% with inflation below 2%.", RULES)
    with pytest.raises(AmbiguousError, match="starts from"):
        read_threshold("Sales will double.", RULES)


def test_the_coder_shows_a_plain_threshold():
    assert read("It will top $5 by 2026.", DEADLINE, RULES).threshold.words.text == "top $5"
    assert read("Windows 12 will ship in 2 to 3 years.", DEADLINE, RULES).threshold is None
