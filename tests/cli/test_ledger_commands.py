import csv
import io
import json
import os
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from pytest import approx

RAIN = ("predict", "Will it rain in 3 days? 70%", "--slug", "rain")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")


def test_a_prediction_shows_the_date_that_it_understood(command):
    run = command("predict", "Will we ship by 14 March 2999? 70%")
    assert run.out.startswith("Recorded 70% on “Will we ship by 14 March 2999?” as ")
    assert "closes at the end of Thu 14 March 2999" in run.out


def test_a_day_from_question_to_score(command, place, monkeypatch):
    monkeypatch.setenv("BRIERBOOK_LEDGER", place())
    command(
        "ask", "Which?", "--closes", "in 3 days", "--slug", "q", "--option", "a", "--option", "b"
    )
    assert command("forecast", "q", "a=60%", "b=40%").out.startswith("Recorded a 60%, b 40% on q")
    command("forecast", "q", "0.1", "0.9", "--as", "B")
    assert [q["slug"] for q in command("due", "--format", "json").json["items"]] == ["q"]
    command("resolve", "q", "a")
    command("correct", "q", "b", "--reason", "Misread")
    cards = command("board", "--format", "json").json["forecasters"]
    assert {card["name"]: card["brier"]["value"] for card in cards} == approx(
        {"me": 0.36, "B": 0.01}
    )
    shown = command("show", "q").out
    assert all(words in shown for words in ("entered by me", "Misread", "self-resolved"))
    assert command("verify").status == 0


def test_a_board_tells_agents_from_people(command, file):
    header = "forecaster,question,probability,outcome,population\n"
    command("import", file(header + "A,q,0.8,yes,x\nB,q,0.4,yes,x\n"), "--population", "human")
    assert "Population" not in command("board").out
    command("import", file(header + "Bot,q,0.1,yes,y\n"), "--population", "external_agent")
    expected = {"A": "human", "B": "human", "Bot": "external_agent"}

    for flags in ([], ["--board", "peer"], ["--details"], ["--by", "population"]):
        assert "Bot external agent" in " ".join(command("board", *flags).out.split())
        rows = csv.DictReader(io.StringIO(command("board", *flags, "--format", "csv").out))
        assert {r.get("forecaster") or r["name"]: r["population"] for r in rows} == expected
    flags = ("--board", "peer", "--details", "--consensus", "median", "--format", "json")
    found = command("board", *flags).json
    for rows in (found["forecasters"], found["boards"][0]["standings"], found["details"]):
        assert {
            r.get("forecaster") or r["name"]: r["population"] for r in rows if not r["consensus"]
        } == expected
        assert [r["population"] for r in rows if r["consensus"]] == [None]
    command("board", "--report", "board.html")
    assert "external agent" in Path("board.html").read_text()

    # Without the bot in the pool, A's Peer score is 100 ln(0.8 / 0.4).
    [board] = command(
        "board", "--cohort", "human", "--board", "tournament", "--format", "json"
    ).json["boards"]
    totals = {row["name"]: row["score"]["value"] for row in board["standings"]}
    assert totals == approx({"A": 69.3147, "B": -69.3147})
    assert command("board", "--cohort", "house_agent", "--format", "csv").status == 0
    assert command("board", "--cohort", "robots").status == 2
    command("finalise", "spring")
    assert command("board", "--final", "spring", "--cohort", "human").status == 2


def test_the_flag_comes_before_the_variable_and_that_before_the_personal_ledger(
    command, monkeypatch
):
    def slugs(*where):
        return [q["slug"] for q in command(*where, "list", "--format", "json").json["items"]]

    command(*RAIN[:-1], "personal")
    monkeypatch.setenv("BRIERBOOK_LEDGER", "variable.db")
    command(*RAIN[:-1], "variable")
    command("--ledger", "flag.db", *RAIN[:-1], "flag")
    assert (slugs("--ledger", "flag.db"), slugs()) == (["flag"], ["variable"])
    monkeypatch.delenv("BRIERBOOK_LEDGER")
    assert slugs() == ["personal"]


@pytest.mark.parametrize("words", [["list"], ["board"], ["verify"], ["forecast", "q", "1%"]])
def test_a_slip_in_the_name_is_not_answered_with_an_empty_ledger(command, words):
    run = command("--ledger", "tpyo.db", *words)
    assert (run.status, run.out, list(Path().iterdir())) == (2, "", [])
    assert "There is no ledger at tpyo.db" in run.err


def test_a_dry_run_makes_no_ledger(command, file):
    path = file("Chance;Date;Outcome\n70;13/01/2020;ja\n")
    run = command("--ledger", "new.db", "import", path, "--dry-run")
    assert all(words in run.out for words in ("Would add 1 forecast", "percent", "day-first"))
    assert list(Path().iterdir()) == []


def test_verify_exits_with_1_on_a_fault(command, tmp_path):
    command(*RAIN)
    command("export", "out")
    key = command("key").out.strip()
    assert command("verify", "out", "--key", key).status == 0
    entries = tmp_path / "here" / "out" / "entries.jsonl"
    entries.write_text(entries.read_text().replace('"probability":"0.7"', '"probability":"0.9"'))
    run = command("verify", "out")
    assert (run.status, "Entry 5" in run.out) == (1, True)


def test_a_kept_receipt_holds_the_owner_to_it(command, file):
    command(*RAIN)
    receipt = file(command("receipt", "rain").out, "receipt.json")
    command("forecast", "rain", "80%")
    assert command("verify", receipt).status == command("verify", "--since", receipt).status == 0
    command("--ledger", "other.db", *RAIN)
    assert command("--ledger", "other.db", "verify", "--since", receipt).status == 1


def test_erasing_needs_a_yes(command):
    command(*RAIN, "--reasoning", "A secret")
    run = command("erase", "@5")
    assert (run.status, "the reasoning of entry 5" in run.err) == (2, True)
    assert "A secret" in command("show", "rain").out
    command("erase", "@5", "--yes")
    assert "A secret" not in command("show", "rain").out


def test_an_overdue_question_is_counted_on_the_board(command, file):
    then = (datetime.now(UTC) - timedelta(days=9)).date()
    command(
        "import", file(f"question,probability,closes_at,outcome\na,0.9,{then},yes\nb,0.9,{then},\n")
    )
    assert command("due").out.startswith("1 overdue")
    assert "Overdue" in command("board").out


@pytest.mark.parametrize("words", [["list"], ["log"], ["show", "@4"], ["due"]])
def test_users_text_stays_text(command, words):
    command(
        "predict", "=SUM(A1) \x1b[2J [red]up[/] by tomorrow? 70%", "--reasoning", "\x1b]0;x\x07"
    )
    text = command(*words).out
    assert ("\x1b" in text, "[red]up[/]" in text) == (False, True)
    rows = csv.reader(io.StringIO(command(*words, "--format", "csv").out))
    assert not any(cell.startswith("=") for row in rows for cell in row)
    assert "=SUM(A1)" in json.dumps(command(*words, "--format", "json").json)


def test_a_yes_no_forecast_loads_no_numerical_library(process):
    for words in (RAIN, ("forecast", "rain", "80%"), ("list",)):
        run = process(*words, env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"})
        loaded = {line.split("|")[-1].strip() for line in run.err.splitlines()}
        assert (run.status, "sqlalchemy" in loaded) == (0, True)
        assert loaded.isdisjoint({"numpy", "polars", "scipy", "requests"})
