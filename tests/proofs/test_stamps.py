import json
import sys
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brierbook.errors import ProofError
from brierbook.proofs.stamps import Attestation, Stamp, check
from tests.stand_ins import authority, in_block, mined, sha256

HELLO = b"Hello World!\n"
MINED = datetime(2015, 5, 28, 15, 41, 18, tzinfo=UTC)
EARLIER = datetime(2012, 1, 1, tzinfo=UTC)
EDITS = st.lists(
    st.tuples(st.integers(0, 9999), st.sampled_from([0, 1, 1, 1, 5]), st.binary(max_size=1)),
    min_size=1,
    max_size=2,
)


@pytest.fixture(scope="module")
def block(data):
    return json.loads((data / "proofs/ots/expected.json").read_text())["block"]


@pytest.fixture(scope="module")
def real(data, block):
    proof = (data / "proofs/ots/hello-world.txt.ots").read_bytes()
    return Stamp("opentimestamps", proof, bytes.fromhex(block["header_hex"]))


@pytest.fixture(scope="module")
def signed(tmp_path_factory):
    with authority(tmp_path_factory.mktemp("tsa")) as tsa:
        return Stamp("rfc3161", tsa.token(HELLO)), tsa.root.read_bytes()


def test_a_real_proof_holds_against_a_trusted_header(real):
    for stamp in (real, replace(real, header=None)):
        attestation = check(stamp, HELLO, header_at={358391: real.header}.__getitem__)
        assert attestation == Attestation(MINED, "Bitcoin block 358391", None)


def test_a_header_that_came_with_the_stamp_leaves_a_doubt(real, block):
    attestation = check(real, HELLO)
    assert attestation.time == MINED
    assert f"block 358391 has the hash {block['hash']}" in attestation.doubt
    assert "too little work" not in attestation.doubt


def test_without_a_header_there_is_no_time(real):
    attestation = check(replace(real, header=None), HELLO)
    assert (attestation.time, attestation.by) == (None, "Bitcoin block 358391")
    assert "--explorer" in attestation.doubt


def test_a_forged_header_is_doubted_alone_and_refused_by_a_trusted_source(real):
    forged = replace(real, header=mined(real.header[36:68], EARLIER))
    assert "too little work" in check(forged, HELLO).doubt
    with pytest.raises(ProofError, match="not the one that the trusted source has"):
        check(forged, HELLO, header_at=lambda _: real.header)


def test_the_lowest_block_is_the_one_checked(real):
    proof = real.proof[:65] + b"\xff\x08" + in_block(200) + b"\xf2" + in_block(100)
    lower, higher = mined(sha256(HELLO)[::-1], EARLIER), mined(sha256(sha256(HELLO)), MINED)
    assert check(Stamp("opentimestamps", proof, lower), HELLO).by == "Bitcoin block 100"
    with pytest.raises(ProofError, match="Merkle root of Bitcoin block 100"):
        check(Stamp("opentimestamps", proof, higher), HELLO)


def test_a_pending_proof_shows_nothing_yet(data, real):
    path = data / "proofs/ots/two-calendars.txt"
    stamp = Stamp("opentimestamps", path.with_suffix(".txt.ots").read_bytes())
    attestation = check(stamp, path.read_bytes())
    assert attestation.time is None
    assert attestation.by == (
        "pending at alice.btc.calendar.opentimestamps.org, bob.btc.calendar.opentimestamps.org"
    )
    assert "proves nothing" in attestation.doubt
    with pytest.raises(ProofError, match="names no block"):
        check(replace(stamp, header=real.header), path.read_bytes())


def test_unknown_kinds_are_not_trusted(real):
    with pytest.raises(ProofError, match="neither a Bitcoin attestation nor a pending one"):
        check(Stamp("opentimestamps", real.proof[:65] + b"\x00unknown!\x00"), HELLO)
    with pytest.raises(ProofError, match="'notary' is not known"):
        check(Stamp("notary", b""), HELLO)


def test_a_token_is_doubted_until_it_meets_a_root(signed):
    stamp, roots = signed
    alone, rooted = check(stamp, HELLO), check(stamp, HELLO, roots=roots)
    assert "--ca FILE" in alone.doubt
    assert rooted == Attestation(alone.time, "CN=TestTSA", None)
    with pytest.raises(ProofError, match="cannot have a Bitcoin header"):
        check(replace(stamp, header=bytes(80)), HELLO)


def test_without_the_extra_a_token_gives_no_time(signed, monkeypatch):
    monkeypatch.setitem(sys.modules, "rfc3161_client", None)
    attestation = check(signed[0], HELLO, roots=signed[1])
    assert attestation.time is None
    assert 'pip install ".[rfc3161]"' in attestation.doubt


def edited(raw, edits):
    for place, removed, added in edits:
        place %= len(raw)
        raw = raw[:place] + added + raw[place + removed :]
    return raw


def outcome(stamp, **trust):
    try:
        return check(stamp, HELLO, **trust)
    except ProofError:
        return None


@settings(max_examples=200)
@given(edits=EDITS, part=st.sampled_from(["proof", "header"]))
def test_a_changed_proof_is_refused_or_says_the_same(real, edits, part):
    def header_at(height):
        return real.header if height == 358391 else mined(bytes(32), EARLIER)

    changed = replace(real, **{part: edited(getattr(real, part), edits)})
    expected = Attestation(MINED, "Bitcoin block 358391", None)
    assert outcome(changed, header_at=header_at) in (None, expected)


@settings(max_examples=200)
@given(edits=EDITS, rooted=st.booleans())
def test_a_changed_token_is_refused_or_says_the_same(signed, edits, rooted):
    stamp, roots = signed[0], signed[1] if rooted else None
    changed = replace(stamp, proof=edited(stamp.proof, edits))
    assert outcome(changed, roots=roots) in (None, check(stamp, HELLO, roots=roots))
