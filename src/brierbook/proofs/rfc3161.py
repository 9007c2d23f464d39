"""Check an RFC 3161 authority's reply.

The optional rfc3161-client package reads the token and follows its chain to a root. It cannot
check a signature without a root, so that is done here, on the signed bytes themselves.
"""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TYPE_CHECKING, NamedTuple

from cryptography import x509
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, padding, rsa
from cryptography.x509.oid import ExtendedKeyUsageOID

from brierbook.errors import BrierbookError, ProofError, UsageError

if TYPE_CHECKING:
    from rfc3161_client import TimeStampResponse

INSTALL = 'pip install ".[rfc3161]"'
REPLY_BYTES = 64 << 10

_HASHES: dict[str, hashes.HashAlgorithm] = {
    "2.16.840.1.101.3.4.2.1": hashes.SHA256(),
    "2.16.840.1.101.3.4.2.2": hashes.SHA384(),
    "2.16.840.1.101.3.4.2.3": hashes.SHA512(),
}
_CONTENT_TYPE = "1.2.840.113549.1.9.3"
_MESSAGE_DIGEST = "1.2.840.113549.1.9.4"
_TOKEN_INFO = "1.2.840.113549.1.9.16.1.4"
_SIGNING_CERTIFICATE = "1.2.840.113549.1.9.16.2.12"
_SIGNING_CERTIFICATE_V2 = "1.2.840.113549.1.9.16.2.47"
_RSA_PSS = "1.2.840.113549.1.1.10"
_SEQUENCE, _SET, _FIRST_OPTION = 0x30, 0x31, 0xA0
_PEM = re.compile(rb"-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----")


@dataclass(frozen=True, slots=True)
class Token:
    time: datetime
    signer: str
    nonce: int | None


def installed() -> bool:
    try:
        import rfc3161_client  # noqa: F401
    except ImportError:
        return False
    return True


def read_token(reply: bytes, document: bytes, roots: bytes | None = None) -> Token:
    """Return a reply's token, once it is known to be for `document` and soundly signed.

    Without `roots` (PEM), the signer is only whoever the token's own certificate says it is.
    """
    from rfc3161_client import decode_timestamp_response

    trusted = None if roots is None else _certificates(roots)
    if len(reply) > REPLY_BYTES:
        raise _refused(f"is over the limit of {REPLY_BYTES >> 10} KiB")
    with _read_warily():
        signed = _signed_data(reply)
        response = decode_timestamp_response(_in_order(reply, signed))
        info = response.tst_info
        imprint = info.message_imprint
        if imprint.message != _digest(_hash(imprint.hash_algorithm.dotted_string), document):
            raise ProofError(
                "The RFC 3161 token is for another document. Check that the two belong together."
            )
        time = info.gen_time.astimezone(UTC)
        certificate = _signer(signed)
        _check_fitness(certificate, time)
        if trusted is not None:
            _check_chain(response, signed, document, trusted)
        # The name is printed, and anyone can put terminal controls in a certificate.
        name = "".join(c if c.isprintable() else "?" for c in certificate.subject.rfc4514_string())
        return Token(time, name, info.nonce)


class _Element(NamedTuple):
    """One DER value: its tag, its contents, and its whole encoding."""

    tag: int
    body: bytes
    whole: bytes

    @property
    def parts(self) -> list["_Element"]:
        return list(_elements(self.body))

    @property
    def oid(self) -> str:
        numbers, number = [], 0
        for byte in self.body[:64]:
            number = number << 7 | byte & 0x7F
            if byte < 0x80:
                numbers.append(number)
                number = 0
        return ".".join(map(str, [*divmod(numbers[0], 40), *numbers[1:]]))


def _elements(raw: bytes) -> Iterator[_Element]:
    at = 0
    while at < len(raw):
        size, start = raw[at + 1], at + 2
        if size >= 0x80:
            start += size - 0x80
            size = int.from_bytes(raw[at + 2 : start])
        if start + size > len(raw):
            raise ValueError("a DER value runs past its end")
        yield _Element(raw[at], raw[start : start + size], raw[at : start + size])
        at = start + size


def _signed_data(reply: bytes) -> list[_Element]:
    """Return the fields of the token's SignedData (RFC 5652, section 5.1)."""
    (outer,) = _elements(reply)
    status, *token = outer.parts
    (code,) = status.parts[0].body
    if code != 0:
        raise ProofError(
            f"The authority did not grant the RFC 3161 request as it was made (status {code}). "
            "Ask again, or use another authority."
        )
    signed = token[0].parts[1].parts[0].parts
    if signed[3].tag != _FIRST_OPTION:
        raise _refused("holds no certificate to check its signature with")
    return signed


def _in_order(reply: bytes, signed: list[_Element]) -> bytes:
    """Sort the certificates, as the package demands and some authorities neglect.

    Their order is not signed, so this changes nothing that is checked.
    """
    ordered = sorted(certificate.whole for certificate in signed[3].parts)
    return reply.replace(signed[3].body, b"".join(ordered), 1)


