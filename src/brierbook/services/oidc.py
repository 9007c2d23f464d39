"""Sign people in with OpenID Connect: the authorization-code flow, with PKCE, state and nonce."""

import json
import re
import secrets
from base64 import b64encode
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from brierbook.errors import ServiceError, UsageError
from brierbook.services.web import LOOPBACK, fetch, origin

# Not HS256 or "none": neither proves that the provider made the token.
_ALGORITHMS = [f"{kind}{bits}" for kind in ("RS", "PS", "ES") for bits in (256, 384, 512)]
_ALGORITHMS += ["Ed25519", "EdDSA"]
_ENDPOINTS = ("authorization_endpoint", "token_endpoint", "jwks_uri")
_PENDING = re.compile(r"([\w-]{43})\.([\w-]{43})\.([\w-]{43})", re.ASCII)
_REPLY_BYTES = 500_000
_SKEW_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Identity:
    subject: str
    """ISSUER#SUB. No issuer holds a #, so two providers' subjects never collide."""
    name: str
    """For display only: it is not unique, and the person may have chosen it."""
    email: str | None
    """None unless the provider has verified it."""


class Provider:
    def __init__(self, issuer: str, client_id: str, client_secret: str) -> None:
        if not (find_spec("authlib") and find_spec("joserfc")):
            raise UsageError(
                'OpenID Connect needs Authlib. Install Brierbook with pip install ".[oidc]".'
            )
        if not _secure(issuer) or re.search(r"[?#@\s]", issuer):
            raise UsageError(
                "Write the issuer like https://HOST/PATH, with no password or query. "
                "Plain http is for localhost only."
            )
        if not (client_id and client_secret):
            raise UsageError("OpenID Connect needs both a client ID and a client secret.")
        self.issuer, self._client_id, self._client_secret = issuer, client_id, client_secret
        self._settings: dict[str, Any] = {}
        self._keys: Any = None

    def begin(self, redirect_uri: str) -> tuple[str, str]:
        """Return the URL to send the browser to, and `pending`, to keep in an HttpOnly cookie."""
        from authlib.oauth2.rfc7636 import create_s256_code_challenge

        endpoint = self._discovered()["authorization_endpoint"]
        state, nonce, verifier = (secrets.token_urlsafe(32) for _ in range(3))
        query = {
            "response_type": "code",
            "scope": "openid profile email",
            "client_id": self._client_id,
            "redirect_uri": redirect_uri,
            "state": state,
            "nonce": nonce,
            "code_challenge": create_s256_code_challenge(verifier),
            "code_challenge_method": "S256",
        }
        joint = "&" if "?" in endpoint else "?"
        return endpoint + joint + urlencode(query), f"{state}.{nonce}.{verifier}"

    def finish(self, redirect_uri: str, query: Mapping[str, str], pending: str) -> Identity:
        """Return who signed in, given the query that the browser brought to `redirect_uri`."""
        if not (kept := _PENDING.fullmatch(pending)):
            raise ServiceError("The sign-in's cookie is missing or damaged. Sign in again.")
        state, nonce, verifier = kept.groups()
        if not secrets.compare_digest(
            query.get("state", "").encode(errors="replace"), state.encode()
        ):
            raise ServiceError("This is not the sign-in that this browser began. Sign in again.")
        if query.get("iss", self.issuer) != self.issuer:
            raise ServiceError(f"The answer came from a provider other than {self.issuer}.")
        if (error := query.get("error")) is not None:
            # It came through the browser, so free text is not repeated as if it were ours.
            why = f" ({error})" if re.fullmatch(r"[a-z_]{1,40}", error) else ""
            raise ServiceError(f"{self.issuer} refused the sign-in{why}.")
        if not re.fullmatch(r"[ -~]+", code := query.get("code", "")):
            raise ServiceError(f"{self.issuer} sent no usable code. Sign in again.")
        return _identity(self._checked(self._exchange(code, redirect_uri, verifier), nonce))

    def _discovered(self) -> dict[str, Any]:
        if not self._settings:
            url = f"{self.issuer.rstrip('/')}/.well-known/openid-configuration"
            found = self._object(fetch(url, most=_REPLY_BYTES).body, "settings")
            if found.get("issuer") != self.issuer:
                raise ServiceError(
                    f"{self.issuer} calls itself {found.get('issuer')!r:.200}. "
                    "The issuer must match exactly, down to a final slash."
                )
            for name in _ENDPOINTS:
                if not _secure(found.get(name)):
                    raise ServiceError(f"{self.issuer} gives no https address as its {name}.")
            self._settings = found
        return self._settings

    def _exchange(self, code: str, redirect_uri: str, verifier: str) -> str:
        settings = self._discovered()
        form = {
            "grant_type": "authorization_code",
            "code": code,
            "redirect_uri": redirect_uri,
            "code_verifier": verifier,
        }
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        # Basic is the standard's default, and what providers register a new client for.
        methods = settings.get("token_endpoint_auth_methods_supported")
        if isinstance(methods, list) and "client_secret_basic" not in methods:
            form |= {"client_id": self._client_id, "client_secret": self._client_secret}
        else:
            pair = f"{quote(self._client_id, safe='')}:{quote(self._client_secret, safe='')}"
            headers["Authorization"] = f"Basic {b64encode(pair.encode()).decode()}"
        # A repeat does no harm: a code that was already spent is refused.
        reply = fetch(
            settings["token_endpoint"],
            body=urlencode(form).encode(),
            headers=headers,
            most=_REPLY_BYTES,
            expect=(200, 400, 401),
        )
        if reply.status == 401:
            raise ServiceError(f"{self.issuer} refused the client ID or secret. Check them.")
        if reply.status == 400:
            raise ServiceError(
                f"{self.issuer} refused the code, which may be old or used. Sign in again; "
                "if that fails, check the client's secret and redirect URI."
            )
        if not isinstance(token := self._object(reply.body, "tokens").get("id_token"), str):
            raise ServiceError(f"{self.issuer} sent no ID token.")
        return token

    def _checked(self, token: str, nonce: str) -> Mapping[str, Any]:
        from authlib.oidc.core import CodeIDToken
        from joserfc.errors import ClaimError, ExpiredTokenError, JoseError

        expected: dict[str, Any] = {
            "iss": {"essential": True, "value": self.issuer},
            "aud": {"essential": True, "value": self._client_id},
            "sub": {"essential": True},
        }
        try:
            claims = CodeIDToken(
                self._signed(token), {}, expected, {"nonce": nonce, "client_id": self._client_id}
            )
            claims.validate(leeway=_SKEW_SECONDS)
            return claims
        except ExpiredTokenError:
            fault = "it has expired, or this machine's clock is wrong"
        except ClaimError as error:
            fault = f"its {error.claim} claim is missing or wrong"
        # Malformed keys and headers come out of joserfc as built-in errors too.
        except (JoseError, ValueError, TypeError, LookupError, RecursionError):
            fault = "it is not properly signed with one of the provider's public keys"
        raise ServiceError(f"The ID token from {self.issuer} was refused: {fault}.")

    def _signed(self, token: str) -> dict[str, Any]:
        from joserfc import errors, jwk, jws, jwt

        # Some providers add header fields of their own.
        registry = jws.JWSRegistry(algorithms=_ALGORITHMS, strict_check_header=False)
        if self._keys:
            # A new key shows as an unknown kid, or as a bad signature where keys have no kid.
            with suppress(errors.InvalidKeyIdError, errors.BadSignatureError):
                return jwt.decode(token, self._keys, registry=registry).claims
        reply = fetch(self._discovered()["jwks_uri"], most=_REPLY_BYTES)
        self._keys = jwk.KeySet.import_key_set({"keys": self._object(reply.body, "keys")["keys"]})
        return jwt.decode(token, self._keys, registry=registry).claims

    def _object(self, body: bytes, what: str) -> dict[str, Any]:
        with suppress(ValueError, RecursionError):
            if isinstance(found := json.loads(body), dict):
                return found
        raise ServiceError(f"{self.issuer} sent {what} that are not a JSON object.")


def _secure(url: object) -> bool:
    if isinstance(url, str):
        with suppress(UsageError):
            parts = urlsplit(origin(url))
            return parts.scheme == "https" or parts.hostname in LOOPBACK
    return False


def _identity(claims: Mapping[str, Any]) -> Identity:
    texts = {key: value.strip() for key, value in claims.items() if isinstance(value, str)}
    email = texts.get("email", "")
    name = texts.get("name") or texts.get("preferred_username") or email.partition("@")[0]
    # Some providers send the flag as text, and "false" must not count.
    verified = claims.get("email_verified") is True or texts.get("email_verified") == "true"
    return Identity(
        subject=f"{claims['iss']}#{claims['sub']}",
        name=name or claims["sub"],
        email=email if email and verified else None,
    )
