from base64 import b64decode

import pytest

from brierbook.errors import ProofError
from brierbook.proofs.checkpoints import Checkpoint, Key, Signer

# An outside vector: the seed is the bytes 0 to 31, and the root is that of RFC 6962's eight leaves.
KEY = "example.org/testlog+395086d8+AQOhB7/zzhC+HXDdGOdLwJln5NYwm6UNXx3chmQSVTG4"
ROOT = "XcnaeacGWamtVZy3Ad7ZoqudgjqtL0lgz+Nw7/RgQyg="
NOTE = (
    f"example.org/testlog\n8\n{ROOT}\n\n— example.org/testlog "
    "OVCG2DxzaFKnRvboLIVtdyjQ5gKnKE7ohUgRcff"
    "qUv9A5pHTnoPnICLiN3KscCwWWIjofJ1nXWxxvn0oYwwePF9Gogc=\n"
)


def test_signing_gives_the_vector():
    signer = Signer("example.org/testlog", bytes(range(32)))
    assert str(signer.key) == KEY
    assert signer.sign(8, b64decode(ROOT)) == Checkpoint.read(NOTE)
    assert Checkpoint.read(NOTE).is_signed_by(Key.read(KEY))


def test_a_witness_may_sign_too():
    witness = Signer("witness", bytes(32)).sign(8, b64decode(ROOT)).note.splitlines()[-1]
    assert Checkpoint.read(f"{NOTE}{witness}\n").is_signed_by(Key.read(KEY))


def test_another_size_or_key_does_not_pass():
    assert not Checkpoint.read(NOTE.replace("\n8\n", "\n7\n")).is_signed_by(Key.read(KEY))
    assert not Checkpoint.read(NOTE).is_signed_by(Signer("example.org/testlog", bytes(32)).key)


@pytest.mark.parametrize(
    "note", ["", NOTE[:-1], NOTE.replace("\n8\n", "\n08\n"), NOTE.replace("—", "-"), NOTE[:70]]
)
def test_malformed_notes_are_refused(note):
    with pytest.raises(ProofError, match="not a signed checkpoint"):
        Checkpoint.read(note)


def test_half_a_character_in_a_name_is_refused():
    with pytest.raises(ProofError, match="not a key"):
        Key.read(f"\udccd{KEY}")
    with pytest.raises(ProofError, match="not a signed checkpoint"):
        Checkpoint.read(f"\udccd{NOTE}")


@pytest.mark.parametrize("text", ["", KEY[:-1], KEY.replace("395086d8", "395086d9")])
def test_malformed_keys_are_refused(text):
    with pytest.raises(ProofError, match="not a key"):
        Key.read(text)
