"""Ledgers to test on, and the ways in which someone might tamper with one."""

import json
import sqlite3
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from hashlib import sha256
from pathlib import Path

import rfc8785

from brierbook.api.member import Member
from brierbook.api.offering import Offer
from brierbook.arena import cohorts, finals, forecasters, roles, tournaments
from brierbook.arena.access import accounts, passwords
from brierbook.arena.founding import recording
from brierbook.arena.resolver import conclusions
from brierbook.model.agents import Makeup
from brierbook.model.attempts import Conclusion, Exhibit
from brierbook.rules.loading import default_rulebook

OLD_SHEET = [
    {"forecaster": "A", "question": "q1", "probability": 0.8, "made_at": "2030-01-02"}
    | {"closes_at": "2030-02-01", "outcome": "yes", "domain": "work", "team": "red"},
    {"forecaster": "B", "question": "q1", "probability": 0.4, "made_at": "2030-01-05"}
    | {"closes_at": "2030-02-01", "outcome": "yes", "domain": "work", "team": "blue"}
    | {"ends_at": "2030-01-20"},
]


def figures_of(scores):
    """Return the JSON without the populations, which neither a file nor an export has."""
    return json.loads(
        json.dumps(scores.to_dict()),
        object_hook=lambda row: {key: row[key] for key in row if key != "population"},
    )


def fill(ledger, clock):
    """Record a synthetic history of a personal ledger."""
    ledger.import_(OLD_SHEET)
    ledger.predict("Will we ship by Friday? 70%", slug="ship", reasoning="Nearly done")
    ledger.forecast("ship", 0.4, forecaster="B")
    ledger.revise("ship", criteria="A tag on main", reason="It was vague")
    ledger.ask("Which drink?", closes="2031-03-14", slug="drink", options=["tea", "juice", "water"])
    ledger.forecast("drink", {"tea": 0.5, "juice": 0.3, "water": 0.2})
    ledger.ask("Sales?", closes="2031-03-20", slug="sales", range_min=0, range_max=100)
    ledger.forecast("sales", "80% between 10 and 40")
    ledger.ask("Will it snow?", closes="2032-01-01", slug="snow", blind=True)
    ledger.forecast("snow", "13.7%", reasoning="A hidden reason")
    ledger.predict("I move house by June, 86.2%", slug="house", private=True)
    ledger.predict("Will it rain tomorrow? 20%", slug="rain")
    ledger.forecast("rain", 0.3, forecaster="Erasable")
    clock.wait(days=1)
    ledger.withdraw("ship", forecaster="B")
    ledger.resolve("ship", "no")
    ledger.correct("ship", "yes", reason="The tag was there")
    ledger.resolve("drink", "water")
    ledger.reopen("drink")
    ledger.resolve("drink", "juice", evidence="The till")
    ledger.resolve("sales", 33)
    ledger.annul("rain", reason="No gauge")
    ledger.finalise("spring", boards="tournament")
    ledger.change_rules(changes={"forecasts.rule": "last"}, reason="Simpler")
    mistake = ledger.import_([{"question": "oops", "probability": 0.5, "outcome": "no"}])
    ledger.retract(mistake.position, reason="The wrong file")
    ledger.erase(forecaster="Erasable")
    return ledger


def share(ledger, clock):
    """Go on to the kinds of entry that only a site makes. "Member 0" can sign in."""
    with recording(ledger._store) as writer:
        ids = [accounts.enrol(writer, f"Member {n}", ["reviewer"]) for n in range(6)]
        accounts.set_password(writer, ids[0], passwords.hashed("several plain words"))
        accounts.reset(writer, ids[1])
        forecasters.rename(writer, ids[5], "Renamed")
        roles.verify_expert(writer, ids[4], expert=True, reason="Synthetic")
        cohorts.define(writer, "Pair", None, populations=(), members=ids[:2], trait="blind")
        terms = tournaments.Terms(name="Cup", description=None, rulebook=default_rulebook())
        cup = tournaments.create(writer, terms, private=False, blind=True)
    members = [Member(ledger._store, who) for who in ids]
    ledger.ask("Will the cup hold?", closes="2031-03-06", slug="cup", tournament=cup, round="One")
    for member, said in zip(members, [0.1, 0.5, 0.6, 0.7, 0.8, 0.9], strict=True):
        member.forecast("cup", said)
    members[0].reveal("cup")
    members[0].forecast("cup", 0.6, assisted=True)
    comment = members[1].comment("cup", "It will")
    agent = members[3].add_agent("Bot", Makeup(model="synthetic-1", cutoff=date(2030, 6, 30)))
    bot = Member(ledger._store, agent.position)
    bot.forecast("cup", 0.8)
    bot.comment("cup", "Its own notes", private=True)
    bot.declare(None, Makeup(model="synthetic-2", tools=["search"]))
    bot.backtest("ship", Offer("probability", 0.9))
    clock.wait(days=3)
    members[2].vote(comment, 1)
    members[1].reject(members[0].resolve("cup", "no"))
    members[1].approve(members[0].resolve("cup", "yes", evidence="It held"))
    with Member(ledger._store, forecasters.OWNER).writing() as (writer, gate):
        finals.freeze_tournament(writer, gate, tournaments.find(gate, cup))
    return ledger


