"""An owner can sign anything. A log that breaks the ledger's own rules must still not verify."""

from dataclasses import replace

import pytest

import brierbook
from brierbook.api.member import Member
from brierbook.arena import tournaments
from brierbook.arena.access import accounts
from brierbook.arena.catalogue import KINDS
from brierbook.arena.founding import recording, settings_of
from brierbook.ledger.store import Store
from brierbook.model.agents import Makeup
from brierbook.proofs.entries import Draft
from brierbook.rules.loading import default_rulebook
from tests.ledgers import failures

YES, PAST, FUTURE = {"outcome": "yes"}, "2031-01-01T00:00:00Z", "2040-01-01T00:00:00Z"


@pytest.fixture
def place(sqlite):
    return sqlite


def forecast(question, information="open", **value):
    value = (value or {"probability": "0.99"}) | {"information": information}
    return Draft("forecast", value, {"question": question, "forecaster": 2})


def forged(ledger, clock, draft, by=2):
    """Append an entry past every check, as an owner who has edited the program could."""
    anything = {"roles": draft.ids.keys(), "may_be_private": True, "project": lambda *_: None}
    store = Store(ledger._store.database, [replace(kind, **anything) for kind in KINDS], clock)
    with recording(store, by) as writer:
        position = writer.add(draft)
    found = ledger.verify()
    return position, found.first_wrong, failures(found).get("entries", "")


PERSONAL = {
    "its question was not open": lambda at: forecast(at["done"]),
    "it was made open": lambda at: forecast(at["open"], "blind"),
    "a forecast cannot be private": lambda at: replace(forecast(at["open"]), private=True),
    "a forecast has no such ids": lambda at: replace(
        forecast(at["open"]), ids=forecast(at["open"]).ids | {"tournament": at["private"]}
    ),
    "its question had an outcome": lambda at: Draft(
        "revision", {"closes_at": FUTURE}, {"question": at["done"]}
    ),
    "moves the close into the past": lambda at: Draft(
        "revision", {"closes_at": PAST}, {"question": at["open"]}
    ),
    "only move an imported close": lambda at: Draft(
        "revision", {"closes_at": PAST}, {"question": at["done"]}, timing="claimed"
    ),
    "known only in the future": lambda at: Draft(
        "resolution", YES | {"known_at": FUTURE}, {"question": at["open"]}
    ),
    "cannot withdraw what was witnessed": lambda at: Draft(
        "withdrawal",
        {},
        {"question": at["done"], "forecaster": 2, "forecast": at["done"] + 1},
        timing="claimed",
        made_at=PAST,
    ),
    "drops forecasts from elsewhere": lambda at: Draft(
        "retraction", {"kept": []}, {"target": at["import"]}
    ),
}


@pytest.mark.parametrize("fault", PERSONAL)
def test_in_any_ledger(ledger, clock, fault):
    names = ("done", "open", "private")
    at = {
        n: ledger.predict("So by June? 1%", slug=n, private=n == "private").position for n in names
    }
    ledger.resolve("done", "yes")
    at["import"] = ledger.import_([{"question": "old", "probability": 0.5}]).position
    ledger.forecast("old", 0.1)
    position, wrong, text = forged(ledger, clock, PERSONAL[fault](at))
    assert (wrong, fault in text) == (position, True)


def test_probabilities_must_add_up(ledger, clock):
    question = ledger.ask("Which?", closes="2031-04-01", options=["a", "b"]).position
    assert "do not add up" in forged(ledger, clock, forecast(question, probabilities=["1", "1"]))[2]


@pytest.mark.parametrize(
    "fault",
    [
        "nobody proposed it",
        "no second reviewer",
        "not what was proposed",
        "stays shared",
        "no admin",
        "the organiser did not",
    ],
)
def test_in_a_shared_ledger(ledger, clock, fault):
    with recording(ledger._store) as writer:
        plain = accounts.enrol(writer, "B")
        terms = tournaments.Terms(name="Cup", description=None, rulebook=default_rulebook())
        cup = {"tournament": tournaments.create(writer, terms, private=False, blind=False)}
        personal = replace(settings_of(writer), shared=False).draft
    ids = {"question": ledger.ask("Q?", closes="2031-04-01").position}
    own = ledger.resolve(ids["question"], "yes")
    theirs = Member(ledger._store, plain).resolve(ids["question"], "no")

    def approval(proposal):
        value = YES | {"known_at": proposal.value["known_at"]}
        return Draft("resolution", value, ids | {"proposal": proposal.position})

    draft, by = {
        "nobody proposed it": (Draft("resolution", YES, ids), 2),
        "no second reviewer": (approval(own), 2),
        "not what was proposed": (approval(theirs), 2),
        "the organiser did not": (
            Draft("membership", {"in": False}, cup | {"forecaster": 2}),
            plain,
        ),
        "stays shared": (personal, 2),
        "no admin": (Draft("grant", {"roles": ["admin"]}, {"forecaster": plain}), plain),
    }[fault]
    position, wrong, text = forged(ledger, clock, draft, by)
    assert (wrong, fault in text) == (position, True)


@pytest.mark.parametrize(
    "fault",
    [
        "no second reviewer",
        "it was made revealed",
        "not name the version",
        "neither the agent nor its operator",
        "only a person operates",
        "had no outcome",
    ],
)
def test_with_agents(ledger, clock, fault):
    with recording(ledger._store) as writer:
        plain = accounts.enrol(writer, "B")
    agent = Member(ledger._store, 2).add_agent("Bot", Makeup())
    bot, first = Member(ledger._store, agent.position), agent.versions[0].position
    second = bot.declare(None, Makeup(model="later")).position
    ids = {"question": ledger.ask("Q?", closes="2031-04-01", blind=True).position}
    with recording(ledger._store) as writer:
        writer.add(
            Draft("reveal", {"forecasters": 5, "consensus": ["0.5"]}, ids | {"forecaster": 2})
        )
    proposal = bot.resolve(ids["question"], "yes")

    def said(kind, version, **value):
        own = {"forecaster": agent.position, "version": version}
        return Draft(kind, {"probability": "0.9", **value}, ids | own), agent.position

    approval = YES | {"known_at": proposal.value["known_at"]}, ids | {"proposal": proposal.position}
    draft, by = {
        "no second reviewer": (Draft("resolution", *approval), 2),
        "it was made revealed": said("forecast", second, information="blind"),
        "not name the version": said("forecast", first, information="revealed"),
        "neither the agent nor its operator": (
            Draft("version", {"cutoff": None}, {"forecaster": agent.position}),
            plain,
        ),
        "only a person operates": (Draft("forecaster", {"kind": "human"}, {"operator": 2}), 2),
        "had no outcome": said("backtest", second),
    }[fault]
    position, wrong, text = forged(ledger, clock, draft, by)
    assert (wrong, fault in text) == (position, True)


def test_a_scorer_that_never_existed_is_no_excuse(ledger, tmp_path):
    ledger.predict("So by June? 1%")
    ledger.export(out := tmp_path / "out")
    manifest = out / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"scorer": 1', '"scorer": 0'))
    assert "never a scorer 0" in failures(brierbook.verify(out))["scores"]
