import csv
import json
import shutil
from hashlib import sha256
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import brierbook
from brierbook import BrierbookError, Ledger, scoring
from brierbook.ledger.formats import FORMAT
from brierbook.proofs.checkpoints import Checkpoint, Signer
from tests.ledgers import (
    Clock,
    connected,
    everything_in,
    failures,
    fill,
    leaf_of,
    read_lines,
    rehash,
    statuses,
    write_lines,
)
from tests.naive import merkle_root


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder, clock = tmp_path_factory.mktemp("original"), Clock()
    with Ledger.create(folder / "ledger.db", timezone="Europe/Paris", clock=clock) as ledger:
        fill(ledger, clock).export(folder / "export")
    return folder / "export"


@pytest.fixture
def export(original, tmp_path):
    return shutil.copytree(original, tmp_path / "export")


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def test_another_program_can_check_it_from_the_manual(export):
    entries = read_lines(export)
    assert entries == [rehash(entry) for entry in read_lines(export)]
    root = merkle_root([sha256(b"\0" + leaf_of(entry)).digest() for entry in entries])
    assert root == Checkpoint.read((export / "checkpoint").read_text()).root
    assert '"probability":"0.7"' in (export / "entries.jsonl").read_text()


def test_it_says_what_it_could_not_check(export):
    bare = brierbook.verify(export)
    assert bare.ok
    assert [c.name for c in bare.checks if c.status == "unchecked"] == ["key", "history", "stamps"]
    given = brierbook.verify(export, key=export / "key", since=export / "checkpoint")
    assert [c.name for c in given.checks if c.status != "passed"] == ["stamps"]


def test_exporting_appends_nothing_and_holds_no_signing_key(place, new_ledger, clock, tmp_path):
    ledger = fill(new_ledger(location := place()), clock)
    before = ledger.checkpoint()
    ledger.export(tmp_path / "out")
    assert ledger.checkpoint() == before
    with connected(location) as connection:
        [seed] = connection.execute(
            "SELECT value FROM secrets WHERE name = 'signing key'"
        ).fetchone()
    assert len(seed) == 64
    assert seed.encode() not in everything_in(tmp_path / "out")


def test_an_export_becomes_a_ledger_with_the_same_root(export, ledger, clock, tmp_path):
    clock.wait(days=2)
    assert ledger.import_(export, dry_run=True).entries == len(read_lines(export))
    assert len(ledger) == 0
    ledger.import_(export)
    assert ledger.import_(export).entries == 0
    ledger.export(tmp_path / "again")
    for name in ("entries.jsonl", "checkpoint", "key", "forecasts.csv", "questions.csv"):
        assert (tmp_path / "again" / name).read_bytes() == (export / name).read_bytes()
    assert str(ledger.timezone) == "Europe/Paris"

    ledger.forecast("snow", 0.5)
    assert [event.kind for event in ledger.log(last=2)] == ["ledger", "forecast"]
    assert ledger.verify(since=export)
    assert "was replaced" in failures(ledger.verify(key=export / "key"))["key"]


def test_only_a_whole_export_goes_into_only_an_empty_ledger(export, new_ledger, clock, tmp_path):
    used = fill(new_ledger(), clock)
    used.export(tmp_path / "public", public=True)
    with pytest.raises(BrierbookError, match="only into an empty ledger"):
        used.import_(export)
    empty = new_ledger()
    with pytest.raises(BrierbookError, match="is public"):
        empty.import_(tmp_path / "public")
    edit(export / "entries.jsonl", '"0.7"', '"0.9"')
    with pytest.raises(BrierbookError, match="does not match"):
        empty.import_(export)
    assert len(empty) == 0


def test_its_plain_tables_score_as_the_ledger_does(export):
    stated = json.loads((export / "scores.json").read_text())["forecasters"]
    scores = brierbook.score(
        export / "forecasts.csv", questions=export / "questions.csv", rule="last"
    )
    assert {card.name: (card.brier and card.brier.value, card.wis) for card in scores} == {
        card["name"]: (card["brier"] and card["brier"]["value"], card["wis"]) for card in stated
    }


