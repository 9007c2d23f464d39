"""What the fuzzer calls, and the sound inputs that it starts from.

Each target imports its own modules, since atheris instruments them as they are imported.
"""

import json
import os
import shutil
from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import brierbook

RELEASED = Path(__file__).parents[1] / "tests" / "ledger" / "format-1"
NOW, ZONE = datetime(2031, 6, 4, 12, tzinfo=UTC), ZoneInfo("America/New_York")


class Case(NamedTuple):
    seed: bytes
    run: Callable[[bytes], object]


class Target(NamedTuple):
    cases: Callable[[Path], list[Case]]
    watched: tuple[str, ...]
    """The modules whose coverage guides the search."""


def typing(read: Callable[[str], object], *seeds: str) -> list[Case]:
    # As Python decodes a command's arguments.
    return [Case(seed.encode(), lambda data: read(os.fsdecode(data))) for seed in seeds]


def replacing(paths: Iterable[Path], read: Callable[[], object]) -> list[Case]:
    """Change one file at a time, among others that are sound."""

    def run(path: Path, sound: bytes, data: bytes) -> None:
        path.write_bytes(data)
        try:
            read()
        finally:
            path.write_bytes(sound)

    return [Case(path.read_bytes(), partial(run, path, path.read_bytes())) for path in paths]


def on_one_line(path: Path) -> Path:
    """JSON is changed value by value only within a line."""
    path.write_text(json.dumps(json.loads(path.read_bytes())))
    return path


_BOOK = {
    "questions": [
        {"question": "a", "options": ["tea", "juice", "Other"], "outcome": "juice"},
        {"question": "b", "range_min": 1, "range_max": 9, "buckets": 2, "outcome": 4},
    ],
    "forecasts": [
        {"forecaster": "A", "question": "a", "probabilities": [0.5, 0.3, 0.2], "made_at": 1.9e9},
        {"forecaster": "A", "question": "b", "cdf": [0, 0.4, 1], "made_at": 1.9e9},
        {"forecaster": "B", "question": "b", "quantiles": {"0.1": 2, "0.9": 7}, "made_at": 1.9e9},
    ],
}
_TABLES = [
    "forecaster,question,probability,outcome,made_at,ends_at,opens_at,closes_at,known_at,weight\n"
    "A,q,0.7,yes,2031-01-02T09:00+01:00,2031-01-09,2031-01-01,2031-02-01,2031-01-20,1\n"
    'B,q,40%,yes,2031-01-03 10:00,,2031-01-01,2031-02-01,2031-01-20,1\nB,"r, s",0.1,no,,,,,,2\n',
    "Notes\n\nName;Frage;Wahrscheinlichkeit;Ergebnis;Datum\nA;q;0,7;ja;14.03.2031\n"
    "B;r;0,2;nein;15 Mar 2031 5:00 PM\n",
    "forecaster\tquestion\toption\tprobability\toutcome\nA\tq\tx\t60\ty\nA\tq\ty\t40\ty\n",
    "question,quantiles,range_min,range_max,zero_point,open_upper,buckets,type,outcome\n"
    "q,80% between 10 and 40,1,100,0,true,20,numeric,25\n"
    "r,80% between 2 and 4,0,5,,false,6,discrete,3\n"
    "s,80% between 2031-02-01 and 2031-05-01,2031-01-01,2031-12-31,,false,9,date,2031-03-01\n",
    '{"question": "q", "probability": 0.7, "outcome": true, "side": "no", "made_at": 47000}\n'
    '{"question": "r", "probability": 0.2, "outcome": false, "side": "yes", "made_at": 47001}\n',
    json.dumps(_BOOK),
]


def tables(folder: Path) -> list[Case]:
    def run(data: bytes) -> None:
        (folder / "table").write_bytes(data)
        brierbook.score(folder / "table")

    return [Case(table.encode(), run) for table in _TABLES]


def exports(folder: Path) -> list[Case]:
    from tests import exports as made

    products = [{"export.csv": made.FATEBOOK}, {"export.json": made.PREDICTIONBOOK}, made.GJP]
    products += [made.MANIFOLD, made.HUB, made.FORECASTBENCH, made.METACULUS]
    unread = ("README.md", "tasks.json", "score_data.csv", ".parquet")
    cases = []
    for number, files in enumerate(products):
        home = made.write(folder / str(number), files)
        paths = [home / name for name in files if not name.endswith(unread)]
        cases += replacing(paths, partial(brierbook.score, home))
    return cases


