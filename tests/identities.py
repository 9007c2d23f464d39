"""Loopback stand-ins for an OpenID provider and a mail server, sharing no code with Brierbook."""

import asyncio
import email
import email.policy
import hashlib
import hmac
import json
import secrets
import ssl
import threading
import time
from base64 import b64decode, urlsafe_b64encode
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from urllib.parse import parse_qsl, quote, unquote_plus, urlencode, urlsplit

import requests
from aiosmtpd.smtp import SMTP, AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, padding, rsa

from tests.stand_ins import Answer, Server, serving

_RSA_KEYS = []  # Making one is slow, so every provider draws on the same few.


def rsa_key(number):
    while len(_RSA_KEYS) <= number:
        _RSA_KEYS.append(rsa.generate_private_key(65537, 2048))
    return _RSA_KEYS[number]


def base64url(raw):
    return urlsafe_b64encode(raw).rstrip(b"=").decode()


def as_json(value, status=200):
    return Answer(status, json.dumps(value).encode(), {"Content-Type": "application/json"})


def without_none(fields):
    return {name: value for name, value in fields.items() if value is not None}


class IdentityProvider(Server):
    """Signs in whoever `claims` describes, without asking.

    `claims`, `header`, `settings` and `callback` are laid over what it would send, and None
    removes a field. `faults` takes /.well-known, /authorize, /token and /keys.
    """

    def __init__(self):
        super().__init__()
        self.client_id, self.client_secret = "brierbook", "s3cret: +/%é"
        self.claims = {
            "sub": "user-1",
            "name": "First User",
            "email": "first@example.org",
            "email_verified": True,
        }
        """Of the ID token, as they stand when the browser visits."""
        self.header = {}
        """Of the ID token. Its alg may be RS256, HS256 or none."""
        self.settings = {}
        """The discovery document."""
        self.callback = {}
        """The query that the browser is sent back with, such as {"error": "access_denied"}."""
        self.forging = False
        """Whether to sign with a key that is not published."""
        self._key, self._grants = 0, {}

    def rotate(self):
        """Replace the signing key."""
        self._key += 1

    def visit(self, url):
        """Play the browser, and return the query that it is sent back with."""
        reply = requests.get(url, allow_redirects=False, timeout=5)
        assert reply.status_code == 302, reply.text
        return dict(parse_qsl(urlsplit(reply.headers["Location"]).query))

    def respond(self, path, body, headers):
        # `answer` is not given the headers, so the client's credentials travel in the form.
        if (basic := headers.get("Authorization", "")).startswith("Basic "):
            pair = map(unquote_plus, b64decode(basic[6:]).decode().split(":", 1))
            fields = dict(zip(["client_id", "client_secret"], pair, strict=True))
            body += b"&" + urlencode(fields | {"method": "client_secret_basic"}).encode()
        return super().respond(path, body, headers)

    def answer(self, path, body):
        parts = urlsplit(path)
        match parts.path:
            case "/.well-known/openid-configuration":
                return as_json(self._discovery())
            case "/keys":
                modulus = rsa_key(self._key).public_key().public_numbers().n.to_bytes(256)
                key = {
                    "kty": "RSA",
                    "kid": f"key-{self._key}",
                    "n": base64url(modulus),
                    "e": "AQAB",
                }
                return as_json({"keys": [key]})
            case "/authorize":
                return self._authorize(dict(parse_qsl(parts.query)))
            case "/token":
                return self._token(dict(parse_qsl(body.decode())))
        return super().answer(path, body)

    def _discovery(self):
        usual = {
            "issuer": self.url,
            "authorization_endpoint": f"{self.url}/authorize",
            "token_endpoint": f"{self.url}/token",
            "jwks_uri": f"{self.url}/keys",
            "token_endpoint_auth_methods_supported": ["client_secret_basic"],
        }
        return without_none(usual | self.settings)

    def _authorize(self, asked):
        needed = {
            "client_id": self.client_id,
            "response_type": "code",
            "code_challenge_method": "S256",
        }
        if not needed.items() <= asked.items() or "openid" not in asked.get("scope", "").split():
            return as_json({"error": "invalid_request"}, 400)
        code = secrets.token_urlsafe()
        self._grants[code] = asked, dict(self.claims)
        query = without_none({"code": code, "state": asked.get("state")} | self.callback)
        joint = "&" if "?" in asked["redirect_uri"] else "?"
        return Answer(302, headers={"Location": asked["redirect_uri"] + joint + urlencode(query)})

    def _token(self, form):
        methods = self._discovery().get(
            "token_endpoint_auth_methods_supported", ["client_secret_basic"]
        )
        client = {"client_id": self.client_id, "client_secret": self.client_secret}
        if form.get("method", "client_secret_post") not in methods or client.items() - form.items():
            return as_json({"error": "invalid_client"}, 401)
        asked, claims = self._grants.pop(form.get("code"), (None, None))
        challenge = base64url(hashlib.sha256(form.get("code_verifier", "").encode()).digest())
        if (
            asked is None
            or form.get("grant_type") != "authorization_code"
            or form.get("redirect_uri") != asked["redirect_uri"]
            or challenge != asked["code_challenge"]
        ):
            return as_json({"error": "invalid_grant"}, 400)
        now = int(time.time())
        usual = {"iss": self._discovery()["issuer"], "aud": self.client_id}
        usual |= {"iat": now, "exp": now + 300, "nonce": asked.get("nonce")}
        token = self._signed(without_none(usual | claims))
        return as_json({"token_type": "Bearer", "access_token": "unused", "id_token": token})

    def _signed(self, claims):
        header = without_none({"alg": "RS256", "kid": f"key-{self._key}"} | self.header)
        text = ".".join(base64url(json.dumps(part).encode()) for part in (header, claims))
        if header.get("alg") == "HS256":
            signature = hmac.digest(self.client_secret.encode(), text.encode(), "sha256")
        elif header.get("alg") == "none":
            signature = b""
        else:
            key = rsa_key(self._key + self.forging)
            signature = key.sign(text.encode(), padding.PKCS1v15(), hashes.SHA256())
        return f"{text}.{base64url(signature)}"


