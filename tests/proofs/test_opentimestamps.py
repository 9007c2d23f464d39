import hashlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from opentimestamps.core import notary, op
from opentimestamps.core.serialize import BytesSerializationContext
from opentimestamps.core.timestamp import DetachedTimestampFile, Timestamp

from brierbook.errors import ProofError
from brierbook.proofs.opentimestamps import read_file, read_tree, write_file
from tests.stand_ins import in_block, pending_at, sha256, varbytes

DOCUMENT = b"a checkpoint\n"
MAGIC = bytes.fromhex("004f70656e54696d657374616d7073000050726f6f6600bf89e2e884e89294")
START = MAGIC + b"\x01\x08" + sha256(DOCUMENT)

OPERATIONS = st.one_of(
    st.sampled_from([op.OpSHA256(), op.OpSHA1(), op.OpHexlify()]),
    st.builds(op.OpAppend, st.binary(min_size=1, max_size=200)),
    st.builds(op.OpPrepend, st.binary(min_size=1, max_size=3)),
)
ATTESTATIONS = st.one_of(
    st.builds(notary.BitcoinBlockHeaderAttestation, st.integers(0, 2**32)),
    st.builds(notary.PendingAttestation, st.text("ab.", min_size=1, max_size=4)),
    st.builds(notary.UnknownAttestation, st.just(b"\x10unknown"), st.binary(max_size=4)),
)


@pytest.mark.parametrize("name", ["hello-world.txt", "incomplete.txt", "two-calendars.txt"])
def test_real_files_read_as_published_and_write_back_the_same(data, name):
    folder = data / "proofs/ots"
    document, proof = (folder / name).read_bytes(), (folder / f"{name}.ots").read_bytes()
    expected = json.loads((folder / "expected.json").read_text())["files"][name]["attestations"]
    routes = read_file(proof, document)
    assert {(route.calendar, route.height, route.message.hex()) for route in routes} == {
        (each.get("uri"), each.get("height"), each.get("message_hex") or each["commitment_hex"])
        for each in expected
    }
    assert write_file(routes, document) == proof


@given(st.lists(st.tuples(st.lists(OPERATIONS, max_size=3), ATTESTATIONS), min_size=1, max_size=8))
def test_any_tree_reads_and_writes_as_in_the_reference_library(branches):
    tree = Timestamp(sha256(DOCUMENT))
    for operations, attestation in branches:
        node = tree
        for operation in operations:
            node = node.ops.add(operation)
        node.attestations.add(attestation)
    written = BytesSerializationContext()
    DetachedTimestampFile(op.OpSHA256(), tree).serialize(written)

    routes = read_file(written.getbytes(), DOCUMENT)
    assert {(route.message, route.calendar, route.height) for route in routes} == {
        (message, getattr(each, "uri", None), getattr(each, "height", None))
        for message, each in tree.all_attestations()
    }
    assert write_file(routes, DOCUMENT) == written.getbytes()


def test_a_message_can_be_reversed():
    assert [route.message for route in read_tree(b"\xf2" + in_block(1), (), b"abc")] == [b"cba"]


def test_the_deepest_tree_allowed_reads_and_writes():
    proof = START + b"\x08" * 255 + in_block(1)
    assert write_file(read_file(proof, DOCUMENT), DOCUMENT) == proof


BAD = {
    "does not begin": b"<html>",
    "version 2": MAGIC + b"\x02",
    "other than SHA-256": MAGIC + b"\x01\x02" + bytes(20) + in_block(1),
    "another document": MAGIC + b"\x01\x08" + bytes(32) + in_block(1),
    "ends too soon": START + b"\xff" + in_block(1),
    "left over": START + in_block(1) + b"\x00",
    "256 levels": START + b"\x08" * 256 + in_block(1),
    "message in it is over": START + b"\xf3" * 8 + in_block(1),
    "limit of 4,096": START + b"\xf0" + varbytes(bytes(4097)),
    "limit of 8,192": START + bytes(9) + varbytes(bytes(8193)),
    "limit of 1,000": START + pending_at("a" * 1001),
    "64 KiB": START + (b"\xff" + in_block(1)) * 6000 + in_block(1),
    "number in it is too long": START + b"\xf0" + b"\xff" * 20,
    "adds nothing": START + b"\xf0\x00" + in_block(1),
    "not allowed": START + pending_at("https://a.test/\x1b[2J"),
    "unknown operation 0x55": START + b"\x55" + in_block(1),
    "Keccak-256": START + b"\x67" + in_block(1),
}


@pytest.mark.parametrize("message", BAD)
def test_a_bad_file_is_refused_with_its_reason(message):
    with pytest.raises(ProofError, match=message):
        read_file(BAD[message], DOCUMENT)


def test_a_python_without_ripemd_says_so(monkeypatch):
    def lacking(name, _):
        raise ValueError(f"unsupported hash type {name}")

    monkeypatch.setattr(hashlib, "new", lacking)
    with pytest.raises(ProofError, match="ripemd160, which this Python lacks"):
        read_file(START + b"\x03" + in_block(1), DOCUMENT)
