"""The guard, with a fake name resolver. Nothing but the test's own server is ever connected to."""

import pytest

from brierbook.errors import ServiceError, UsageError
from brierbook.services import guard
from brierbook.services.guard import Guard
from tests.stand_ins import Answer

INSIDE = [
    *("127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1"),
    *("0.0.0.0", "224.0.0.1", "::1", "fd00::1", "fe80::1", "::ffff:10.0.0.1", "64:ff9b::a00:1"),
    *("2002:7f00:1::", "::10.0.0.1"),
]
OUTSIDE = "93.184.216.34"


@pytest.mark.parametrize("address", INSIDE)
def test_one_inside_address_is_enough_to_refuse_a_name(world, monkeypatch, address):
    monkeypatch.delenv(guard.ALLOWING)
    world.names = {"in.example": [OUTSIDE, address], "out.example": [OUTSIDE]}
    assert Guard().address("out.example") == OUTSIDE
    with pytest.raises(ServiceError, match="private or loopback"):
        Guard().address("in.example")


def test_loopback_is_fetched_only_if_the_admin_allows_it(world, monkeypatch):
    world.pages["a"], url = Answer(body=b"ok"), world.address("site.example", "a")
    assert Guard().fetch(url, most=9).body == b"ok"
    assert world.requests.pop()[2]["Host"].startswith("site.example:")
    monkeypatch.delenv(guard.ALLOWING)
    with pytest.raises(ServiceError, match=guard.ALLOWING):
        Guard().fetch(url, most=9)
    assert world.requests == []


@pytest.mark.parametrize(
    ("target", "cause"),
    [("inner.example", "private"), ("site.example", "more than 5"), (None, "not a usable")],
)
def test_a_redirect_is_checked_too(world, target, cause):
    world.names["inner.example"] = ["127.0.0.2"]
    location = world.address(target, "a") if target else "file:///nothing"
    world.pages["a"] = Answer(302, headers={"Location": location})
    with pytest.raises(ServiceError, match=cause):
        Guard().fetch(world.address("site.example", "a"), most=9)
    assert {headers["Host"].split(":")[0] for *_, headers in world.requests} == {"site.example"}


def test_it_connects_to_the_address_that_it_checked(world, monkeypatch):
    answers = iter([["127.0.0.1"], ["127.0.0.2"]])
    monkeypatch.setattr(guard, "look_up", lambda _: next(answers))
    world.pages["a"] = Answer(body=b"ok")
    assert Guard().fetch(world.address("site.example", "a"), most=9).body == b"ok"
    assert list(answers) == [["127.0.0.2"]]


def test_a_bad_setting_is_named(monkeypatch):
    monkeypatch.setenv(guard.ALLOWING, "everything")
    with pytest.raises(UsageError, match=guard.ALLOWING):
        Guard()