def test_text_stays_text_in_the_plain_tables(ledger, tmp_path):
    ledger.ask("=1+1\x1b[2J\0", closes="Friday", slug="+q")
    ledger.forecast("+q", 0.5, forecaster='@A", x')
    ledger.export(out := tmp_path / "out")
    [question], [forecast] = (
        csv.DictReader((out / name).read_text().splitlines())
        for name in ("questions.csv", "forecasts.csv")
    )
    assert (question["title"], forecast["forecaster"]) == ("'=1+1\\x1b[2J�", "'@A\", x")
    assert brierbook.verify(out)


def leaves(item, path=()):
    if isinstance(item, dict | list):
        for key in item if isinstance(item, dict) else range(len(item)):
            yield from leaves(item[key], (*path, key))
    elif item is not None:
        yield path


def changed(item):
    if isinstance(item, bool):
        return not item
    return item + 1 if isinstance(item, int) else item[:-1] + "01"[item.endswith("0")]


@settings(max_examples=150)
@given(
    how=st.sampled_from(["change", "withhold", "drop", "swap", "insert"]),
    carefully=st.booleans(),
    data=st.data(),
)
@pytest.mark.sweep
def test_any_change_to_the_entries_fails(original, tmp_path_factory, how, carefully, data):
    """A careful forger also renumbers the entries, and recomputes their commitments and hashes."""
    export = shutil.copytree(original, tmp_path_factory.mktemp("forged") / "export")
    entries = read_lines(export)
    at = data.draw(st.integers(0, len(entries) - 1 - (how == "swap")))
    if how == "change":
        paths = [
            p
            for p in leaves(entries[at])
            if p[0] not in ("hash", "commitments", "position") or not carefully
        ]
        *path, last = data.draw(st.sampled_from(paths))
        holder = entries[at]
        for key in path:
            holder = holder[key]
        holder[last] = changed(holder[last])
    elif how == "withhold":
        entries[at]["value"] = None
    elif how == "drop":
        del entries[at]
    elif how == "swap":
        other = data.draw(st.integers(at + 1, len(entries) - 1))
        entries[at], entries[other] = entries[other], entries[at]
    else:
        entries.insert(
            at, json.loads(json.dumps(data.draw(st.sampled_from(entries[at + 1 :] or entries[:1]))))
        )
    if carefully:
        entries = [rehash(entry | {"position": n}) for n, entry in enumerate(entries, 1)]
    write_lines(export, entries)
    found = brierbook.verify(export)
    assert not found.ok
    assert carefully or found.first_wrong == at + 1


def test_entries_that_were_only_written_out_again_pass(export):
    write_lines(export, read_lines(export))
    for path in filter(Path.is_file, export.rglob("*")):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert brierbook.verify(export)


def test_a_second_value_for_people_to_read_fails(export):
    edit(
        export / "entries.jsonl", '"probability":"0.7"', '"probability":"0.99","probability":"0.7"'
    )
    assert "same field twice" in failures(brierbook.verify(export))["entries"]


@pytest.mark.parametrize(
    ("name", "old", "new", "check", "says"),
    [
        ("scores.json", '"value": 0.24', '"value": 0.14', "scores", "forecasters["),
        ("scores.json", '"overdue": 0,', "", "scores", "overdue is in only one"),
        ("forecasts.csv", ",0.7,", ",0.9,", "tables", "line 4 has “0.9” as its probability"),
        ("questions.csv", ",juice,", ",tea,", "tables", "as its outcome"),
        ("rulebooks/3.toml", "penalty = 10", "penalty = 0", "tables", "not the rulebook"),
        ("manifest.json", "exported_at", "at", "entries", "manifest.json is malformed"),
    ],
)
def test_each_file_is_checked_against_the_log(export, name, old, new, check, says):
    edit(export / name, old, new)
    assert says in failures(brierbook.verify(export))[check]


@pytest.mark.parametrize("name", ["entries.jsonl", "checkpoint", "scores.json", "forecasts.csv"])
def test_a_missing_file_fails(export, name):
    (export / name).unlink()
    assert f"Cannot read {name}" in "".join(failures(brierbook.verify(export)).values())


