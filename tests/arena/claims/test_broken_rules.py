"""An owner can sign anything. A log that breaks a control on hindsight must still not verify."""

import shutil
from dataclasses import replace
from types import SimpleNamespace

import pytest

from brierbook import Ledger
from brierbook.api.member import Member
from brierbook.arena.claims.rulebooks import adopted
from brierbook.model.agents import Makeup
from brierbook.proofs.entries import Draft
from tests.archive.test_broken_rules import forged
from tests.claims_ledgers import add, newsroom, register
from tests.ledgers import Clock

TERMS = dict.fromkeys(["proposition", "criterion", "source", "reason"], "Words")
MILESTONE = {"area": "society", "template": "milestone"}
NO = {"state": "not_occurred", "checked_through": "2031-03-03"}
DATED = {"deadline": "2031-12-31", "anchor": "year", "deadline_words": [21, 30]}


@pytest.fixture(scope="module")
def honest(tmp_path_factory):
    """Give the file of a sound ledger, and the positions of what is in it."""
    path = tmp_path_factory.mktemp("honest") / "ledger.db"
    with Ledger.create(path, timezone="UTC", clock=Clock()) as ledger:
        room = newsroom(ledger)
        first, at = room.first, SimpleNamespace(owner=2)
        at.first, at.second, at.resolver = (c._actor for c in (first, room.second, room.resolver))
        at.bridge, at.tunnel = (register(first, key).position for key in ("bridge", "tunnel"))
        quantity = {"template": "quantity_threshold"}
        at.riders = register(first, "riders", "Riders number at least 900.", **quantity).position
        at.fresh, at.half, at.done = (add(first) for _ in range(3))
        room.editor.admit(at.half, "bridge")
        room.first.admit(at.done, "tunnel", note="It turned out well")
        at.coding = room.second.admit(at.done, "tunnel").codings[0].position
        tunnel = room.resolver.resolve("tunnel", "yes", on="2031-03-02", evidence="A notice")
        at.found = tunnel.finding.position
        room.editor.scan()
        at.bot = Member(ledger._store, at.owner).add_agent("Bot", Makeup()).position
        at.speaker = room.editor.people()[0].position
        with ledger._store.reading() as view:
            at.rules = {k: v for k, v in adopted(view)[0].value.items() if k != "salt"}
    return path, at


def coding(statement, event, kind="coding", **item):
    value = {"items": [{"event": event, "bin": "A"} | item]}
    return Draft(kind, value, {"statement": statement}, {"note": "Words"})


def finding(event, **value):
    return Draft("finding", NO | value, {"event": event}, {"evidence": "Words"})


def statement(at, **value):
    value = {"said_on": "2031-03-01", "coders": 2} | value
    return Draft("statement", value, {"speaker": at.speaker}, {"quote": "Words"})


BREACHES = {
    "H1 holds more than a statement may": ("first", lambda at: statement(at, happened=True)),
    "H1 odd fields": ("first", lambda at: coding(at.fresh, at.bridge, happened=True)),
    "H2 was not in the registry": ("first", lambda at: coding(at.fresh, at.speaker)),
    "H2 terms are fixed": (
        "first",
        lambda at: Draft("event", MILESTONE, {"event": at.tunnel}, TERMS),
    ),
    "H3 coded a claim on this event": ("owner", lambda at: finding(at.bridge)),
    "H3 role of resolver": ("second", lambda at: finding(at.bridge)),
    "H3 was not blind": (
        "owner",
        lambda at: finding(at.riders, figure="1", blind=True),
    ),
    "H4 not from the person's words": (
        "first",
        lambda at: coding(at.fresh, at.bridge, deadline="2031-12-31", anchor="year"),
    ),
    "H4 not in the quote": (
        "first",
        lambda at: coding(at.fresh, at.bridge, **DATED | {"deadline_words": [21, 99]}),
    ),
    "H4 before the statement": (
        "first",
        lambda at: coding(at.fresh, at.bridge, **DATED | {"deadline": "2030-12-31"}),
    ),
    "H5 no words state its number": (
        "first",
        lambda at: coding(at.fresh, at.bridge, stated_probability="0.99"),
    ),
    "H5 bin must be": ("first", lambda at: coding(at.fresh, at.bridge, bin="Z")),
    "H8 only the log's times": (
        "first",
        lambda at: coding(at.fresh, at.bridge, tags=["prospective"]),
    ),
    "H8 only an import's time is claimed": (
        "first",
        lambda at: replace(statement(at), timing="claimed"),
    ),
    "H9 clears a flag": (
        "first",
        lambda at: Draft(
            "annotation", {"type": "scan", "verdict": "clean"}, {"statement": at.done}
        ),
    ),
    "H10 the first one too": ("owner", lambda at: coding(at.half, at.bridge, "second_coding")),
    "H10 an agent can only be an author": (
        "owner",
        lambda at: Draft("grant", {"roles": ["coder"]}, {"forecaster": at.bot}),
    ),
    "H11 only a person can challenge": (
        "bot",
        lambda at: Draft(
            "recheck", {"ground": "date"}, {"event": at.tunnel, "finding": at.found}, {"note": "No"}
        ),
    ),
    "H10 is not the first": ("second", lambda at: coding(at.half, at.bridge)),
    "H10 does not wait for a second": (
        "owner",
        lambda at: coding(at.done, at.tunnel, "second_coding"),
    ),
    "H10 neither can change an event": (
        "first",
        lambda at: replace(
            coding(at.done, at.bridge, "recoding"),
            ids={"statement": at.done, "replaces": at.coding},
        ),
    ),
    "H11 only a recheck can change": ("resolver", lambda at: finding(at.tunnel)),
    "H11 no recheck called for it": (
        "resolver",
        lambda at: replace(finding(at.tunnel), ids={"event": at.tunnel, "recheck": at.coding}),
    ),
    "H12 have had its name and version": (
        "owner",
        lambda at: Draft("claims_rulebook", at.rules, {}, {"reason": "Words"}),
    ),
    "H13 outside the areas": (
        "first",
        lambda at: Draft("event", MILESTONE | {"area": "astrology"}, {}, TERMS),
    ),
    "Q2 does not follow from its figure": ("resolver", lambda at: finding(at.riders, figure="950")),
}


def forge(honest, tmp_path, clock, who, draft):
    path, at = honest
    clock.wait(hours=1)
    with Ledger(shutil.copyfile(path, tmp_path / "copy.db"), clock=clock) as ledger:
        return forged(ledger, clock, draft(at), getattr(at, who))


@pytest.mark.parametrize("breach", BREACHES)
def test_a_signed_breach_fails(honest, tmp_path, clock, breach):
    position, wrong, text = forge(honest, tmp_path, clock, *BREACHES[breach])
    assert (wrong, breach.partition(" ")[2] in text) == (position, True), text


def test_the_same_entries_pass_without_their_breach(honest, tmp_path, clock):
    for who, draft in [
        ("first", statement),
        ("first", lambda at: coding(at.fresh, at.bridge, **DATED)),
        ("resolver", lambda at: finding(at.riders, figure="1", blind=True)),
    ]:
        assert forge(honest, tmp_path, clock, who, draft)[1:] == (None, "")
