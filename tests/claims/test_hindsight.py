from dataclasses import asdict
from datetime import date

import pytest

from brierbook.claims.hindsight import scan
from brierbook.rules.claims.loading import BUILT_IN, built_in

QUOTE = "The first bid was rejected, but it will be approved by 1 March 2024."


def flagged(**fields):
    flags = scan(fields, quote=QUOTE, said_on=date(2023, 6, 1), deadlines=[date(2024, 12, 31)])
    return [(flag.field, flag.words.text) for flag in flags]


@pytest.mark.parametrize(
    ("note", "words"),
    [
        ("The drug was later approved.", "was later approved"),
        ("It hasn’t been approved.", "hasn’t been approved"),
        ("As it turned out, the label is narrow.", "turned out"),
        ("He was right.", "was right"),
        ("The trial missed its primary endpoint.", "missed its primary endpoint"),
        ("See the letter of 9 August 2024.", "9 August 2024"),
    ],
)
def test_outcome_words_and_later_days_are_flagged(note, words):
    assert flagged(proposition="FDA approves it.", note=note) == [("note", words)]


@pytest.mark.parametrize(
    "note",
    [
        "True if it is approved by 2024-12-31.",
        "The speaker's own date is March 1, 2024.",
        "The first bid was rejected on 2 May 2023.",
    ],
)
def test_the_speakers_words_the_deadline_and_the_past_are_clean(note):
    assert flagged(note=note) == []


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_templates_are_clean(name):
    assert [flag for each in built_in(name).templates for flag in flagged(**asdict(each))] == []
