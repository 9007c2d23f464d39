"""The forward-skill scorecard, of files and of a ledger."""

import os
import unicodedata
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from brierbook import BrierbookError, score_foresight
from tests.sites import on_both
from tests.stand_ins import Answer

NOW = datetime(2031, 3, 3, 12, tzinfo=UTC)
NAMES = st.sampled_from(["Café", " CAFÉ ", "Ｃafé", "Cafe", "a b", "A\u00a0 B", "ab"])
TIMES = st.sampled_from([-9000, -8760, -8759, -30, -24, -13, -12, -1, 0, 5]).map(
    lambda hours: NOW + timedelta(hours=hours)
)


def counts(card):
    return card.prospective_hits, card.unmatched_count, card.retrospective_ineligible


def naive(said, seen):
    def pair(row):
        return tuple(" ".join(unicodedata.normalize("NFKC", n).casefold().split()) for n in row[:2])

    window, found = [row for row in said if NOW - timedelta(365) < row[2] <= NOW], []
    for own in set(map(pair, window)):
        first = min(row[2] for row in window if pair(row) == own)
        later = [
            row[2].date() > first.date() if row[3] else row[2] > first
            for row in seen
            if pair(row) == own and (row[2].date() <= NOW.date() if row[3] else row[2] <= NOW)
        ]
        found.append("open" if not later else "hit" if all(later) else "saturated")
    return tuple(map(found.count, ("hit", "open", "saturated")))


@given(
    st.lists(st.tuples(NAMES, NAMES, TIMES), min_size=1, max_size=12),
    st.lists(st.tuples(NAMES, NAMES, TIMES, st.booleans()), min_size=1, max_size=20),
)
def test_the_counts_are_those_of_a_naive_twin(said, seen):
    card = score_foresight(
        [{"drug": s, "disease": o, "recorded_at": at.isoformat()} for s, o, at in said],
        [
            {"drug": s, "disease": o, "registered_at": (at.date() if bare else at).isoformat()}
            for s, o, at, bare in seen
        ],
        as_of=NOW,
    )
    assert counts(card) == naive(said, seen)
    assert card.prospective_eligible == card.prospective_hits + card.unmatched_count


SAID = """
    drug,disease,recorded_at
    A,Fever,2020-01-10T09:00:00Z
    a,FEVER,2020-03-01T09:00:00Z
    B,Fever,2020-01-10T09:00:00Z
    C,Fever,2020-01-10T09:00:00Z
    D,Fever,2020-01-10T09:00:00Z
    E,Fever,2018-01-10T09:00:00Z
"""
SEEN = """
    nct_id,intervention,condition,first_submitted
    T1,A,Fever,2020-02-01
    T2,B,Fever,2020-01-10
    T3,B,Fever,2020-05-01
    T4,C 500 mg,Fever,2020-05-01
    T5,E,Fever,2020-05-01
"""


def test_the_command_never_gives_the_rate_alone(command, file):
    line = ("foresight", "score", file(SAID, "p.csv"), "--records", file(SEEN, "r.csv"))
    line += ("--as-of", "2020-06-01")
    card = command(*line, "--format", "json").json
    names = ("prospectiveHits", "unmatchedCount", "prospectiveEligible", "retrospectiveIneligible")
    assert [card[name] for name in (*names, "openShare")] == [1, 2, 3, 1, 0.75]
    wilson, interval = binomtest(1, 3).proportion_ci(method="wilson"), card["hitRateInterval"]
    assert (interval["low"], interval["high"]) == pytest.approx(tuple(wilson), abs=1e-4)
    assert "1 of 3 eligible pairs" in command(*line).out
    assert "T2" in command(*line, "--details").out


@pytest.mark.parametrize(
    ("registered", "standing"), [("", "saturated"), ("2020-01", "saturated"), ("2020-02", "hit")]
)
def test_a_vague_date_is_no_hit_unless_all_of_it_is_later(file, registered, standing):
    seen = file(f"drug,disease,registered_at\nA,Fever,{registered}\nZ,Z,2020-01-01\n", "r.csv")
    card = score_foresight(file(SAID), seen, as_of="2020-06-01", details=True)
    assert card.pairs[0].standing == standing


