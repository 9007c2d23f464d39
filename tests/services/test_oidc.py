import re
import sys
import time
import traceback

import pytest

from brierbook.errors import ServiceError, UsageError
from brierbook.services import web
from brierbook.services.oidc import Identity, Provider
from tests.identities import as_json, provider
from tests.stand_ins import Answer

BACK = "http://127.0.0.1/signed-in"


@pytest.fixture
def server():
    with provider() as served:
        yield served


@pytest.fixture
def client(server):
    return Provider(server.url, server.client_id, server.client_secret)


@pytest.fixture
def sign_in(server, client):
    def run():
        url, pending = client.begin(BACK)
        return client.finish(BACK, server.visit(url), pending)

    return run


def refusal(action, *arguments):
    with pytest.raises(ServiceError) as caught:
        action(*arguments)
    # Every token starts with eyJ, which is {" in base64.
    assert not re.search("s3cret|eyJ", "".join(traceback.format_exception(caught.value)))
    return str(caught.value)


def asked(server, start):
    return sum(path.startswith(start) for path, _, _ in server.requests)


def test_a_person_signs_in(server, sign_in):
    assert server.requests == []
    assert sign_in() == Identity(f"{server.url}#user-1", "First User", "first@example.org")


def test_pending_is_fresh_fits_a_cookie_and_works_in_another_process(server, client):
    url, pending = client.begin(BACK)
    assert re.fullmatch(r"[\w.-]+", pending, re.ASCII)
    assert set(pending.split(".")).isdisjoint(client.begin(BACK)[1].split("."))
    assert pending.split(".")[2] not in url
    other = Provider(server.url, server.client_id, server.client_secret)
    assert other.finish(BACK, server.visit(url), pending).name == "First User"


@pytest.mark.parametrize(
    ("claims", "name", "email"),
    [
        ({"name": "Näme 名", "preferred_username": "handle"}, "Näme 名", None),
        ({"name": " ", "preferred_username": "handle", "email": "a@example.org"}, "handle", None),
        ({"name": 7, "email": "a@example.org", "email_verified": "false"}, "a", None),
        ({"email": "a@example.org", "email_verified": "true"}, "a", "a@example.org"),
        ({"email_verified": True}, "42", None),
    ],
)
def test_names_fall_back_and_only_verified_mail_counts(server, sign_in, claims, name, email):
    server.claims = {"sub": "42"} | claims
    assert sign_in() == Identity(f"{server.url}#42", name, email)


@pytest.mark.parametrize("methods", [None, ["client_secret_post"]])
def test_the_secret_goes_the_way_that_the_provider_takes(server, sign_in, methods):
    server.settings["token_endpoint_auth_methods_supported"] = methods
    assert sign_in().name == "First User"


def test_providers_quirks_are_borne(server):
    endpoint = f"{server.url}/authorize?policy=staff"
    server.settings = {"issuer": f"{server.url}/", "authorization_endpoint": endpoint}
    server.header["own"] = 1
    server.claims |= {"aud": ["api", "brierbook"], "azp": "brierbook", "iat": time.time() + 30}
    client = Provider(f"{server.url}/", server.client_id, server.client_secret)
    url, pending = client.begin(BACK)
    assert client.finish(BACK, server.visit(url), pending).subject == f"{server.url}/#user-1"


@pytest.mark.parametrize("header", [{}, {"kid": None}])
def test_settings_and_keys_are_kept_until_the_key_changes(server, sign_in, header):
    server.header = header
    assert sign_in() == sign_in()
    assert asked(server, "/keys") == 1
    server.rotate()
    assert sign_in() == sign_in()
    assert (asked(server, "/.well-known"), asked(server, "/keys")) == (1, 2)


@pytest.mark.parametrize(
    ("claims", "words"),
    [
        ({"iss": "https://other.invalid"}, "iss claim"),
        ({"aud": "other"}, "aud claim"),
        ({"aud": "other", "azp": "brierbook"}, "aud claim"),
        ({"aud": ["brierbook", "other"]}, "azp claim"),
        ({"azp": "other"}, "azp claim"),
        ({"exp": 1}, "expired"),
        ({"exp": float("nan")}, "exp claim"),
        ({"nonce": "other"}, "nonce claim"),
        ({"sub": ""}, "sub claim"),
        ({"sub": 7}, "sub claim"),
        *(({name: None}, f"{name} claim") for name in ("iss", "sub", "aud", "exp", "nonce")),
    ],
)
def test_wrong_claims_are_refused(server, sign_in, claims, words):
    server.claims |= claims
    assert words in refusal(sign_in)


