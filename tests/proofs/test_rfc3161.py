import re
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.serialization import Encoding, load_pem_private_key

from brierbook.errors import ProofError, UsageError
from brierbook.proofs.rfc3161 import read_token
from tests.stand_ins import authority

DOCUMENT = b"a checkpoint\n"


@pytest.fixture(scope="module")
def tsa(tmp_path_factory):
    with authority(tmp_path_factory.mktemp("tsa"), digests="sha1,sha256,sha512") as served:
        yield served


def der(path):
    return x509.load_pem_x509_certificate(path.read_bytes()).public_bytes(Encoding.DER)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"key": "rsa"},
        {"ess_cert_id_alg": "sha1"},
        {"ess_cert_id_alg": "sha512", "signer_digest": "sha384"},
        {"clock_precision_digits": "3", "tsa_name": "yes", "accuracy": "secs:1"},
    ],
    ids=str,
)
def test_a_token_reads_as_openssl_prints_it(tmp_path, settings):
    with authority(tmp_path, **settings) as tsa:
        reply = tsa.token(DOCUMENT, "-sha512 -cert")
    (tmp_path / "reply.tsr").write_bytes(reply)
    text = tsa.openssl("ts -reply -in reply.tsr -text").decode()
    day, year = re.search(r"Time stamp: (.+:\d\d)\S* (\d+) GMT", text).groups()
    token = read_token(reply, DOCUMENT, tsa.root.read_bytes())
    assert token == read_token(reply, DOCUMENT)
    printed = datetime.strptime(f"{year} {day} +0000", "%Y %b %d %H:%M:%S %z")
    assert token.time.replace(microsecond=0) == printed
    assert token.time.tzinfo is UTC
    assert token.nonce == int(re.search(r"Nonce: (\w+)", text)[1], 16)
    assert token.signer == "CN=TestTSA"


def test_certificates_may_come_in_any_order(tmp_path):
    with authority(tmp_path, certs="ca.pem") as tsa:
        reply = tsa.token(DOCUMENT)
    leaf, root = der(tmp_path / "tsa.pem"), der(tsa.root)
    orders = {reply.replace(leaf + root, root + leaf), reply.replace(root + leaf, leaf + root)}
    signers = [read_token(each, DOCUMENT, tsa.root.read_bytes()).signer for each in orders]
    assert signers == ["CN=TestTSA"] * 2


def test_only_the_right_root_is_accepted(tsa, tmp_path):
    reply = tsa.token(DOCUMENT)
    with authority(tmp_path, certs="ca.pem") as namesake:
        forged = namesake.token(DOCUMENT)
    with pytest.raises(ProofError, match="does not chain"):
        read_token(forged, DOCUMENT, tsa.root.read_bytes())
    broken = b"-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n"
    bundle = broken + namesake.root.read_bytes() + tsa.root.read_bytes()
    # Two roots of one name are told apart by their keys.
    assert read_token(reply, DOCUMENT, bundle).signer == "CN=TestTSA"


@pytest.mark.parametrize("roots", [b"", b"not a certificate"])
def test_roots_without_a_certificate_are_not_taken_for_no_roots(tsa, roots):
    with pytest.raises(UsageError, match="PEM"):
        read_token(tsa.token(DOCUMENT), DOCUMENT, roots)


def test_tampering_is_caught_without_a_root(tsa):
    reply = tsa.token(DOCUMENT)
    time = read_token(reply, DOCUMENT).time
    then, earlier = (f"{t:%Y%m%d%H%M%S}".encode() for t in (time, time - timedelta(seconds=1)))
    for changed, message in [
        (reply.replace(then, earlier), "signature that does not hold"),
        (reply[:-1] + bytes([reply[-1] ^ 1]), "signature that does not hold"),
        (reply.replace(b"TestTSA", b"BestTSA"), "certificate that its signature names"),
        (reply[:-1], "malformed"),
        (reply + bytes(2), "malformed"),
        (b"", "malformed"),
        (bytes(70_000), "64 KiB"),
    ]:
        with pytest.raises(ProofError, match=message):
            read_token(changed, DOCUMENT)


@pytest.mark.parametrize(
    ("document", "options", "message"),
    [
        (b"another", "-sha256 -cert", "another document"),
        (DOCUMENT, "-sha256", "no certificate"),
        (DOCUMENT, "-sha1 -cert", "hash other than"),
        (DOCUMENT, "-sha384 -cert", r"did not grant .* \(status 2\)"),
    ],
)
def test_an_unusable_reply_is_refused_with_its_reason(tsa, document, options, message):
    with pytest.raises(ProofError, match=message):
        read_token(tsa.token(document, options), DOCUMENT)


def test_a_token_from_an_expired_certificate_is_refused(tmp_path):
    with authority(tmp_path) as tsa:
        old = x509.load_der_x509_certificate(der(tmp_path / "tsa.pem"))
        key = load_pem_private_key((tmp_path / "ca.key").read_bytes(), None)
        life = datetime(2001, 1, 1, tzinfo=UTC), datetime(2002, 1, 1, tzinfo=UTC)
        expired = x509.CertificateBuilder(
            old.issuer, old.subject, old.public_key(), 1, *life, list(old.extensions)
        ).sign(key, hashes.SHA256())
        (tmp_path / "tsa.pem").write_bytes(expired.public_bytes(Encoding.PEM))
        with pytest.raises(ProofError, match="outside the life"):
            read_token(tsa.token(DOCUMENT), DOCUMENT)


def test_pss_is_read_and_only_a_timestamping_certificate_may_sign(tmp_path):
    def resigned(name):
        token = tsa.openssl(
            "cms -sign -cades -binary -nodetach -nosmimecap -md sha256 -outform DER "
            f"-econtent_type 1.2.840.113549.1.9.16.1.4 -signer {name}.pem -inkey {name}.key "
            "-keyopt rsa_padding_mode:pss",
            info,
        )
        (tmp_path / "token.der").write_bytes(token)
        return tsa.openssl("ts -reply -token_in -in token.der")

    with authority(tmp_path, key="rsa") as tsa:
        (tmp_path / "reply.tsr").write_bytes(tsa.token(DOCUMENT))
    token = tsa.openssl("ts -reply -in reply.tsr -token_out")
    info = tsa.openssl("cms -verify -noverify -binary -inform DER", token)
    assert read_token(resigned("tsa"), DOCUMENT).signer == "CN=TestTSA"
    with pytest.raises(ProofError, match="RSA-PSS"):
        read_token(resigned("tsa"), DOCUMENT, tsa.root.read_bytes())
    with pytest.raises(ProofError, match="not for timestamping"):
        read_token(resigned("ca"), DOCUMENT)
