"""Get timestamps from OpenTimestamps calendars and RFC 3161 authorities."""

import re
import secrets
from collections.abc import Callable, Collection, Sequence
from functools import cache, partial
from urllib.parse import urlsplit

from brierbook.errors import ProofError, ServiceError, UsageError
from brierbook.proofs import bitcoin, opentimestamps, rfc3161
from brierbook.proofs.opentimestamps import Route
from brierbook.proofs.stamps import Stamp, check
from brierbook.services.web import fetch, origin

CALENDARS: tuple[str, ...] = (
    "https://a.pool.opentimestamps.org",
    "https://b.pool.opentimestamps.org",
    "https://a.pool.eternitywall.com",
    "https://ots.btc.catallaxy.com",
)
EXPLORER: str = "https://blockstream.info/api"

# The public pools hand a digest on to calendars with other names.
_PUBLIC_CALENDAR = re.compile(
    r"https://([a-z0-9-]+\.)+calendar\.(opentimestamps\.org|eternitywall\.com|catallaxy\.com)/?"
)
_ACCEPT = {"Accept": "application/vnd.opentimestamps.v1"}
_ANSWER_BYTES = 10_000
_NONCE_BYTES = 16


def submit(document: bytes, calendars: Sequence[str]) -> Stamp:
    """Return a pending stamp from every calendar that answers. They see only a blinded hash."""
    if not calendars:
        raise UsageError("There is no calendar to stamp with. Name at least one.")
    names = {calendar.rstrip("/"): origin(calendar) for calendar in calendars}
    steps, digest = opentimestamps.blinded(document, secrets.token_bytes(_NONCE_BYTES))
    routes: frozenset[Route] = frozenset()
    proof, failures = None, []
    for calendar, name in names.items():
        try:
            reply = fetch(f"{calendar}/digest", body=digest, headers=_ACCEPT, most=_ANSWER_BYTES)
            answer = opentimestamps.read_tree(reply.body, steps, digest)
            # No block can hold a digest this new, and a false one would hide the true ones.
            if any(route.calendar is None for route in answer):
                raise ServiceError(f"{name} sent something other than a pending proof.")
            proof = opentimestamps.write_file(routes | answer, document)
            routes |= answer
        except ProofError:
            failures.append(f"{name} sent a proof that cannot be read.")
        except ServiceError as error:
            failures.append(str(error))
    if proof is None:
        raise _failed("No calendar took the stamp.", failures)
    return Stamp("opentimestamps", proof)


def upgrade(stamp: Stamp, document: bytes, *, calendars: Sequence[str], explorer: str) -> Stamp:
    """Return the stamp with what its calendars have confirmed since, and its block's header.

    With nothing to add, the result equals `stamp`. Once any calendar has confirmed it, the
    others' failures are no longer errors.
    """
    check(stamp, document)
    if stamp.method != "opentimestamps":
        return stamp
    stored = opentimestamps.read_file(stamp.proof, document)
    headers = cache(partial(_header_if_any, explorer))
    routes, waiting, failures = stored, False, []
    for pending in _unconfirmed(stored):
        try:
            answer = _ask(pending, calendars)
        except ServiceError as error:
            failures.append(str(error))
            continue
        if opentimestamps.lowest_height(answer) is None:
            waiting = True
        # The explorer's own faults are left to rise: they would pass for a stamp still pending.
        elif _in_blocks(answer, headers):
            routes |= answer
        else:
            failures.append(
                f"{pending.calendar} sent a proof that the blocks at {origin(explorer)} "
                "do not bear out."
            )

    height = opentimestamps.lowest_height(routes)
    if height is None:
        if waiting:
            return stamp
        raise _failed("The stamp could not be upgraded.", failures)
    header = stamp.header if height == opentimestamps.lowest_height(stored) else None
    proof = stamp.proof if routes == stored else opentimestamps.write_file(routes, document)
    upgraded = Stamp(stamp.method, proof, header or headers(height) or header_at(explorer, height))
    check(upgraded, document)
    return upgraded


def header_at(explorer: str, height: int) -> bytes:
    """Return the header of the Bitcoin block at `height`, from an Esplora-compatible API."""
    header = _header_if_any(explorer, height)
    if header is None:
        raise ServiceError(
            f"{origin(explorer)} has no block {height}. "
            "Check that the address is that of an up-to-date Esplora API."
        )
    return header


