import socket
import traceback

import pytest

from brierbook.errors import ServiceError, UsageError
from brierbook.services import mail
from brierbook.services.mail import Mailer, checked_address
from tests.identities import mail_server, self_signed

SENDER, TO = "book@example.org", "reader@example.org"
LOGIN = ("book@example.org", "s3cret:/?#@%")


@pytest.fixture
def server():
    with mail_server() as served:
        yield served


@pytest.fixture
def remote(monkeypatch):
    """Have the stand-in treated as a server on another machine."""
    monkeypatch.setattr(mail, "LOOPBACK", ())


def refusal(url, to=TO):
    with pytest.raises(ServiceError) as caught:
        Mailer(url, SENDER).send(to, "Subject", "Text")
    assert "s3cret" not in "".join(traceback.format_exception(caught.value))
    return str(caught.value)


@pytest.mark.parametrize(
    "text", ["One\n.\nRCPT TO:<x@example.org>\n", "Grüße 雨\n", "x" * 2000 + "\n"]
)
def test_a_message_arrives_whole(server, text):
    Mailer(server.url, f"Bücher, Club <{SENDER}>").send(TO, "Closing soon", text)
    (message,), (envelope,) = server.messages, server.envelopes
    assert (envelope.mail_from, envelope.rcpt_tos) == (SENDER, [TO])
    assert envelope.content.isascii()
    assert (message["From"], message["To"]) == (f'"Bücher, Club" <{SENDER}>', TO)
    assert (message["Subject"], message.get_content()) == ("Closing soon", text)
    assert message["Date"].datetime
    assert message["Message-ID"].endswith("@example.org>")


@pytest.mark.parametrize(
    "subject",
    [
        "",
        "Wird es überall regnen? 雨 " * 9,
        "Will it rain? " * 20,
        "x" * 2000,
        "Hello\r\nBcc: x@example.org\u2028X: y\0",
        "=?utf-8?q?Hello=0D=0ABcc:_x@example.org?=",
    ],
    ids=range(6),
)
def test_any_subject_arrives_as_one_line_of_text(server, subject):
    Mailer(server.url, SENDER).send(TO, subject, "Text")
    (message,) = server.messages
    assert message["Subject"] == " ".join(subject.split())
    assert ("Bcc" in message, message.get_content()) == (False, "Text\n")


def test_an_international_address_needs_smtputf8(server):
    to = "büro@bücher.example"
    Mailer(server.url, "café@café.example").send(to, "Grüße", "Grüße")
    assert (server.envelopes[0].rcpt_tos, server.messages[0]["To"]) == ([to], to)
    with mail_server(smtputf8=False) as older:
        assert "SMTPUTF8" in refusal(older.url, to)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "reader",
        "a..b@example.org",
        "a@-example.org",
        "a b@example.org",
        "a@example.org,b@example.org",
        "a@example.org\r\nBcc: b@example.org",
        "a\u2028b@example.org",
        "\ud800@example.org",
        "=?utf-8?q?a=0Ab?=@example.org",
        "Name\nBcc: b@example.org <a@example.org>",
        "=?utf-8?q?a=0Ab?= <a@example.org>",
        "a" * 250 + "@example.org",
    ],
    ids=range(13),
)
def test_anything_but_one_address_is_refused(server, text):
    for attempt in [
        lambda: checked_address(text),
        lambda: Mailer(server.url, text),
        lambda: Mailer(server.url, SENDER).send(text, "Subject", "Text"),
    ]:
        with pytest.raises(UsageError, match="not an e-mail address"):
            attempt()


@pytest.mark.parametrize(
    "url",
    [
        "",
        "https://user:s3cret@mail.invalid:587",
        "smtp://user:s3cret@",
        "smtp://user:s3cret",
        "smtp://user:25/s3cret@mail.invalid",
        "smtp://user:s3cret@mail.invalid:0",
        "smtp://user:s3cret@[",
        "smtp://s3cret@mail.invalid",
        "smtp://mail.invalid?password=s3cret",
    ],
)
def test_a_bad_url_is_refused_without_being_shown(url):
    with pytest.raises(UsageError, match="mail server's URL") as caught:
        Mailer(url, SENDER)
    assert "s3cret" not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize("login", [LOGIN, ("büro", "s3cret-ß")])
def test_the_password_is_checked(login):
    with mail_server(login) as server:
        Mailer(server.url, SENDER).send(TO, "Subject", "Text")
        assert "user name or password" in refusal(server.url.replace("s3cret", "s3cret2"))
        assert "SMTP 530" in refusal(f"smtp://{server.url.rpartition('@')[2]}")
        assert len(server.messages) == 1


@pytest.mark.usefixtures("remote")
@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
def test_tls_needs_a_trusted_certificate_for_the_host(scheme, tmp_path, monkeypatch):
    right, wrong = self_signed(tmp_path / "a.pem"), self_signed(tmp_path / "b.pem", "127.0.0.2")
    monkeypatch.setenv("SSL_CERT_FILE", str(wrong))
    for certificate in (wrong, right):
        with mail_server(LOGIN, certificate, scheme) as server:
            assert "certificate" in refusal(server.url)
            assert server.logins == []
    monkeypatch.setenv("SSL_CERT_FILE", str(right))
    with mail_server(LOGIN, right, scheme) as server:
        Mailer(server.url, SENDER).send(TO, "Subject", "Text")
        assert len(server.messages) == 1


@pytest.mark.usefixtures("remote")
def test_nothing_goes_to_another_machine_without_starttls():
    with mail_server(LOGIN) as server:
        assert "STARTTLS" in refusal(server.url)
        assert server.logins == server.messages == []


@pytest.mark.parametrize(
    ("step", "what"), [("MAIL", "sender"), ("RCPT", "recipient"), ("DATA", "message")]
)
def test_a_refusal_names_what_was_refused(server, step, what):
    server.faults[step] = "550 No, s3cret"
    assert refusal(server.url) == f"{server.url} refused the {what} (SMTP 550)."


def test_a_bad_goodbye_does_not_undo_a_delivery(server):
    server.faults["QUIT"] = "421 Going down"
    Mailer(server.url, SENDER).send(TO, "Subject", "Text")
    assert len(server.messages) == 1


@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
def test_a_closed_or_silent_server_is_given_up_on(scheme, monkeypatch):
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        url = f"{scheme}://127.0.0.1:{listener.getsockname()[1]}"
        assert refusal(url) == f"{url} could not be reached."
        listener.listen()
        monkeypatch.setattr(mail, "_REPLY_SECONDS", 0.05)
        assert "took too long" in refusal(url)
