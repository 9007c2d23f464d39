"""Read and write OpenTimestamps proofs.

A file holds a tree of operations that turn a document's hash into attested messages. Here the
tree is a set of routes, one for each attestation, so that merging proofs is a union of sets.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from brierbook.errors import ProofError

_MAGIC = b"\x00OpenTimestamps\x00\x00Proof\x00\xbf\x89\xe2\xe8\x84\xe8\x92\x94"
_VERSION = 1
_ATTESTATION, _MORE = 0x00, 0xFF
_SHA1, _RIPEMD160, _SHA256, _KECCAK256 = 0x02, 0x03, 0x08, 0x67
_APPEND, _PREPEND, _REVERSE, _HEXLIFY = 0xF0, 0xF1, 0xF2, 0xF3
_HASHES = {_SHA1: "sha1", _RIPEMD160: "ripemd160", _SHA256: "sha256"}
_PENDING = bytes.fromhex("83dfe30d2ef90c8e")
_BITCOIN = bytes.fromhex("0588960d73d71901")

_MESSAGE_BYTES = 4096
_PAYLOAD_BYTES = 8192
_URI_BYTES = 1000
_DEPTH = 256
# The format sets no limit on a whole file. A calendar's part takes about a kilobyte.
_FILE_BYTES = 64 << 10
_URI = re.compile(rb"[A-Za-z0-9._/:-]+")


class Step(NamedTuple):
    operation: int
    argument: bytes = b""


@dataclass(frozen=True, slots=True)
class Route:
    """The steps to a message, and one attestation of it. Unknown kinds are kept but not read."""

    steps: tuple[Step, ...]
    message: bytes
    tag: bytes
    payload: bytes
    calendar: str | None = None
    """Where to ask later, if the attestation is pending."""
    height: int | None = None
    """The Bitcoin block whose Merkle root the message is said to be."""


def read_file(proof: bytes, document: bytes) -> frozenset[Route]:
    """Return the routes in a `.ots` file, which must be for `document`."""
    if not proof.startswith(_MAGIC):
        raise _malformed("it does not begin as a .ots file does")
    reader = _Reader(proof)
    reader.take(len(_MAGIC))
    if (version := reader.number()) != _VERSION:
        raise _malformed(f"it has version {version}, and only version {_VERSION} is known")
    if reader.byte() != _SHA256:
        raise _malformed("it names the document by a hash other than SHA-256")
    digest = reader.take(32)
    if digest != hashlib.sha256(document).digest():
        raise ProofError(
            "The OpenTimestamps proof is for another document. Check that the two belong together."
        )
    return _whole_tree(reader, (), digest)


def read_tree(tree: bytes, steps: tuple[Step, ...], message: bytes) -> frozenset[Route]:
    """Return the routes in a calendar's answer about `message`, to which `steps` lead."""
    return _whole_tree(_Reader(tree), steps, message)


def write_file(routes: Collection[Route], document: bytes) -> bytes:
    """Return the `.ots` file of one or more routes that start at `document`."""
    digest = hashlib.sha256(document).digest()
    proof = _MAGIC + bytes([_VERSION, _SHA256]) + digest + _written(routes, 0)
    _check_size(proof)
    return proof


def blinded(document: bytes, nonce: bytes) -> tuple[tuple[Step, ...], bytes]:
    """Return the steps that hide a document's hash from calendars, and the digest to send."""
    digest = hashlib.sha256(hashlib.sha256(document).digest() + nonce).digest()
    return (Step(_APPEND, nonce), Step(_SHA256)), digest


def lowest_height(routes: Collection[Route]) -> int | None:
    return min((route.height for route in routes if route.height is not None), default=None)


class _Reader:
    def __init__(self, raw: bytes) -> None:
        _check_size(raw)
        self._raw, self._at = raw, 0

    def take(self, count: int) -> bytes:
        self._at += count
        if self._at > len(self._raw):
            raise _malformed("it ends too soon")
        return self._raw[self._at - count : self._at]

    def byte(self) -> int:
        return self.take(1)[0]

    def number(self) -> int:
        value = 0
        for shift in range(0, 63, 7):
            byte = self.byte()
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                return value
        raise _malformed("a number in it is too long")

    def field(self, most: int) -> bytes:
        if (size := self.number()) > most:
            raise _malformed(f"a field in it is over the limit of {most:,} bytes")
        return self.take(size)

    def finish(self) -> None:
        if self._at != len(self._raw):
            raise _malformed("it has bytes left over")


