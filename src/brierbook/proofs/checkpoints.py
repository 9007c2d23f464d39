"""A log's size and root, signed with Ed25519, in the checkpoint and note formats of C2SP."""

import re
from base64 import b64decode, b64encode
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from brierbook.errors import ProofError
from brierbook.model.wording import quote

_ED25519 = b"\1"
# A surrogate stands for a byte that was not UTF-8, and cannot be hashed.
_NOT_TEXT = r"\x00-\x1f\ud800-\udfff"
_NAME = rf"[^\s+{_NOT_TEXT}]+"
_HASH = r"[A-Za-z0-9+/]{43}="
_BASE64 = r"(?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/]{3}=|[A-Za-z0-9+/]{2}==)?"
_KEY = re.compile(rf"({_NAME})\+[0-9a-f]{{8}}\+([A-Za-z0-9+/]{{44}})")
_NOTE = re.compile(
    rf"(?P<text>(?P<origin>[^{_NOT_TEXT}]+)\n(?P<size>0|[1-9][0-9]{{0,17}})\n(?P<root>{_HASH})\n)"
    rf"\n(?P<signatures>(?:— {_NAME} {_BASE64}\n){{1,100}})"
)


@dataclass(frozen=True)
class Key:
    """The public key that checks a log's checkpoints. As text it is a C2SP verifier key."""

    name: str
    public: bytes

    @classmethod
    def read(cls, text: str) -> "Key":
        if found := _KEY.fullmatch(text.strip()):
            key = cls(found[1], b64decode(found[2])[1:])
            if str(key) == text.strip():
                return key
        raise ProofError(f"{quote(text)} is not a key. `brierbook key` prints one.")

    @property
    def id(self) -> bytes:
        return sha256(f"{self.name}\n".encode() + _ED25519 + self.public).digest()[:4]

    def __str__(self) -> str:
        return f"{self.name}+{self.id.hex()}+{b64encode(_ED25519 + self.public).decode()}"


@dataclass(frozen=True, slots=True)
class Checkpoint:
    origin: str
    size: int
    root: bytes
    note: str
    """All of it, with its signatures. This is what gets stamped."""

    @classmethod
    def read(cls, note: str) -> "Checkpoint":
        """Read a checkpoint without checking who signed it."""
        if not (found := _NOTE.fullmatch(note)):
            raise ProofError("It is not a signed checkpoint. `brierbook checkpoint` prints one.")
        return cls(found["origin"], int(found["size"]), b64decode(found["root"]), note)

    def is_signed_by(self, key: Key) -> bool:
        """Tell whether the key signed it. Other keys, such as a witness's, are passed over."""
        text, _, lines = self.note.rpartition("\n\n")
        signed = [(name, b64decode(blob)) for _, name, blob in map(str.split, lines.splitlines())]
        own = [blob[4:] for name, blob in signed if (name, blob[:4]) == (key.name, key.id)]
        try:
            for signature in own:
                Ed25519PublicKey.from_public_bytes(key.public).verify(
                    signature, f"{text}\n".encode()
                )
        except InvalidSignature:
            return False
        return bool(own) and self.origin == key.name


class Signer:
    def __init__(self, origin: str, seed: bytes) -> None:
        self._origin, self._secret = origin, Ed25519PrivateKey.from_private_bytes(seed)

    @cached_property
    def key(self) -> Key:
        return Key(self._origin, self._secret.public_key().public_bytes_raw())

    def sign(self, size: int, root: bytes) -> Checkpoint:
        text = f"{self._origin}\n{size}\n{b64encode(root).decode()}\n"
        signature = b64encode(self.key.id + self._secret.sign(text.encode())).decode()
        return Checkpoint(self._origin, size, root, f"{text}\n— {self._origin} {signature}\n")
