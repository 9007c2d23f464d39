"""Read the 80-byte header of a Bitcoin block, and check the work that it claims."""

import hashlib
from dataclasses import dataclass
from datetime import UTC, datetime

from brierbook.errors import ProofError

_HEADER_BYTES = 80
_EASIEST_MAIN_TARGET = 0xFFFF << 208


@dataclass(frozen=True, slots=True)
class Header:
    hash: str
    """In hex, with the bytes reversed, as explorers show it."""
    merkle_root: bytes
    time: datetime
    target: int

    @property
    def too_easy(self) -> bool:
        """Whether it claims less work than any block of the main chain can."""
        return self.target > _EASIEST_MAIN_TARGET


def read_header(raw: bytes) -> Header:
    """Return a header whose hash meets its own target.

    That catches damage but not forgery, since a forger chooses the target. Only a trusted source
    can say that a header is in the chain, and at which height.
    """
    if len(raw) != _HEADER_BYTES:
        raise ProofError(
            f"A Bitcoin header has {_HEADER_BYTES} bytes, and this one has {len(raw):,}. "
            "Fetch the header again."
        )
    digest = hashlib.sha256(hashlib.sha256(raw).digest()).digest()
    target = _target(int.from_bytes(raw[72:76], "little"))
    if not int.from_bytes(digest, "little") <= target < 1 << 256:
        raise ProofError(
            "The Bitcoin header's proof of work does not hold, so it is damaged or made up. "
            "Fetch the header again."
        )
    time = datetime.fromtimestamp(int.from_bytes(raw[68:72], "little"), UTC)
    return Header(digest[::-1].hex(), raw[36:68], time, target)


def _target(bits: int) -> int:
    """Unpack a length in bytes, a sign and the three leading bytes into a number."""
    size = (bits & 0x7FFFFF) << 8 * (bits >> 24) >> 24
    return -size if bits & 0x800000 else size
