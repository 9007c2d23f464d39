"""A test that is fixed in advance, and read out once."""

from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import fisher_exact

from brierbook import BrierbookError
from brierbook.proofs.entries import Draft
from brierbook.scoring.contingency import fisher_greater
from tests import stand_ins
from tests.archive.test_broken_rules import forged
from tests.sites import on_both

PAIRS = [(f"Drug {n}", f"Illness {n % 5}") for n in range(12)]
TERMS = {"read_on": "2031-06-01", "stamp": False}


def records(pairs, day):
    return [{"drug": s, "disease": o, "registered_at": day} for s, o in pairs]


BEFORE = records([PAIRS[0], ("Drug 1", "Illness 2"), ("Drug 2", "Illness 1")], "2030-01-01")


@pytest.fixture
def own(ledger):
    ledger.foresight.predict_all([(*pair, None) for pair in [*PAIRS, PAIRS[3]]])
    return ledger.foresight


def arm(box, name):
    return [(pair.subject, pair.object) for pair in box.pairs if pair.arm == name]


@given(*[st.integers(0, 400)] * 4)
def test_fishers_test_is_scipys(a, b, c, d):
    expected = fisher_exact([[a, b], [c, d]], alternative="greater").pvalue
    assert fisher_greater((a, b), (c, d)) == pytest.approx(expected, rel=1e-8, abs=1e-200)


def test_the_controls_are_the_same_names_paired_anew(own):
    box = own.seal(BEFORE, **TERMS)
    ours, theirs = arm(box, "predictions"), arm(box, "controls")
    assert (box.registered, box.size + box.unpaired, PAIRS[0] in ours) == (1, 11, False)
    for side in (0, 1):
        assert Counter(p[side] for p in ours) == Counter(p[side] for p in theirs)
    assert len(set(theirs)) == box.size >= 8
    assert set(theirs).isdisjoint([*PAIRS, *((r["drug"], r["disease"]) for r in BEFORE)])


@on_both
def test_it_is_read_out_once_and_not_before_its_date(own, ledger, clock):
    box = own.seal(BEFORE, title="Spring", **TERMS)
    ours, theirs = arm(box, "predictions"), arm(box, "controls")
    later = BEFORE + records([*ours[:6], theirs[0]], "2031-05-31")
    later += records(theirs[1:2], "2031-03-03") + records(theirs[2:], "2031-06-01")
    clock.now = clock.now.replace(month=5, day=31, hour=23)
    with pytest.raises(BrierbookError, match="sealed until 1 June 2031"):
        own.read_out(box.position, later)
    clock.wait(days=9)
    with pytest.raises(BrierbookError, match="whole registry"):
        own.read_out(box.position, later[:1])

    read = own.read_out(box.position, later).readout
    table = [
        [read.prediction_hits, read.prediction_misses],
        [read.control_hits, read.control_misses],
    ]
    assert (table, read.void) == ([[6, box.size - 6], [1, box.size - 2]], 1)
    assert read.p_value == pytest.approx(fisher_exact(table, alternative="greater").pvalue)
    assert read.skill == (read.p_value <= 0.05)
    with pytest.raises(BrierbookError, match="done once"):
        own.read_out(box.position, later)
    ledger.rebuild()
    assert (own.lockbox(box.position).readout, bool(ledger.verify())) == (read, True)


def test_every_lockbox_is_listed_whatever_is_erased(own, ledger, clock):
    boxes = [own.seal(BEFORE, title=title, **TERMS) for title in ("One", "Two")]
    ledger.erase(boxes[0].position)
    ledger.erase(boxes[0].pairs[0].position)
    assert [box.position for box in own.lockboxes()] == [box.position for box in boxes]
    clock.wait(days=100)
    assert own.lockbox(boxes[0].position).overdue
    read = own.read_out(boxes[0].position, BEFORE).readout
    assert (read.prediction_hits, read.control_hits, bool(ledger.verify())) == (0, 2, True)


def test_what_is_known_already_is_not_sealed(own):
    own.match(records(PAIRS[5:6], "2030-01-01"))
    box = own.seal(BEFORE + records(PAIRS[6:7], "2031-05-01"), **TERMS)
    assert (box.registered, [note.code for note in box.notes]) == (3, ["ahead"])


def test_one_record_is_one_hit_and_a_strange_table_is_refused(own, clock):
    before = records([(drug, "A cold") for drug, _ in PAIRS], "2030-01-01")
    box = own.seal(before, **TERMS)
    clock.wait(days=100)
    with pytest.raises(BrierbookError, match="none of the subjects"):
        own.read_out(box.position, records([("A", "B")] * 20, "2031-04-01"))
    trial = [row | {"record": "T1"} for row in records(arm(box, "predictions")[:6], "2031-04-01")]
    read = own.read_out(box.position, before + trial).readout
    assert (read.prediction_hits, read.repeats, read.prediction_misses) == (1, 5, box.size - 6)


def test_sealing_stamps_it_or_says_that_it_could_not(own, tmp_path):
    with stand_ins.authority(tmp_path / "tsa") as authority:
        assert own.seal(BEFORE, read_on="2031-06-01", authority=authority.url).stamped_at
        authority.faults["/"] = stand_ins.Answer(403)
        box = own.seal(BEFORE, read_on="2031-06-01", authority=authority.url)
    assert (box.stamped_at, [note.code for note in box.notes]) == (None, ["unstamped"])


def test_what_cannot_be_sealed(ledger, world):
    ledger.foresight.predict_all([("A", "B", None), ("A", "C", None)])
    for terms, cause in [(TERMS, "nothing to seal"), ({"read_on": "today"}, "later day")]:
        with pytest.raises(BrierbookError, match=cause):
            ledger.foresight.seal("clinicaltrials.gov", **terms)
    assert ledger.foresight.lockboxes() == []


@pytest.mark.parametrize("rule", ["sealed until", "paired anew", "its terms", "only claimed"])
def test_a_log_that_breaks_a_lockboxs_rules_does_not_verify(own, ledger, clock, rule):
    at = own.seal(BEFORE, **TERMS).position
    with ledger._store.reading() as view:
        value = view.entry(at).value
    draft = {
        "sealed until": Draft("readout", {"registry": "table", "found": []}, {"lockbox": at}),
        "paired anew": Draft("lockbox", value | {"partners": value["predictions"]}),
        "its terms": Draft("lockbox", value | {"alpha": "0.5"}),
        "only claimed": replace(Draft("prediction", {}, {"forecaster": 2}), timing="claimed"),
    }[rule]
    position, wrong, why = forged(ledger, clock, draft)
    assert (wrong, rule in why) == (position, True), why


def test_the_commands(command, file):
    said = file("drug,disease\n" + "".join(f"{s},{o}\n" for s, o in PAIRS), "p.csv")
    seen = ("--records", file("drug,disease,date\nDrug 0,Illness 0,2020-01-01\n", "r.csv"))
    assert "12 predictions" in command("foresight", "import", said).out
    assert "entry" in command("foresight", "predict", "Drug X", "Illness X").out
    assert "1 registered before" in command("foresight", "match", *seen).out
    assert "0 of 12 eligible" in command("foresight", "score").out
    sealing = ("seal", *seen, "--read-on", "in 30 days", "--no-stamp", "--format", "json")
    at = command("foresight", *sealing).json["position"]
    assert "sealed until" in command("foresight", "read-out", at, *seen).err
    assert "1 lockbox has" in command("foresight", "lockboxes").out
    assert "controls" in command("foresight", "lockboxes", at).out