def typed(_: Path) -> list[Case]:
    from brierbook.formats.typed.chances import read_chance
    from brierbook.formats.typed.moments import read_moment
    from brierbook.formats.typed.predictions import read_prediction

    moment = partial(read_moment, now=NOW, zone=ZONE, what="--closes")
    days = ["next Friday 5pm cet", "2031-03-14T17:00:30+01:00", "in 3 weeks", "end of Q2 2032"]
    days += ["14/03/2031", "March 14th, 2031 at noon", "2 hours ago", "2031-W11-5", "14 mars 2031"]
    return [
        *typing(read_chance, "33.3%", "1 in 4", "0,7"),
        *typing(partial(moment, prefer="future"), *days),
        *typing(partial(moment, prefer="past"), "Friday", "17:00", "christmas last year"),
        *typing(
            partial(read_prediction, now=NOW, zone=ZONE),
            "Will we ship by Friday at 5pm? 70%",
            "I'm 80% sure that it opens within the next 2 months",
            "Fares rise before 2033 (p = 0.3)",
        ),
    ]


_STATEMENTS = [
    "If the Fed cuts, I don't think inflation will fall below 2% by March.",
    "Will it open in 2 to 3 years? I give it a 30% chance. Maybe by the end of Q3 2033.",
    "There is a one in four chance that sales hit $7,000.5 million within eighteen months.",
    "It won't open until 14 March 2034, but odds are 3 to 1 that fares double next summer.",
    "By the mid-2040s it will be between 400 and 600, 60-70% likely, in the next decade.",
]


def phrases(_: Path) -> list[Case]:
    from brierbook.claims import coder
    from brierbook.rules.claims.loading import built_in

    readers = [
        partial(coder.read, said_on=NOW.date(), rulebook=built_in(name))
        for name in ("general", "psychiatry")
    ]
    return [case for read in readers for case in typing(read, *_STATEMENTS)]


_WINDOW = "from 2031-03-03 to 2031-03-04"
_DAYS = {"2031-03-03": 1.1, "2031-03-04": 1.3}
_VINTAGE = {"realtime_start": "2031-04-04", "realtime_end": "9999-12-31", "value": "4.4"}
_CHART = {
    "meta": {"exchangeTimezoneName": "America/New_York", "dataGranularity": "1d"},
    "timestamp": [1930320000, 1930406400],
    "indicators": {"quote": [{"close": [5.5, 7.5]}]},
    "events": {"splits": {"a": {"date": 1930320000}}},
}
_REPLIES = {
    "fred UNRATE >= 4.5 on 2031-03 as of 2031-05-01": {
        "count": 2,
        "observations": [_VINTAGE | {"date": f"2031-0{month}-01"} for month in (2, 3)],
    },
    "worldbank BRA/SP.POP.TOTL highest from 2029 to 2030": [
        {"pages": 1, "lastupdated": "2031-04-01"},
        [{"country": {"id": "BRA"}, "date": year, "value": 2.2e8} for year in ("2029", "2030")],
    ],
    f"ecb USD/EUR > 1.2 any {_WINDOW}": [
        {"date": day, "base": "EUR", "quote": "USD", "rate": rate} for day, rate in _DAYS.items()
    ],
    f"yahoo ^GSPC > 5 every {_WINDOW}": {"chart": {"result": [_CHART]}},
    f"url https://example.org/a#/a/rows lowest {_WINDOW}": {
        "a": {"rows": {"date": list(_DAYS), "value": list(_DAYS.values())}}
    },
    'url https://example.org/a column "mm" dated by day > 0 on 2031-03': (
        "day,mm\n2031-02,0\n2031-03,7.5\n"
    ),
}


def series(_: Path) -> list[Case]:
    from brierbook.formats.typed.criteria import read_criterion, read_market
    from brierbook.resolver import cases, inquiry
    from brierbook.services.public import outside
    from brierbook.services.web import Reply

    life = {"opened_on": date(2029, 1, 1), "closes_on": date(2031, 5, 1), "is_closed": True}
    question = cases.Case(title="Q", criteria="", now=NOW, **life)
    os.environ.update(BRIERBOOK_FRED_KEY="none", BRIERBOOK_YAHOO="on")

    def resolve(text: str, body: bytes) -> None:
        # The one reply stands in for every request, so nothing is sent.
        outside.Service.get = outside.Guard.fetch = lambda *_, **__: Reply(200, body)
        if (criterion := read_criterion(text)).service != "search":
            list(inquiry.conclusions({1: (criterion, question)}, outside.Outside(), None))

    found = typing(read_market, "https://manifold.markets/Maker/will-it-open?r=1")
    for text, reply in _REPLIES.items():
        body = (reply if isinstance(reply, str) else json.dumps(reply)).encode()
        found += [Case(body, partial(resolve, text)), *typing(partial(resolve, body=body), text)]
    return found