def request_token(document: bytes, authority: str) -> Stamp:
    """Return an RFC 3161 authority's stamp. It sees only the document's SHA-256 hash."""
    if not rfc3161.installed():
        raise UsageError(f"RFC 3161 stamps need an extra package. Add it with {rfc3161.INSTALL}.")
    from rfc3161_client import HashAlgorithm, TimestampRequestBuilder

    request = TimestampRequestBuilder(document, HashAlgorithm.SHA256).build()
    headers = {"Content-Type": "application/timestamp-query"}
    try:
        reply = fetch(authority, body=request.as_bytes(), headers=headers, most=rfc3161.REPLY_BYTES)
        token = rfc3161.read_token(reply.body, document)
    except ServiceError as error:
        raise _failed("The authority gave no stamp.", [str(error)]) from None
    except ProofError as error:
        raise ServiceError(f"The reply of {origin(authority)} cannot be used. {error}") from error
    if token.nonce != request.nonce:
        raise ServiceError(
            f"{origin(authority)} answered another request: the nonce differs. "
            "Ask again, or use another authority."
        )
    return Stamp("rfc3161", reply.body)


def _unconfirmed(routes: Collection[Route]) -> list[Route]:
    confirmed = [route.steps for route in routes if route.height is not None]
    pending = [
        route
        for route in routes
        if route.calendar and all(steps[: len(route.steps)] != route.steps for steps in confirmed)
    ]
    return sorted(pending, key=lambda route: (route.calendar, route.steps))


def _ask(pending: Route, calendars: Sequence[str]) -> frozenset[Route]:
    """Return what a calendar has to add, which is nothing while it waits for a block."""
    calendar = _permitted(pending.calendar or "", calendars)
    if calendar is None:
        raise ServiceError(
            f"{pending.calendar} was not asked, as it is not among the calendars given; "
            "add it if you trust it."
        )
    url = f"{calendar.rstrip('/')}/timestamp/{pending.message.hex()}"
    reply = fetch(url, headers=_ACCEPT, most=_ANSWER_BYTES, expect=(200, 404))
    if reply.status == 404:
        return frozenset()
    try:
        return opentimestamps.read_tree(reply.body, pending.steps, pending.message)
    except ProofError:
        raise ServiceError(f"{pending.calendar} sent a proof that cannot be read.") from None


def _permitted(uri: str, calendars: Sequence[str]) -> str | None:
    """Return the address to ask about a pending URI, which came from a file and is not trusted."""
    for calendar in calendars:
        # The user's own spelling is used, as it may carry credentials.
        if (origin(calendar) + urlsplit(calendar).path).rstrip("/") == uri.rstrip("/"):
            return calendar
    public = any(calendar.rstrip("/") in CALENDARS for calendar in calendars)
    return uri if public and _PUBLIC_CALENDAR.fullmatch(uri) else None


def _in_blocks(routes: Collection[Route], headers: Callable[[int], bytes | None]) -> bool:
    for route in routes:
        if route.height is not None:
            header = headers(route.height)
            if header is None or bitcoin.read_header(header).merkle_root != route.message:
                return False
    return True


def _header_if_any(explorer: str, height: int) -> bytes | None:
    base = explorer.rstrip("/")
    try:
        reply = fetch(f"{base}/block-height/{height}", most=1000, expect=(200, 400, 404))
        if reply.status != 200:
            return None
        block = _hex(reply.body, 32).hex()
        header = _hex(fetch(f"{base}/block/{block}/header", most=1000).body, 80)
        if bitcoin.read_header(header).hash == block:
            return header
        failure = f"{origin(explorer)} sent the header of another block."
    except (ValueError, ProofError):
        failure = f"{origin(explorer)} sent something other than a sound header."
    except ServiceError as error:
        failure = str(error)
    raise _failed(f"The explorer gave no header for Bitcoin block {height}.", [failure])


def _hex(text: bytes, size: int) -> bytes:
    if len(raw := bytes.fromhex(text.decode("ascii"))) != size:
        raise ValueError(f"expected {size} bytes")
    return raw


def _failed(summary: str, failures: Sequence[str]) -> ServiceError:
    advice = "Check the addresses and your connection, or try again later."
    return ServiceError(" ".join([summary, *dict.fromkeys(failures), advice]))
