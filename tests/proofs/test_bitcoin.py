import json
import struct
from datetime import UTC, datetime

import pytest

from brierbook.errors import ProofError
from brierbook.proofs.bitcoin import read_header
from tests.stand_ins import mined

NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)


@pytest.fixture
def block(data):
    return json.loads((data / "proofs/ots/expected.json").read_text())["block"]


def test_a_real_header_reads_as_explorers_show_it(block):
    header = read_header(bytes.fromhex(block["header_hex"]))
    assert header.hash == block["hash"]
    assert header.merkle_root[::-1].hex() == block["merkle_root_display_order"]
    assert header.time == datetime.fromisoformat(block["time_utc"])
    assert not header.too_easy


def test_the_first_block_has_the_easiest_target_of_the_main_chain():
    from bitcoin.core import CoreMainParams

    first = CoreMainParams.GENESIS_BLOCK.get_header()
    header = read_header(first.serialize())
    assert header.hash == first.GetHash()[::-1].hex()
    assert not header.too_easy
    assert read_header(mined(bytes(32), NOON)).too_easy


def test_a_backdated_header_loses_its_work(block):
    raw = bytes.fromhex(block["header_hex"])
    with pytest.raises(ProofError, match="proof of work"):
        read_header(raw[:68] + struct.pack("<I", block["time"] - 1) + raw[72:])


@pytest.mark.parametrize("bits", [0, 0x2080FFFF, 0x22FFFFFF, 0xFF00FFFF])
def test_a_target_that_is_zero_negative_or_too_large_is_refused(bits):
    with pytest.raises(ProofError, match="proof of work"):
        read_header(mined(bytes(32), NOON, bits))


@pytest.mark.parametrize("size", [0, 79, 81])
def test_a_header_has_eighty_bytes(size):
    with pytest.raises(ProofError, match=f"this one has {size}"):
        read_header(bytes(size))
