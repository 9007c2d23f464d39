"""Check an outside timestamp: evidence that a document existed by some time, and no more."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from brierbook.errors import ProofError
from brierbook.proofs import bitcoin, opentimestamps, rfc3161

Method = Literal["opentimestamps", "rfc3161"]


@dataclass(frozen=True, slots=True)
class Stamp:
    method: Method
    proof: bytes
    """A whole `.ots` file, or an RFC 3161 authority's reply as it was sent."""
    header: bytes | None = None
    """The Bitcoin header of the lowest block that the proof names, once it is known."""


@dataclass(frozen=True, slots=True)
class Attestation:
    time: datetime | None
    """When the document existed by, in UTC, or None if the stamp cannot show that yet."""
    by: str
    doubt: str | None
    """What was not checked, and how to check it."""


def check(
    stamp: Stamp,
    document: bytes,
    *,
    roots: bytes | None = None,
    header_at: Callable[[int], bytes] | None = None,
) -> Attestation:
    """Return what a stamp shows about `document`, or raise ProofError if it does not hold.

    `roots` is the PEM of trusted root certificates, and `header_at` a trusted source of Bitcoin
    headers by height. Without the one that its method needs, a stamp is checked only against
    itself, which a forgery can pass, and the result carries a doubt.
    """
    if stamp.method == "opentimestamps":
        return _check_proof(stamp, document, header_at)
    if stamp.method == "rfc3161":
        return _check_token(stamp, document, roots)
    raise ProofError(
        f"The stamp's method {stamp.method!r:.40} is not known. A newer Brierbook may read it."
    )


def _check_proof(
    stamp: Stamp, document: bytes, header_at: Callable[[int], bytes] | None
) -> Attestation:
    routes = opentimestamps.read_file(stamp.proof, document)
    height = opentimestamps.lowest_height(routes)
    if height is None:
        if stamp.header is not None:
            raise ProofError(
                "The stamp has a Bitcoin header, but its proof names no block. "
                "Get a sound copy of it."
            )
        return _pending(routes)

    block = f"Bitcoin block {height}"
    raw = stamp.header if header_at is None else header_at(height)
    if raw is None:
        doubt = f"The header of block {height} is missing; give --explorer URL to fetch it."
        return Attestation(None, block, doubt)
    if stamp.header not in (None, raw):
        raise ProofError(
            f"The stamp's header is not the one that the trusted source has for {block}. "
            "Do not rely on the stamp, unless that source follows another chain."
        )
    header = bitcoin.read_header(raw)
    if not any(route.height == height and route.message == header.merkle_root for route in routes):
        raise ProofError(
            f"The proof does not lead to the Merkle root of {block}. Do not rely on the stamp."
        )
    return Attestation(
        header.time, block, _unvouched(header, height) if header_at is None else None
    )


def _pending(routes: Collection[opentimestamps.Route]) -> Attestation:
    hosts = sorted({route.calendar.split("://")[-1] for route in routes if route.calendar})
    if not hosts:
        raise ProofError(
            "The proof has neither a Bitcoin attestation nor a pending one. "
            "Check it with the tool that made it."
        )
    doubt = "A pending stamp proves nothing until it is in a block; upgrade it in a few hours."
    return Attestation(None, f"pending at {', '.join(hosts)}", doubt)


def _unvouched(header: bitcoin.Header, height: int) -> str:
    weakness = " and shows too little work to be in Bitcoin's main chain" if header.too_easy else ""
    return (
        f"The header came with the stamp{weakness}, so check with a source you trust that block "
        f"{height} has the hash {header.hash}, or give --explorer URL."
    )


def _check_token(stamp: Stamp, document: bytes, roots: bytes | None) -> Attestation:
    if stamp.header is not None:
        raise ProofError("An RFC 3161 stamp cannot have a Bitcoin header. Get a sound copy of it.")
    if not rfc3161.installed():
        doubt = f"The token was not checked at all; add what checks it with {rfc3161.INSTALL}."
        return Attestation(None, "an RFC 3161 authority", doubt)
    token = rfc3161.read_token(stamp.proof, document, roots)
    doubt = (
        "The authority's certificate was not checked against a root, so anyone could have made "
        "it; give --ca FILE with a root that you trust."
    )
    return Attestation(token.time, token.signer, doubt if roots is None else None)
