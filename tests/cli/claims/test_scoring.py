import csv
import json
import subprocess
import sys

import pytest
from pytest import approx

SHEET = """
Speaker,Said on,Event,Phrase,Deadline,Happened
=Pat\x1b[2J,2023-01-10,@Bridge,will,2023-12-31,no
Quinn,2023-01-10,@Bridge,never,,no
"""


@pytest.fixture
def published(command, data):
    files = (data / "claims/items.csv", "--outcomes", data / "claims/outcomes.csv")
    return lambda *flags: command("claims", "score", *files, "--as-of", "2026-09-14", *flags)


def leaves(expected, found):
    for name, value in expected.items():
        yield from leaves(value, found[name]) if isinstance(value, dict) else [(value, found[name])]


@pytest.mark.parametrize("rules", ["general", "psychiatry"])
def test_every_published_figure(published, data, rules):
    expected = json.loads((data / "claims/expected.json").read_text())["people"]
    found = {p["name"]: p for p in published("--rules", rules, "--format", "json").json["people"]}
    theirs, ours = zip(*leaves(expected, found), strict=True)
    assert ours == approx(theirs, abs=1e-9)


def test_the_terminal_and_csv_show_the_published_table(published):
    [headline] = [line for line in published().out.splitlines() if line.startswith("Headline")]
    assert " ".join(headline.split()) == "Headline 0.520 (10) 0.361 (13) 0.201 (21)"
    rows = csv.DictReader(published("--format", "csv").out.splitlines())
    assert [(row["n"], row["brier"][:5]) for row in rows] == [
        ("10", "0.520"),
        ("13", "0.361"),
        ("21", "0.200"),
    ]
    one = published("--person", "Muir").out
    assert ("Calibration" in one, "doblin" in one) == (True, False)


def test_names_stay_text(command, file):
    shown, table = (
        command("claims", "score", file(SHEET), "--details", "--format", f).out
        for f in ("table", "csv")
    )
    assert "=Pat\\x1b[2J" in shown
    assert table.splitlines()[1].startswith("'=Pat\\x1b[2J,'@Bridge")


def test_a_copied_rulebook_can_be_edited_and_used(command, file):
    text = command("claims", "rules").out.replace("undated_months = 24", "undated_months = 6")
    flags = ("--rules", file(text, "mine.toml"), "--details", "--format", "json")
    found = command("claims", "score", file(SHEET), *flags).json
    assert found["rules"] == {"name": "general", "version": "1.0.0+edited"}
    assert found["details"][1]["deadline"] == "2023-07-10"


@pytest.mark.parametrize(
    ("flags", "fault"),
    [
        (["--person", "Quin"], "Did you mean “Quinn”?"),
        (["--position", "3"], "--position is for the ledger"),
        (["--column", "person=Nobody"], "has no column “Nobody”"),
        (["--as-of", "whenever"], "is not a date"),
    ],
)
def test_bad_usage_is_explained(command, file, flags, fault):
    run = command("claims", "score", file(SHEET), *flags)
    assert (run.status, run.out, fault in run.err) == (2, "", True)


def test_an_empty_ledger_has_no_scores(command):
    assert command("claims", "score").out.startswith("No claim has been admitted yet.")
    assert command("claims", "score", "--format", "json").json["people"] == []
    assert command("claims", "score", "--format", "csv").out.startswith("name,")


def test_scoring_a_file_loads_no_database(file):
    line = [sys.executable, "-X", "importtime", "-m", "brierbook", "claims", "score", file(SHEET)]
    imports = subprocess.run(line, capture_output=True, text=True, check=True).stderr
    assert ("polars" in imports, "sqlalchemy" in imports) == (True, False)