def look_outside(ledger, clock, word="Examplin"):
    """Go on to the resolver's entries and those of foresight. Return a question and a lockbox."""
    hooks = {"criterion": f"search {word}", "market": "manifold it", "crisis": True}
    asked = ledger.ask(f"Is {word} approved?", slug="approved", closes="in 9 days", **hooks)
    ledger.resolver.auto(on=True)
    pairs = [(f"{word} {n}", f"Fever {n}", "A hunch") for n in range(4)]
    ledger.foresight.predict_all(pairs)
    seen = [{"drug": f"{word} 0", "disease": "Fever 0", "registered_at": "2030-01-01"}]
    box = ledger.foresight.seal(seen, read_on="tomorrow", title=word, stamp=False)
    clock.wait(days=2)
    day = clock.now.date()
    seen += [{"drug": f"{word} 1", "disease": "Fever 1", "registered_at": str(day)}]
    ledger.foresight.match(seen)
    ledger.foresight.read_out(box.position, seen)
    shown = Exhibit(link=f"https://news.example/{word}", sha256="0" * 64, published=day)
    evidence = [replace(shown, excerpt=word, says="yes"), replace(shown, stopped_by="stale")]
    with recording(ledger._store, None) as writer:
        found = Conclusion("proposed", "Two sources say so.", evidence, "yes", day, "high")
        conclusions.log(writer, asked.position, "search", found)
    return asked.position, box.position


def read_lines(folder):
    return [json.loads(line) for line in (folder / "entries.jsonl").read_bytes().splitlines()]


def write_lines(folder, entries):
    (folder / "entries.jsonl").write_text("".join(f"{json.dumps(entry)}\n" for entry in entries))


def leaf_of(entry):
    """Follow docs/format.md, with another library's canonical JSON."""
    return rfc8785.dumps({k: v for k, v in entry.items() if k not in ("value", "texts", "hash")})


def rehash(entry):
    """Make a changed entry agree with itself, as a careful forger would."""
    for name, part in {"value": entry["value"], **entry["texts"]}.items():
        if part is not None:
            entry["commitments"][name] = sha256(rfc8785.dumps(part)).hexdigest()
    entry["hash"] = sha256(b"\0" + leaf_of(entry)).hexdigest()
    return entry


@contextmanager
def connected(location):
    """Connect to a ledger's database as any other program would."""
    if location.startswith("postgresql"):
        import psycopg

        with psycopg.connect(location, autocommit=True) as connection:
            yield connection
    else:
        with closing(sqlite3.connect(location, isolation_level=None)) as connection:
            yield connection


def drop_trigger(connection, name):
    table = "" if isinstance(connection, sqlite3.Connection) else f" ON {name.split('_')[0]}"
    connection.execute(f"DROP TRIGGER {name}{table}")


def failures(verification):
    return {check.name: check.text for check in verification.checks if check.status == "failed"}


def statuses(verification, name):
    return [check.status for check in verification.checks if check.name == name]


class Clock:
    """It starts on Monday 3 March 2031, and ticks a second each time that it is read."""

    def __init__(self):
        self.now = datetime(2031, 3, 3, 12, tzinfo=UTC)

    def __call__(self):
        self.now += timedelta(seconds=1)
        return self.now

    def wait(self, **span):
        self.now += timedelta(**span)


def everything_in(folder):
    return b"".join(path.read_bytes() for path in Path(folder).rglob("*") if path.is_file())
