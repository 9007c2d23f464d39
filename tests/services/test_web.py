import gzip
import itertools
import socket
import time
import traceback

import pytest

from brierbook.errors import ServiceError, UsageError
from brierbook.services import web
from tests.stand_ins import Answer, Server, serving


@pytest.fixture
def server():
    with serving(Server()) as served:
        yield served


def endless(pause=0.0):
    for _ in itertools.count():
        time.sleep(pause)
        yield b"x" if pause else bytes(4096)


def test_a_busy_server_is_asked_again_without_waiting_on_it(server):
    answers = iter([Answer(503, endless(), {"Retry-After": "3600"}), Answer(body=b"done")])
    server.faults["/"] = lambda _: next(answers)
    assert web.fetch(server.url, body=b"hello", most=4) == web.Reply(200, b"done")
    assert [body for _, body, _ in server.requests] == [b"hello", b"hello"]


@pytest.mark.parametrize(("status", "tries"), [(500, 3), (403, 1)])
def test_only_passing_faults_are_retried(server, status, tries):
    server.faults["/"] = Answer(status)
    with pytest.raises(ServiceError, match=f"HTTP {status}"):
        web.fetch(server.url, most=10)
    assert len(server.requests) == tries


def test_a_redirect_is_neither_followed_nor_read(server):
    with serving(Server()) as other:
        server.faults["/"] = Answer(307, endless(0.01), {"Location": other.url})
        with pytest.raises(ServiceError, match="redirect"):
            web.fetch(server.url, most=10)
    assert other.requests == []


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (Answer(body=bytes(2001)), "limit of 2,000 bytes"),
        (Answer(body=endless()), "limit of 2,000 bytes"),
        (Answer(200, gzip.compress(bytes(10**6)), {"Content-Encoding": "gzip"}), "limit of 2,000"),
        (Answer(200, b"plain", {"Content-Encoding": "gzip"}), "garbled"),
        (Answer(200, b"half", {"Content-Length": 8}), "broke off"),
        (Answer(body=endless(0.02)), "too long"),
        (lambda usual: time.sleep(1) or usual, "too long"),
    ],
)
def test_a_reply_is_bounded_and_whole(server, monkeypatch, answer, message):
    if message == "too long":
        monkeypatch.setattr(web, "_REPLY_SECONDS", 0.1)
    server.faults["/"] = answer
    with pytest.raises(ServiceError, match=message):
        web.fetch(server.url, most=2000)


def test_errors_keep_credentials_out_even_of_tracebacks():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{deaf.getsockname()[1]}"
        url = f"http://ann:hunter2@{host}/hunter2?key=hunter2"
        with pytest.raises(ServiceError) as caught:
            web.fetch(url, most=10)
    assert str(caught.value) == f"http://{host} could not be reached."
    assert "hunter2" not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize(
    "url", ["", "ann:hunter2@host", "ftp://host", "http://[", "http://ann:12/hunter2@host"]
)
def test_an_unusable_address_is_not_echoed(url):
    with pytest.raises(UsageError, match="not a usable URL") as caught:
        web.origin(url)
    assert "hunter2" not in str(caught.value)