def provider():
    return serving(IdentityProvider())


class MailServer:
    def __init__(self):
        self.url = ""
        self.messages = []
        self.envelopes = []
        """The sender, recipients and raw bytes of each message, as aiosmtpd gives them."""
        self.logins = []
        """The user and password of each attempt."""
        self.faults = {}
        """The reply to give to MAIL, RCPT, DATA or QUIT, such as {"RCPT": "550 No such user"}."""

    async def handle_MAIL(self, server, session, envelope, address, options):  # noqa: N802
        envelope.mail_from = address
        return self.faults.get("MAIL", "250 OK")

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        envelope.rcpt_tos.append(address)
        return self.faults.get("RCPT", "250 OK")

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if "DATA" not in self.faults:
            text = envelope.content.decode().replace("\r\n", "\n")
            self.messages.append(email.message_from_string(text, policy=email.policy.default))
            self.envelopes.append(envelope)
        return self.faults.get("DATA", "250 OK")

    async def handle_QUIT(self, server, session, envelope):  # noqa: N802
        return self.faults.get("QUIT", "221 Bye")


class _Session(SMTP):
    # aiosmtpd's own way to demand a login warns unless it also demands STARTTLS.
    async def check_auth_needed(self, caller_method):
        if needed := self._authenticator is not None and not self.session.authenticated:
            await self.push("530 Authentication required")
        return needed


@contextmanager
def mail_server(login=None, certificate=None, scheme="smtp", smtputf8=True):
    """Serve SMTP. It demands `login`, a user and password, if given; `.url` then holds them.

    With `certificate`, from `self_signed`, it demands STARTTLS, or TLS at once for smtps.
    """
    server, loop, context = MailServer(), asyncio.new_event_loop(), None
    if certificate:
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.load_cert_chain(certificate)
    at_once, later = (context, None) if scheme == "smtps" else (None, context)

    def authenticate(_server, _session, _envelope, _mechanism, given):
        server.logins.append((given.login.decode(), given.password.decode()))
        return AuthResult(success=server.logins[-1] == login, handled=False)

    def session():
        return _Session(
            server,
            hostname="localhost",
            enable_SMTPUTF8=smtputf8,
            tls_context=later,
            require_starttls=bool(later),
            authenticator=authenticate if login else None,
            auth_require_tls=False,
            loop=loop,
        )

    async def stop():
        listener.close()
        # Each session ends once it sees that its client has gone.
        if sessions := asyncio.all_tasks() - {asyncio.current_task()}:
            await asyncio.wait(sessions, timeout=2)

    listener = loop.run_until_complete(loop.create_server(session, "127.0.0.1", 0, ssl=at_once))
    user = ":".join(quote(part, safe="") for part in login) + "@" if login else ""
    server.url = f"{scheme}://{user}127.0.0.1:{listener.sockets[0].getsockname()[1]}"
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        yield server
    finally:
        asyncio.run_coroutine_threadsafe(stop(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


def self_signed(path, address="127.0.0.1"):
    """Write a certificate and its key to `path`. A client trusts it through SSL_CERT_FILE."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=TestMail")
    day, pem = timedelta(days=1), serialization.Encoding.PEM
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address(address))]), False)
        .sign(key, hashes.SHA256())
    )
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(certificate.public_bytes(pem) + secret)
    return path
