import sys
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest
from bitcoin.core import CBlockHeader
from opentimestamps.core.serialize import BytesDeserializationContext
from opentimestamps.core.timestamp import DetachedTimestampFile

from brierbook.errors import ProofError, ServiceError, UsageError
from brierbook.proofs.stamps import Attestation, check
from brierbook.services import stamping
from brierbook.services.stamping import header_at, request_token, submit, upgrade
from tests.stand_ins import FIRST_HEIGHT, Answer, authority, calendar, in_block, mined, sha256

DOCUMENT = b"a checkpoint\n"
NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)
LATER = NOON + timedelta(hours=1)
BAD_ANSWERS = [
    Answer(403),
    Answer(body=b"<html>"),
    Answer(body=bytes(10_001)),
    Answer(body=b"\x08" + in_block(1)),
    Answer(body=b"\x08" + in_block(FIRST_HEIGHT)),
]


@pytest.fixture
def one():
    with calendar() as served:
        yield served


@pytest.fixture
def two(one):
    with calendar(one.chain) as served:
        yield served


@pytest.fixture
def tsa(tmp_path):
    with authority(tmp_path) as served:
        yield served


def upgraded(stamp, *servers):
    urls = [server.url for server in servers]
    return upgrade(stamp, DOCUMENT, calendars=urls, explorer=urls[0])


def test_a_stamp_waits_for_a_block_and_then_satisfies_the_reference_library(one):
    stamp = submit(DOCUMENT, [one.url])
    submit(b"someone else's", [one.url])
    assert check(stamp, DOCUMENT).by == f"pending at {one.url.removeprefix('http://')}"
    assert upgraded(stamp, one) == stamp

    height = one.mine(NOON)
    done = upgraded(stamp, one)
    attestation = check(done, DOCUMENT, header_at=partial(header_at, one.url))
    assert attestation == Attestation(NOON, f"Bitcoin block {height}", None)
    theirs = DetachedTimestampFile.deserialize(BytesDeserializationContext(done.proof))
    assert theirs.file_digest == sha256(DOCUMENT)
    assert [
        each.verify_against_blockheader(message, CBlockHeader.deserialize(done.header))
        for message, each in theirs.timestamp.all_attestations()
        if hasattr(each, "height")
    ] == [NOON.timestamp()]

    one.requests.clear()
    assert upgraded(done, one) == done
    assert one.requests == []
    assert upgraded(replace(done, header=None), one) == done


def test_a_calendar_sees_only_a_blinded_hash(one):
    submit(DOCUMENT, [one.url])
    submit(DOCUMENT, [one.url + "/"])
    assert len({sha256(DOCUMENT), *(body for _, body, _ in one.requests)}) == 3


def test_an_earlier_block_found_later_replaces_the_header(one, two):
    stamp = submit(DOCUMENT, [one.url, two.url])
    two.mine(NOON)
    one.mine(LATER)
    two.faults["/timestamp"] = Answer(403)
    first = upgraded(stamp, one, two)
    assert check(first, DOCUMENT).time == LATER
    assert upgraded(first, one, two) == first
    two.faults.clear()
    assert check(upgraded(first, one, two), DOCUMENT).time == NOON


@pytest.mark.parametrize("answer", BAD_ANSWERS)
def test_one_good_calendar_is_enough_to_submit(one, two, answer):
    two.faults["/digest"] = answer
    stamp = submit(DOCUMENT, [two.url, one.url])
    assert check(stamp, DOCUMENT).by == f"pending at {one.url.removeprefix('http://')}"


def test_submitting_names_each_failure(one, two):
    one.faults["/"], two.faults["/"] = Answer(403), Answer(body=b"<html>")
    with pytest.raises(ServiceError, match=f"{one.url} .*HTTP 403.* {two.url} .*cannot be read"):
        submit(DOCUMENT, [one.url, two.url])
    with pytest.raises(UsageError, match="at least one"):
        submit(DOCUMENT, [])


@pytest.mark.parametrize("answer", BAD_ANSWERS)
def test_a_bad_answer_leaves_no_trace_in_an_upgrade(one, two, answer):
    stamp = submit(DOCUMENT, [one.url, two.url])
    two.faults["/timestamp"] = answer
    assert upgraded(stamp, one, two) == stamp
    one.mine(NOON)
    assert upgraded(stamp, one, two) == upgraded(stamp, one) != stamp
    one.faults["/timestamp"] = answer
    with pytest.raises(ServiceError, match="could not be upgraded") as caught:
        upgraded(stamp, one, two)
    assert two.url in str(caught.value)


