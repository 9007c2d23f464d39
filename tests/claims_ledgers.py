"""Ledgers of public claims to test on. Every person, quote and event in them is invented."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from brierbook.api.claims.choices import Choice
from brierbook.api.claims.desk import Claims
from brierbook.api.member import Member
from brierbook.arena.access import accounts
from brierbook.arena.founding import recording

PAT, QUINN = "Pat Invented", "Quinn Invented"
BRIDGE = "The bridge will open this year."
OLD_SHEET = [
    {"person": QUINN, "date": "2029-02-01", "quote": "A tram strike by May is unlikely."}
    | {"event": "tram-strike", "phrase": "unlikely", "deadline": "2029-05-31", "happened": "no"},
]
COLUMN = """\
---
title: Notes from the quay
date: 2031-02-01
---
The ferry was late again. Nobody was surprised. The harbour will probably be dredged by June.
"""


@dataclass
class Newsroom:
    editor: Claims
    first: Claims
    second: Claims
    resolver: Claims

    def both_admit(self, statement, *items):
        self.first.admit(statement, *items)
        return self.second.admit(statement, *items)


def newsroom(ledger):
    """Open accounts for two coders and a resolver, which makes the ledger shared."""
    staff = {"First coder": "coder", "Second coder": "coder", "Resolver": "resolver"}
    with recording(ledger._store) as writer:
        ids = [accounts.enrol(writer, name, [role]) for name, role in staff.items()]
    return Newsroom(ledger.claims, *(Member(ledger._store, who).claims for who in ids))


def register(claims, key="bridge", proposition=None, **terms):
    usual = {"area": "society", "template": "milestone", "source": "The town's notices"}
    return claims.register(key, proposition or f"The {key} opens.", **usual | terms)


def add(claims, quote=BRIDGE, person=PAT, said_on="2031-03-01", **more):
    return claims.add(person, quote, said_on=said_on, **more).position


def fill_claims(ledger, clock, days=30):
    """Record a history with every kind of entry for claims. It must end after 20 March 2031."""
    room = newsroom(ledger)
    editor, first, second, resolver = room.editor, room.first, room.second, room.resolver
    first.person(PAT, coverage="B", affiliations=["The ferry company (synthetic)"])
    editor.import_(OLD_SHEET, finished=True)
    for key in ("bridge", "tunnel", "harbour"):
        register(first, key)
    register(first, "bridge", readings="One lane is enough.", reason="It was unclear")
    terms = {"template": "quantity_threshold", "source": "The ferry's count", "area": "economy"}
    register(first, "riders", "Ferry riders number at least 900 a week.", **terms)
    first.price("bridge", 0.4, on="2031-02-27", deadline="2031-03-31", link="https://example.org/m")

    opens = add(first, "The bridge will open by 2031-03-20.", link="https://example.org/a")
    room.both_admit(opens, "bridge")
    compound = add(first, "The bridge will open by June and the tunnel may open next year.", QUINN)
    first.admit(compound, "bridge", "tunnel", note="It turned out to be two claims.")
    second.admit(compound, "bridge", "harbour")
    riders = add(first, "Riders will probably top 900 a week by 2031-03-15.", coders=1)
    coding = first.admit(riders, "riders").codings[0].position
    first.admit(riders, Choice("riders", affiliated=True), corrects=coding, note="Their ferry")
    report = add(first, "I am told that the mayor steps down on Friday.", coders=1)
    first.decline(report, "REPORT")
    first.admit(add(first, "The tunnel will never open."), "tunnel")  # It waits for the second.
    with TemporaryDirectory() as folder:
        (Path(folder) / "column.md").write_text(COLUMN)
        editor.find(PAT, folder)
    first.cover(PAT, "A radio interview", status="missing")

    clock.wait(days=days)
    first.confirm(report, True, evidence="The mayor did.")
    first.reply(opens, "I meant the footbridge.", link="https://example.org/reply")
    resolver.resolve("bridge", "no", evidence="No notice", link="https://example.org/notices")
    resolver.resolve("riders", "950", on="2031-03-15", published="2031-03-20", evidence="Table 2")
    with TemporaryDirectory() as folder:
        ledger.freeze("claims", Path(folder) / "release", public=True)
    challenge = editor.challenge("bridge", "state", note="There was a notice.")
    resolver.recheck(challenge.position, "overturned", note="On page 4")
    resolver.resolve("bridge", "yes", on="2031-03-18", evidence="Page 4")
    editor.scan()
    with TemporaryDirectory() as folder:
        rules = Path(folder) / "rules.toml"
        rules.write_text('name = "quay"\nversion = "1"\n[windows]\nundated_months = 18\n')
        editor.adopt(rules, reason="The beat moves quickly")
    return room
