from datetime import date
from hashlib import sha256

import pytest
from scipy.stats import binomtest

from brierbook.claims.finder import missed, sample, sift
from brierbook.claims.sentences import sentences
from brierbook.errors import UsageError
from brierbook.formats.texts.documents import Document
from brierbook.rules.claims.loading import built_in

FORECASTS = [
    "The bridge will open.",
    "I give it a 30% chance.",
    "The mayor is out by March.",
    "Fares are set to rise.",
    "Completion: 2027.",
]
OTHERS = ["It rained in March.", "There is no political will.", "It was built in 1999."]


def document(text, title="Notes", published=date(2025, 12, 30)):
    return Document(name="a", title=title, published=published, link=None, text=text, source=b"")


def texts(found):
    return [words.text for words in found]


def test_every_sentence_is_a_candidate_or_set_aside():
    text = " ".join(sorted(FORECASTS + OTHERS))
    found = sift(document(text), built_in())
    assert (texts(found.candidates), texts(found.set_aside)) == (sorted(FORECASTS), sorted(OTHERS))
    assert [text[words.start : words.end] for words in found.candidates] == sorted(FORECASTS)
    assert not found.annual_list


def test_all_of_a_list_for_the_year_is_proposed():
    listed = sift(document("1. The bridge opens", "Ten 2026 Predictions"), built_in())
    assert (texts(listed.candidates), listed.annual_list) == (["The bridge opens"], True)
    assert not sift(document("1. It opened", "Grading my 2025 predictions"), built_in()).candidates


@pytest.mark.parametrize(
    "marked",
    [
        "Dr. J. Lee of Acme Inc. says 3.5% is high.| So do I.",
        "It is big in the U.S.| The U.S. Senate disagrees.",
        "He said “it will open.”| “Really?” she asked.",
        "A line that\nwraps|\n\nA heading|\n\nThe end",
        "It opens on Jan. 5, e.g. Monday.| It rose to 12.| Then it fell!",
    ],
)
def test_sentences_end_where_a_reader_ends_them(marked):
    assert texts(sentences(marked.replace("|", ""))) == [each.strip() for each in marked.split("|")]


def test_the_sample_follows_the_stated_rule():
    # The method's own re-read was of 69 in 342.
    lowest = sorted(range(342), key=lambda at: sha256(f"7:{at}".encode()).hexdigest())[:69]
    drawn, other = (sample(range(342), seed=seed, share=0.2) for seed in (7, 8))
    assert drawn == sorted(lowest) != other
    assert [len(sample(range(n), seed=7, share=0.2)) for n in (0, 1, 15)] == [0, 1, 3]
    with pytest.raises(UsageError, match="from 0 to 1"):
        sample("abc", seed=7, share=20)


@pytest.mark.parametrize("admitted", [0, 5])
def test_missed_forecasts_are_estimated_from_the_sample(admitted):
    wilson = binomtest(admitted, 69).proportion_ci(method="wilson")
    found = missed(set_aside=342, reread=69, admitted=admitted)
    assert found.value == pytest.approx(342 * admitted / 69)
    assert (found.low, found.high) == pytest.approx([admitted + 273 * end for end in wilson])


def test_a_full_re_read_is_exact_and_none_says_nothing():
    found = missed(set_aside=10, reread=10, admitted=2)
    assert (found.low, found.value, found.high) == (2, 2, 2)
    assert missed(set_aside=10, reread=0, admitted=0) is None