@pytest.mark.parametrize(
    "header", [{"alg": "none"}, {"alg": "HS256"}, {"alg": "ES256"}, {"alg": []}, {"kid": "other"}]
)
def test_wrong_algorithms_and_unknown_keys_are_refused(server, sign_in, header):
    server.header = header
    assert "not properly signed" in refusal(sign_in)


def test_a_forged_signature_is_refused(server, sign_in):
    sign_in()
    server.forging = True
    assert "not properly signed" in refusal(sign_in)


@pytest.mark.parametrize(
    ("callback", "words"),
    [
        ({"state": "é"}, "not the sign-in that this browser began"),
        ({"state": None}, "not the sign-in that this browser began"),
        ({"error": "access_denied", "code": None}, "refused the sign-in (access_denied)."),
        ({"error": "Call this number"}, "refused the sign-in."),
        ({"iss": "https://other.invalid"}, "a provider other than"),
        ({"code": None}, "no usable code"),
    ],
)
def test_a_bad_callback_is_refused_before_any_exchange(server, sign_in, callback, words):
    server.callback = callback
    assert words in refusal(sign_in)
    assert asked(server, "/token") == 0


@pytest.mark.parametrize("pending", ["", "..", "a.b.c", ".".join(["é" * 43] * 3)])
def test_a_damaged_cookie_is_refused(client, pending):
    query = {"state": pending.partition(".")[0], "code": "code"}
    assert "cookie" in refusal(client.finish, BACK, query, pending)


def test_a_code_works_once_and_only_with_its_redirect_and_verifier(server, client):
    url, pending = client.begin(BACK)
    used = server.visit(url)
    client.finish(BACK, used, pending)
    for attempt in [
        (BACK, used, pending),
        (f"{BACK}/other", server.visit(url), pending),
        (BACK, server.visit(url), pending[:-43] + "x" * 43),
    ]:
        assert "refused the code" in refusal(client.finish, *attempt)


def test_a_wrong_secret_is_named(server, sign_in):
    server.client_secret = "changed"
    assert "client ID or secret" in refusal(sign_in)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"issuer": "https://other.invalid"}, "calls itself 'https://other.invalid'"),
        ({"token_endpoint": "http://other.invalid/token"}, "token_endpoint"),
        ({"authorization_endpoint": "javascript:void(0)"}, "authorization_endpoint"),
        ({"jwks_uri": None}, "jwks_uri"),
    ],
)
def test_bad_settings_are_refused_and_not_kept(server, client, sign_in, settings, words):
    server.settings = settings
    assert words in refusal(client.begin, BACK)
    server.settings = {}
    assert sign_in().name == "First User"


@pytest.mark.parametrize(
    ("path", "answer", "words"),
    [
        ("/.well-known", Answer(404), "HTTP 404"),
        ("/.well-known", as_json([]), "settings that are not a JSON object"),
        ("/token", Answer(body=b"[" * 100_000), "tokens that are not a JSON object"),
        ("/token", as_json({"access_token": "eyJ"}), "no ID token"),
        ("/token", as_json({"id_token": "eyJ.é.\ud800"}), "not properly signed"),
        ("/token", as_json({"id_token": "WyJhbGciXQ.e30.AA"}), "not properly signed"),
        ("/keys", Answer(body=b"<html>"), "keys that are not a JSON object"),
        ("/keys", as_json({}), "public keys"),
        ("/keys", as_json({"keys": [7, {"kty": "RSA"}]}), "public keys"),
    ],
)
def test_garbled_answers_are_refused(server, sign_in, path, answer, words):
    server.faults[path] = answer
    assert words in refusal(sign_in)


def test_a_slow_provider_is_given_up_on(server, client, monkeypatch):
    url, pending = client.begin(BACK)
    monkeypatch.setattr(web, "_REPLY_SECONDS", 0.05)
    server.faults["/token"] = lambda answer: time.sleep(0.3) or answer
    assert "took too long" in refusal(client.finish, BACK, server.visit(url), pending)


@pytest.mark.parametrize(
    "issuer",
    [
        "id.invalid",
        "http://id.invalid",
        "http://localhost.invalid",
        "https://user:s3cret@id.invalid",
        "https://id.invalid/#part",
        "https://[",
    ],
)
def test_an_issuer_must_be_a_plain_https_address(issuer):
    with pytest.raises(UsageError, match="Write the issuer like") as caught:
        Provider(issuer, "id", "secret")
    assert "s3cret" not in str(caught.value)


def test_missing_credentials_and_a_missing_extra_are_named(monkeypatch):
    with pytest.raises(UsageError, match="client secret"):
        Provider("https://id.invalid", "id", "")
    monkeypatch.setitem(sys.modules, "authlib", None)
    with pytest.raises(UsageError, match=r"\[oidc\]"):
        Provider("https://id.invalid", "id", "secret")