def _whole_tree(reader: _Reader, steps: tuple[Step, ...], message: bytes) -> frozenset[Route]:
    routes = frozenset(_routes(reader, steps, message))
    reader.finish()
    return routes


def _routes(reader: _Reader, steps: tuple[Step, ...], message: bytes) -> Iterator[Route]:
    if len(steps) >= _DEPTH:
        raise _malformed(f"it is more than {_DEPTH} levels deep")
    more = True
    while more:
        code = reader.byte()
        if more := code == _MORE:
            code = reader.byte()
        if code == _ATTESTATION:
            yield _attested(reader, steps, message)
        else:
            step = Step(code, reader.field(_MESSAGE_BYTES) if code in (_APPEND, _PREPEND) else b"")
            result = _applied(step, message)
            if len(result) > _MESSAGE_BYTES:
                raise _malformed(f"a message in it is over the limit of {_MESSAGE_BYTES:,} bytes")
            yield from _routes(reader, (*steps, step), result)


def _attested(reader: _Reader, steps: tuple[Step, ...], message: bytes) -> Route:
    tag, payload = reader.take(8), reader.field(_PAYLOAD_BYTES)
    inner = _Reader(payload)
    if tag == _PENDING:
        uri = inner.field(_URI_BYTES)
        inner.finish()
        if not _URI.fullmatch(uri):
            raise _malformed("a calendar's address in it has characters that are not allowed")
        return Route(steps, message, tag, payload, calendar=uri.decode())
    if tag == _BITCOIN:
        height = inner.number()
        inner.finish()
        return Route(steps, message, tag, payload, height=height)
    return Route(steps, message, tag, payload)


def _applied(step: Step, message: bytes) -> bytes:
    operation, argument = step
    if operation in (_APPEND, _PREPEND):
        if not argument:
            raise _malformed("a step in it adds nothing")
        return message + argument if operation == _APPEND else argument + message
    if operation == _REVERSE:
        return message[::-1]
    if operation == _HEXLIFY:
        return message.hex().encode()
    if operation == _KECCAK256:
        raise ProofError(
            "The OpenTimestamps proof uses Keccak-256, which Brierbook does not compute. "
            "Check it with the OpenTimestamps client."
        )
    if operation not in _HASHES:
        raise _malformed(f"it has the unknown operation {operation:#04x}")
    try:
        return hashlib.new(_HASHES[operation], message).digest()
    except ValueError:
        raise ProofError(
            f"The OpenTimestamps proof uses {_HASHES[operation]}, which this Python lacks. "
            "Check it with a Python whose hashlib has that hash."
        ) from None


def _written(routes: Collection[Route], depth: int) -> bytes:
    """Write the node that `routes` share after `depth` steps, in the standard client's order."""
    ends: list[Route] = []
    onward: defaultdict[Step, list[Route]] = defaultdict(list)
    for route in routes:
        (onward[route.steps[depth]] if len(route.steps) > depth else ends).append(route)
    ends.sort(key=lambda end: (end.tag, end.calendar or "", end.height or 0, end.payload))
    items = [bytes([_ATTESTATION]) + end.tag + _field(end.payload) for end in ends]
    for step in sorted(onward):
        argument = _field(step.argument) if step.argument else b""
        items.append(bytes([step.operation]) + argument + _written(onward[step], depth + 1))
    return b"".join(bytes([_MORE]) + item for item in items[:-1]) + items[-1]


def _field(value: bytes) -> bytes:
    size, prefix = len(value), bytearray()
    while size >= 0x80:
        prefix.append(size & 0x7F | 0x80)
        size >>= 7
    return bytes([*prefix, size]) + value


def _check_size(raw: bytes) -> None:
    if len(raw) > _FILE_BYTES:
        raise _malformed(f"it is over the limit of {_FILE_BYTES >> 10} KiB")


def _malformed(reason: str) -> ProofError:
    return ProofError(f"The OpenTimestamps proof cannot be read: {reason}. Get a sound copy of it.")