def sign_again(export: Path, lines: bytes) -> None:
    """Mend the hashes of changed entries, as an owner could, so that the rules are reached."""
    from brierbook.proofs import canonical, checkpoints, merkle

    def committed(part: Any) -> str:
        return sha256(canonical.canonical(part)).hexdigest()

    signer, tree = checkpoints.Signer("fuzz", bytes(32)), merkle.Frontier()
    try:
        entries = [json.loads(line) for line in lines.splitlines()]
        for entry in entries:
            if entry["kind"] == "ledger":
                entry["value"]["key"] = str(signer.key)
            parts = {**entry["texts"], "value": entry["value"]}
            entry["commitments"] |= {name: committed(part) for name, part in parts.items() if part}
            envelope = {k: v for k, v in entry.items() if k not in ("texts", "value", "hash")}
            tree.extend([leaf := merkle.leaf_hash(canonical.canonical(envelope))])
            entry["hash"] = leaf.hex()
        lines = "".join(f"{json.dumps(entry)}\n" for entry in entries).encode()
    except (ValueError, TypeError, KeyError, RecursionError):
        pass  # What cannot be mended is verified as it is.
    (export / "entries.jsonl").write_bytes(lines)
    (export / "key").write_text(str(signer.key))
    (export / "checkpoint").write_bytes(signer.sign(tree.size, tree.root).note.encode())


def ledgers(folder: Path) -> list[Case]:
    export, forged = folder / "export", folder / "forged"
    shutil.copytree(RELEASED / "export", export)
    shutil.copytree(export, forged, ignore=shutil.ignore_patterns("stamps"))

    def run(data: bytes) -> None:
        sign_again(forged, data)
        brierbook.verify(forged)

    paths = [on_one_line(export / name) for name in ("manifest.json", "scores.json")]
    paths += [export / "entries.jsonl", export / "forecasts.csv"]
    return [
        *replacing(paths, partial(brierbook.verify, export)),
        Case((export / "entries.jsonl").read_bytes(), run),
    ]


def keys(folder: Path) -> list[Case]:
    from brierbook.archive import layout
    from brierbook.proofs.checkpoints import Checkpoint, Key

    key, note = (Path(shutil.copy(RELEASED / "export" / n, folder)) for n in ("key", "checkpoint"))
    sound_key, sound_note = layout.read_key(key), layout.read_checkpoint(note)
    return [
        *replacing(
            [key, note], lambda: layout.read_checkpoint(note).is_signed_by(layout.read_key(key))
        ),
        *typing(lambda text: sound_note.is_signed_by(Key.read(text)), str(sound_key)),
        *typing(lambda text: Checkpoint.read(text).is_signed_by(sound_key), sound_note.note),
    ]


def receipts(folder: Path) -> list[Case]:
    from brierbook.proofs import stamps
    from tests.stand_ins import in_block, mined, pending_at, varbytes

    receipt = on_one_line(Path(shutil.copy(RELEASED / "receipt.json", folder)))
    stamped = RELEASED / "export" / "stamps" / "79-1.checkpoint"
    note = stamped.read_bytes()
    digest = sha256(note).digest()
    header = mined(sha256(digest + b"nonce").digest(), NOW)
    proof = b"\0OpenTimestamps\0\0Proof\0\xbf\x89\xe2\xe8\x84\xe8\x92\x94\1\x08" + digest
    proof += b"\xf0" + varbytes(b"nonce") + b"\x08\xff" + pending_at("https://example.org")
    proof += in_block(800_000)

    def check(*stamp: Any) -> object:
        return stamps.check(stamps.Stamp(*stamp), note)

    return [
        *replacing([receipt], partial(brierbook.verify, receipt)),
        *replacing([receipt], partial(brierbook.verify, receipt, since=stamped)),
        Case(Path(f"{stamped}.tsr").read_bytes(), partial(check, "rfc3161")),
        Case(proof, lambda data: check("opentimestamps", data, header)),
        Case(header, partial(check, "opentimestamps", proof)),
    ]


TARGETS = {
    "tables": Target(tables, ("formats",)),
    "exports": Target(exports, ("formats.exports",)),
    "typed": Target(typed, ("formats.typed",)),
    "phrases": Target(phrases, ("claims", "formats.typed")),
    "series": Target(series, ("formats.series", "formats.typed", "services.public", "resolver")),
    "ledgers": Target(ledgers, ("archive", "proofs", "ledger.writer")),
    "keys": Target(keys, ("archive.layout", "proofs")),
    "receipts": Target(receipts, ("archive", "proofs")),
}