def _signer(signed: list[_Element]) -> x509.Certificate:
    """Check the token's signature, and return the certificate that it holds under."""
    content = signed[2].parts[1].parts[0].body
    (signer,) = signed[-1].parts
    _, _, digest, attributes, scheme, signature, *_ = signer.parts
    algorithm = _hash(digest.parts[0].oid)
    values = {each.parts[0].oid: each.parts[1].parts[0] for each in attributes.parts}
    certificate = _named_certificate(values, signed[3].parts)
    # The attributes are signed as a SET, though they are stored under another tag.
    message = bytes([_SET]) + attributes.whole[1:]
    if (
        values[_CONTENT_TYPE].oid != _TOKEN_INFO
        or values[_MESSAGE_DIGEST].body != _digest(algorithm, content)
        or not _holds(certificate, scheme.parts[0].oid, algorithm, signature.body, message)
    ):
        raise _refused("has a signature that does not hold")
    return certificate


def _named_certificate(values: dict[str, _Element], held: list[_Element]) -> x509.Certificate:
    """Find the certificate by its signed hash, so that none with the same key can replace it."""
    algorithm: hashes.HashAlgorithm
    if _SIGNING_CERTIFICATE_V2 in values:
        algorithm, attribute = hashes.SHA256(), values[_SIGNING_CERTIFICATE_V2]
    else:
        algorithm, attribute = hashes.SHA1(), values[_SIGNING_CERTIFICATE]
    fields = attribute.parts[0].parts[0].parts
    if fields[0].tag == _SEQUENCE:
        algorithm = _hash(fields.pop(0).parts[0].oid)
    for certificate in held:
        if _digest(algorithm, certificate.whole) == fields[0].body:
            return x509.load_der_x509_certificate(certificate.whole)
    raise _refused("does not hold the certificate that its signature names")


def _holds(
    certificate: x509.Certificate,
    scheme: str,
    algorithm: hashes.HashAlgorithm,
    signature: bytes,
    message: bytes,
) -> bool:
    key = certificate.public_key()
    try:
        if isinstance(key, ec.EllipticCurvePublicKey):
            key.verify(signature, message, ec.ECDSA(algorithm))
        elif isinstance(key, rsa.RSAPublicKey):
            pss = padding.PSS(padding.MGF1(algorithm), padding.PSS.AUTO)
            fill = pss if scheme == _RSA_PSS else padding.PKCS1v15()
            key.verify(signature, message, fill, algorithm)
        else:
            raise _unsupported("is signed with neither RSA nor ECDSA")
    except InvalidSignature:
        return False
    return True


def _check_fitness(certificate: x509.Certificate, time: datetime) -> None:
    if not certificate.not_valid_before_utc <= time <= certificate.not_valid_after_utc:
        raise _refused("is dated outside the life of its certificate")
    if not any(
        extension.critical
        and isinstance(extension.value, x509.ExtendedKeyUsage)
        and ExtendedKeyUsageOID.TIME_STAMPING in extension.value
        for extension in certificate.extensions
    ):
        raise _refused("is signed under a certificate that is not for timestamping")


def _check_chain(
    response: "TimeStampResponse",
    signed: list[_Element],
    document: bytes,
    roots: list[x509.Certificate],
) -> None:
    from rfc3161_client import VerificationError, VerifierBuilder

    try:
        VerifierBuilder(roots=roots).build().verify_message(response, document)
    except VerificationError as error:
        if signed[-1].parts[0].parts[4].parts[0].oid == _RSA_PSS:
            raise ProofError(
                "The RFC 3161 token is signed with RSA-PSS, which rfc3161-client cannot follow "
                "to a root. Stamp with another authority."
            ) from error
        raise ProofError(
            "The RFC 3161 token does not chain to any of the trusted roots. "
            "Check that they include this authority's root certificate."
        ) from error


def _certificates(pem: bytes) -> list[x509.Certificate]:
    found = []
    for block in _PEM.findall(pem):
        # A system's bundle holds old roots that the parser warns about, and may come to refuse.
        with suppress(ValueError, x509.InvalidVersion), warnings.catch_warnings(action="ignore"):
            found.append(x509.load_pem_x509_certificate(block))
    if not found:
        raise UsageError("The trusted roots hold no readable certificate. Give them in PEM form.")
    return found


def _hash(oid: str) -> hashes.HashAlgorithm:
    if oid not in _HASHES:
        raise _unsupported("uses a hash other than SHA-256, SHA-384 or SHA-512")
    return _HASHES[oid]


def _digest(algorithm: hashes.HashAlgorithm, message: bytes) -> bytes:
    state = hashes.Hash(algorithm)
    state.update(message)
    return state.finalize()


@contextmanager
def _read_warily() -> Iterator[None]:
    """Turn whatever the parsers raise on bad bytes into a ProofError."""
    try:
        yield
    except BrierbookError:
        raise
    except BaseException as error:
        # A panic in the Rust parsers is no Exception, and its class cannot be imported.
        if isinstance(error, Exception) or type(error).__name__ == "PanicException":
            raise _refused("is malformed") from error
        raise


def _refused(reason: str) -> ProofError:
    return ProofError(f"The RFC 3161 token {reason}. Get a sound copy of it, or stamp again.")


def _unsupported(reason: str) -> ProofError:
    return ProofError(f"The RFC 3161 token {reason}. Check it with openssl ts -verify.")
