"""Expected values come from the calendar. 5 March 2031 is a Wednesday."""

import subprocess
import sys
from contextlib import suppress
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brierbook.errors import AmbiguousError, BrierbookError, UsageError
from brierbook.formats.typed.chances import read_chance
from brierbook.formats.typed.moments import read_moment
from brierbook.formats.typed.predictions import Prediction, read_prediction

NOW = datetime(2031, 3, 5, 12, tzinfo=UTC)


def read(sentence, zone=UTC, **options):
    return read_prediction(sentence, now=NOW, zone=zone, **options)


@pytest.mark.parametrize(
    ("sentence", "title", "probability"),
    [
        ("Will we ship by Friday? 70%", "Will we ship by Friday?", 0.7),
        ("70%: it rains tomorrow", "it rains tomorrow", 0.7),
        ("I finish the draft by March 3 (60%)", "I finish the draft by March 3", 0.6),
        ("I finish by March 3 - 60%", "I finish by March 3", 0.6),
        ("70% chance that we win (2031)", "we win (2031)", 0.7),
        ("I'm 90% sure we win", "we win", 0.9),
        ("Will inflation top 3% by June? 20%", "Will inflation top 3% by June?", 0.2),
        ("20%: inflation tops 3%", "inflation tops 3%", 0.2),
        ("70% of us vote, 1 in 4", "70% of us vote", 0.25),
        ("We win. 0,7", "We win", 0.7),
        ("We win with probability .7", "We win", 0.7),
        ("Will we win? (0%)", "Will we win?", 0),
        ("Will we win? - 5%", "Will we win?", 0.05),
    ],
)
def test_the_probability_leaves_the_title(sentence, title, probability):
    assert read(sentence, find_date=False) == Prediction(title, probability, None)


@pytest.mark.parametrize(
    "sentence",
    [
        *["Will inflation exceed 3%?", "Inflation will be above 3%", "Will it rain?", "", "70%"],
        *["70% of us vote", "Growth is 2 - 3%", "Will it rain? 60-70%", "Will it rain? -5%"],
        *["Will it rain? 70", "Will it rain? 150%", "Final score: 1", "? 70%", "Rates hit 3,5%"],
        pytest.param("a" * 5000 + "? 70%", id="huge"),
    ],
)
def test_refusals(sentence):
    with pytest.raises(UsageError):
        read(sentence)


@pytest.mark.parametrize(
    ("frame", "words", "closes"),
    [
        ("Will we ship {}?", "by Friday", "2031-03-07"),
        ("Will we ship {}?", "before Friday", "2031-03-06"),
        ("Will we ship {}?", "on or before Friday", "2031-03-07"),
        ("Will we ship {}?", "by next Friday", "2031-03-14"),
        ("Will we ship {}?", "before March 2032", "2032-02-29"),
        ("Will we ship {}?", "before June", "2031-05-31"),
        ("Will we ship {}?", "before the end of June", "2031-06-30"),
        ("Will we ship {}?", "by the end of the year", "2031-12-31"),
        ("Will we ship {}?", "by March 14, 2032", "2032-03-14"),
        ("Will we ship {}?", "in 2033", "2033-12-31"),
        ("Will we ship {}?", "within 3 weeks", "2031-03-26"),
        ("Will we ship {}?", "in the next month", "2031-04-05"),
        ("Will we ship {}?", "next month", "2031-04-30"),
        ("Will we ship {}?", "today", "2031-03-05"),
        ("Will we ship {}?", "by 5pm on Friday", "2031-03-07T17:00:00+00:00"),
        ("{} it rains.", "Tomorrow", "2031-03-06"),
        ("{}, will GPT-5.1 have 2040 users?", "By Q3", "2031-09-30"),
        ("Will May resign {}?", "in May", "2031-05-31"),
        ("Will sales {} beat those in 2024?", "in 2032", "2032-12-31"),
        ("Will it be warmer {} than in January?", "in April", "2031-04-30"),
        ("Will it be up {} compared to today?", "by June", "2031-06-30"),
        ("Will it slip by 3 weeks {}?", "this year", "2031-12-31"),
    ],
)
def test_deadlines(frame, words, closes):
    said = read(f"{frame.format(words)} 70%")
    assert said.closes.isoformat() == closes


def test_deadlines_are_in_the_zone():
    auckland = ZoneInfo("Pacific/Auckland")
    assert read("Rain tomorrow? 5%", auckland).closes == date(2031, 3, 7)
    assert read("Rain by Friday 5pm? 5%", auckland).closes == datetime(2031, 3, 7, 4, tzinfo=UTC)


@pytest.mark.parametrize(
    "claim",
    [
        *["May resigns", "The S&P hits 2040", "We get 2040 users", "We grow by 2040 users"],
        *["It closes at 2040", "It rises by $2040", "It rises by 5000", "It runs on GPT-5.1"],
        *["2033 sales beat those in 2024", "We shipped in 2024", "They vote on May"],
        *["A book by June Carter wins", "It is in May's speech", "USA Today folds"],
        *["We are on Saturday Night Live", "I run a mile in 4:30", "We beat this year's record"],
        *["In March 20 people quit", "By June 2040 users have left"],
        # Taking the part that is understood would give a wrong date.
        *["Done by March 32", "Done by Friday or Monday", "Done by Friday next week"],
        *["Done within 3 weeks of launch", "Done 2 weeks before Christmas", "Done by March 3-5"],
        *["Done the day after tomorrow", "Done early next year", "Done by Friday 5pm CST"],
        *["Done by the start of next month", "Done on Friday the 13th", "Done by Friday at 5"],
        *["Done by March 14, 32", "Done in a year and a half", "Done by 5pm London time"],
        *["Done a week on Friday", "Done by Friday (5pm)"],
    ],
)
def test_no_deadline(claim):
    said = read(f"{claim}? 70%")
    assert said.closes is None


@pytest.mark.parametrize("claim", ["We ship by June and sell by July", "We ship by 03/04/2032"])
def test_a_doubtful_deadline_points_to_the_option(claim):
    with pytest.raises(AmbiguousError, match="--closes"):
        read(f"{claim}? 70%")


def test_two_probabilities_are_refused():
    with pytest.raises(AmbiguousError, match="“70%” or “3%”"):
        read("70%: inflation is high (3%)")


WORDS = "by in before next end of the ago 0 3 31 2031 9999 0000 May Friday 5pm 24:00 days years Q2"
WORDS += " hours 1/2/2031 9999-12-31 0001-01-01 +14:00 % ? ( ² ٣ İ"


@given(st.text() | st.lists(st.sampled_from(WORDS.split()), max_size=5).map(" ".join))
def test_any_text_is_read_or_refused(text):
    for attempt in (
        lambda: read_chance(text),
        lambda: read_moment(text, now=NOW, zone=UTC, prefer="past", what="--at"),
        lambda: read(text),
        lambda: read(f"Done by {text}? 5%"),
    ):
        with suppress(BrierbookError):
            attempt()


def test_nothing_slow_is_loaded():
    script = """
import sys
from datetime import UTC, datetime
from brierbook.formats.typed.predictions import read_prediction
assert read_prediction("Done by 2999-03-14? 70%", now=datetime.now(UTC), zone=UTC).closes
assert not {"numpy", "polars", "dateparser"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