def test_a_calendar_named_only_by_the_stamp_is_not_asked(one, two):
    stamp = submit(DOCUMENT, [two.url])
    two.requests.clear()
    with pytest.raises(ServiceError, match=f"{two.url} was not asked"):
        upgraded(stamp, one)
    with pytest.raises(ProofError, match="another document"):
        upgrade(stamp, b"another", calendars=[two.url], explorer=two.url)
    assert two.requests == []


@pytest.mark.parametrize(
    ("uri", "allowed"),
    [
        ("https://alice.btc.calendar.opentimestamps.org", True),
        ("https://finney.calendar.eternitywall.com", True),
        ("https://btc.calendar.catallaxy.com/", True),
        ("http://alice.btc.calendar.opentimestamps.org", False),
        ("https://alice.btc.calendar.opentimestamps.org.example", False),
        ("https://alice.btc.calendar.opentimestamps.org:8443", False),
        ("https://other.example/a.calendar.opentimestamps.org", False),
    ],
)
def test_public_calendars_are_allowed_only_with_the_public_defaults(uri, allowed):
    # The rule is tested by itself, so that a mistake in it cannot reach a real host.
    assert stamping._permitted(uri, stamping.CALENDARS) == (uri if allowed else None)
    assert stamping._permitted(uri, ["https://own.example"]) is None


def test_credentials_are_sent_but_neither_stored_nor_shown(one):
    url = one.url.replace("//", "//ann:hunter2@")
    stamp = submit(DOCUMENT, [url])
    assert b"hunter2" not in stamp.proof
    one.faults["/"] = Answer(401)
    with pytest.raises(ServiceError, match="HTTP 401") as caught:
        upgrade(stamp, DOCUMENT, calendars=[url], explorer=url)
    assert "hunter2" not in str(caught.value)
    assert one.requests[-1][2]["Authorization"] == "Basic YW5uOmh1bnRlcjI="


@pytest.mark.parametrize(
    ("path", "answer", "message"),
    [
        ("/block-height", Answer(403), "HTTP 403"),
        ("/block-height", Answer(body=b"../digest"), "other than a sound header"),
        ("/block/", Answer(body=b"00" * 80), "other than a sound header"),
        ("/block/", Answer(body=mined(bytes(32), NOON).hex().encode()), "another block"),
    ],
)
def test_a_faulty_explorer_does_not_pass_for_a_pending_stamp(one, two, path, answer, message):
    stamp = submit(DOCUMENT, [one.url, two.url])
    one.mine(NOON)
    one.faults[path] = answer
    with pytest.raises(ServiceError, match=message):
        upgraded(stamp, one, two)


def test_an_explorer_may_lack_a_block(one):
    with pytest.raises(ServiceError, match="has no block 7"):
        header_at(one.url, 7)


def test_openssl_verifies_the_token_that_is_stored(tsa):
    stamp = request_token(DOCUMENT, tsa.url)
    (tsa.folder / "document").write_bytes(DOCUMENT)
    (tsa.folder / "reply.tsr").write_bytes(stamp.proof)
    assert b"Verification: OK" in tsa.openssl(
        "ts -verify -data document -in reply.tsr -CAfile ca.pem"
    )
    assert tsa.requests[0][2]["Content-Type"] == "application/timestamp-query"
    assert check(stamp, DOCUMENT, roots=tsa.root.read_bytes()).doubt is None
    assert upgraded(stamp, tsa) == stamp


def test_a_token_must_answer_this_request(tsa):
    for answer, message in [
        (Answer(body=tsa.token(DOCUMENT)), "nonce differs"),
        (Answer(body=tsa.token(DOCUMENT, "-sha256 -cert -no_nonce")), "nonce differs"),
        (Answer(body=tsa.token(b"another")), "another document"),
        (Answer(body=tsa.token(DOCUMENT, "-sha1")), "status 2"),
        (Answer(body=b"<html>"), "malformed"),
        (Answer(403), "HTTP 403"),
    ]:
        tsa.faults["/"] = answer
        with pytest.raises(ServiceError, match=message):
            request_token(DOCUMENT, tsa.url)


def test_without_the_extra_no_token_is_requested(one, monkeypatch):
    monkeypatch.setitem(sys.modules, "rfc3161_client", None)
    with pytest.raises(UsageError, match="pip install"):
        request_token(DOCUMENT, one.url)
    assert one.requests == []