@pytest.mark.parametrize(
    ("said", "seen", "cause"),
    [
        (SAID + "    F,Fever,soon\n", SEEN, "soon"),
        (SAID + "    F,,2020-01-10\n", SEEN, "no object"),
        (SAID, SEEN + "    T6,D,Fever,last spring\n", "last spring"),
        ("drug,recorded_at\nA,2020-01-01\n", SEEN, "object"),
    ],
)
def test_no_row_that_could_bend_the_denominator_is_skipped(file, said, seen, cause):
    with pytest.raises(BrierbookError, match=cause):
        score_foresight(file(said, "p.csv"), file(seen, "r.csv"), as_of="2020-06-01")


@on_both
def test_a_ledger_is_matched_against_clinical_trials(ledger, world, clock):
    own, world.page_size = ledger.foresight, 1
    made = own.predict_all([("Examplin", name, None) for name in "ABCDEF"])
    own.predict("examplin", "a")
    world.register("Examplin 500 mg", ["A"], "2031-03-04", also=["EXAMPLIN"])
    world.register("Examplin", ["B"], "2031-03-01", posted="2031-03-09")
    world.register("Examplin", ["C"], "2031-03-03")
    world.register("Examplin", ["D"], None)
    world.register("Examplinib", ["E"], "2031-03-04")
    clock.wait(days=10)
    assert own.score().unchecked == 6
    assert (len(own.match("clinicaltrials.gov").found), len(world.asked("trials"))) == (4, 6)
    card = own.score(details=True)
    assert (counts(card), card.unchecked) == ((1, 2, 3), 0)
    assert (card.pairs[0].position, card.pairs[0].record) == (made[0].position, "NCT00000000")
    assert own.match("clinicaltrials.gov").found == []

    world.register("Examplin", ["A"], "2030-01-01")  # An earlier one comes to light.
    own.match("clinicaltrials.gov")
    ledger.rebuild()
    assert (counts(own.score()), bool(ledger.verify())) == ((0, 2, 4), True)
    clock.wait(days=360)
    assert counts(own.score()) == (0, 0, 0)


def test_a_pair_that_could_not_be_looked_up_is_said_to_be_so(ledger, world, file):
    world.faults["/trials"] = Answer(403)
    ledger.foresight.predict("Examplin", "A")
    assert not ledger.foresight.match("clinicaltrials.gov").complete
    assert ledger.foresight.score().unchecked == 1
    with pytest.raises(BrierbookError, match="could not be looked up"):
        score_foresight(file(SAID), "clinicaltrials.gov", as_of="2020-06-01")


def test_neither_an_old_date_nor_an_erasure_bends_a_ledgers_count(ledger, file):
    made, [note] = ledger.foresight.import_(file(SAID))
    ledger.foresight.match(file(SEEN, "r.csv"))
    assert (counts(ledger.foresight.score()), note.code) == ((0, 2, 3), "dates")
    ledger.erase(made[3].position)
    assert counts(ledger.foresight.score()) == (0, 2, 3)


def test_a_wrong_table_can_be_retracted(ledger, file):
    ledger.foresight.predict("A", "Fever")
    survey = ledger.foresight.match(file(SEEN))
    ledger.retract(survey.position - 1, reason="Another registry")
    assert counts(ledger.foresight.score()) == (0, 1, 0)


def test_similar_names_are_listed_apart_and_never_count(ledger, clock):
    if not os.environ.get("BRIERBOOK_EMBEDDINGS"):
        pytest.skip("there is no embedding model: set BRIERBOOK_EMBEDDINGS, or use .ci/with-model")
    ledger.foresight.predict_all([("metformin", name, None) for name in ("lung cancer", "asthma")])
    clock.wait(days=5)
    seen = [
        {"drug": "Metformin hydrochloride", "disease": name, "registered_at": "2031-03-05"}
        for name in ("Cancer of the lung", "Broken ankle")
    ]
    ledger.foresight.match(seen, similar_names=True)
    card = ledger.foresight.score()
    assert counts(card) == (0, 2, 0)
    assert [(m.object, m.record_object) for m in card.similar] == [
        ("lung cancer", seen[0]["disease"])
    ]