def test_scores_are_compared_to_nine_places(export):
    scores = json.loads((export / "scores.json").read_text())
    brier = scores["forecasters"][0]["brier"]
    for step, passes in ((1e-11, True), (1e-8, False)):
        brier["value"] += step
        (export / "scores.json").write_text(json.dumps(scores))
        assert brierbook.verify(export).ok == passes


def test_another_scorer_is_not_called_tampering(export, monkeypatch):
    monkeypatch.setattr(scoring, "VERSION", scoring.VERSION + 1)
    assert statuses(brierbook.verify(export), "scores") == ["unchecked"]
    edit(export / "scores.json", '"value": 0.24', '"value": 0.14')
    found = brierbook.verify(export)
    assert (found.ok, statuses(found, "scores")) == (True, ["unchecked"])


def test_a_newer_export_is_not_judged(export):
    edit(export / "manifest.json", f'"format": {FORMAT}', '"format": 99')
    with pytest.raises(BrierbookError, match="Upgrade Brierbook"):
        brierbook.verify(export)


def test_the_key_catches_a_forgery_signed_with_another(export, ledger, clock, tmp_path):
    fill(ledger, clock).export(tmp_path / "forged")
    assert brierbook.verify(tmp_path / "forged")
    assert list(failures(brierbook.verify(tmp_path / "forged", key=export / "key"))) == ["key"]

    real = Checkpoint.read((export / "checkpoint").read_text())
    forger = Signer(real.origin, bytes(32))
    (export / "checkpoint").write_text(forger.sign(real.size, real.root).note)
    (export / "key").write_text(str(forger.key))
    assert "signature" in failures(brierbook.verify(export))


def test_an_earlier_checkpoint_catches_an_owner_who_rewrote_history(
    ledger, sqlite, clock, tmp_path
):
    ledger.ask("Will it?", closes="Friday", slug="q")
    backup = ledger.copy_to(sqlite())
    ledger.forecast("q", 0.2)
    published = ledger.checkpoint()
    with Ledger(backup.location, clock=clock) as rewritten:
        assert "entries were dropped" in failures(rewritten.verify(since=published))["history"]
        rewritten.forecast("q", 0.9)
        rewritten.resolve("q", "yes")
        rewritten.export(tmp_path / "out")
    assert brierbook.verify(tmp_path / "out", key=ledger.key)
    found = brierbook.verify(tmp_path / "out", key=ledger.key, since=published)
    assert "rewritten" in failures(found)["history"]


def test_a_release_is_logged_with_the_hash_of_each_file(ledger, tmp_path):
    ledger.predict("Will it rain tomorrow? 20%")
    ledger.freeze("v1", out := tmp_path / "v1")
    files = [p for p in out.rglob("*") if p.is_file() and p.name != "SHA256SUMS"]
    digests = {str(p.relative_to(out)): sha256(p.read_bytes()).hexdigest() for p in files}
    [logged] = ledger.log(last=1)
    assert logged.value == {"name": "v1", "entries": 5}
    lines = logged.texts["private.sums"].splitlines()
    assert {line[66:]: line[:64] for line in lines} == digests
    assert statuses(brierbook.verify(out), "release") == ["passed"]
    for again in (lambda: ledger.freeze("v1", tmp_path / "other"), lambda: ledger.export(out)):
        with pytest.raises(BrierbookError, match="release"):
            again()
    edit(out / "scores.json", "{", "{ ")
    assert "scores.json" in failures(brierbook.verify(out))["release"]


def test_an_export_replaces_only_an_earlier_one(ledger, file, tmp_path):
    mine = file("my own table")
    with pytest.raises(BrierbookError, match="would overwrite"):
        ledger.export(tmp_path)
    assert mine.read_text() == "my own table"
    ledger.export(out := tmp_path / "out")
    assert brierbook.verify(out).entries == 0
    (out / "README").write_text("mine")
    ledger.predict("Will it rain tomorrow? 20%")
    ledger.export(out)
    assert (brierbook.verify(out).entries, (out / "README").read_text()) == (5, "mine")
