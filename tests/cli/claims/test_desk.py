"""The workflow in the command line. The manual's examples take a lone journalist through it."""

import re
from pathlib import Path

import pytest
from typer.main import get_command

from brierbook.cli import app
from tests.claims_ledgers import COLUMN, PAT
from tests.language_models import completion, scripted

EVENT = ("bridge", "The bridge opens.", "--template", "milestone", "--area", "society")


@pytest.fixture
def claims(command):
    return lambda *arguments: command("claims", *arguments, "--format", "json")


def test_two_coders_and_a_resolver_take_turns(command, claims):
    for name, role in [("A", "coder"), ("B", "coder"), ("C", "resolver")]:
        command("user", "add", name, "--role", role)
    claims("event", *EVENT)
    at = claims("add", PAT, "It will open at the summit.", "--said-on", "2024-01-10").json[
        "position"
    ]
    asked = claims("admit", at, "bridge", "--as", "A")
    assert (asked.status, "last day of that meeting" in asked.err) == (2, True)
    coding = ("admit", at, "bridge", "--date", "2024-05-09")
    assert claims(*coding, "--as", "A").json["status"] == "waiting"
    assert [len(claims("queue", "--as", name).json["items"]) for name in "AB"] == [0, 1]
    assert claims("show", at, "--as", "B").json["statement"]["codings"] == []
    assert [each["proxy"] for each in claims(*coding, "--as", "B").json["codings"]] == [True, True]

    assert "You are a resolver" in claims("show", at, "--as", "C").err
    assert [each["due_on"] for each in claims("due", "--as", "C").json["items"]] == ["2024-05-09"]
    claims("resolve", "bridge", "no", "--evidence", "No notice", "--as", "C")
    challenge = claims("challenge", "bridge", "date", "--note", "Look again").json["position"]
    assert (
        claims("recheck", challenge, "upheld", "--note", "I did", "--as", "C").json["checker"]
        == "C"
    )
    assert claims("score").json["people"][0]["states"]["false"] == 1


def test_a_dry_run_makes_no_ledger(command, file, tmp_path):
    table = file(f"person,date,quote\n{PAT},2024-01-02,It will open.\n")
    column = file(COLUMN.replace("2031", "2024"), "a.md")
    for line in (["import", table], ["find", PAT, column]):
        run = command("--ledger", tmp_path / "new.db", "claims", *line, "--dry-run")
        assert "would" in run.out.lower()
    assert not (tmp_path / "new.db").exists()


def test_a_model_codes_what_waits(claims):
    at = claims("add", PAT, "What a day.", "--said-on", "2024-01-10").json["position"]
    with scripted(completion('{"predictions": [], "reason": "NOT_FORECAST"}')) as server:
        assert claims("assist", "--model", "m", "--model-url", server.base).json["coded"] == [at]
    [coded] = claims("list").json["items"]
    assert (coded["reason"], coded["model_labelled"]) == ("NOT_FORECAST", True)


def test_quotes_stay_text_in_a_terminal_and_a_spreadsheet(command):
    command("claims", "add", "=1+1", "=It will [red]open\x1b[2J.", "--said-on", "2024-01-10")
    shown = command("claims", "list").out + command("claims", "show", "6").out
    assert (shown.count("[red]"), "\x1b" in shown) == (2, False)
    assert ",'=1+1,2024-01-10,'=It" in command("claims", "list", "--format", "csv").out


def test_a_duplicate_event_is_named(command):
    assert command("claims", "event", *EVENT).err == ""
    again = command("claims", "event", "span", *EVENT[1:])
    assert (again.status, "nearly that of “bridge”" in again.err) == (0, True)


def test_a_statement_is_shown_with_its_speakers_affiliations(command, claims):
    at = claims("add", PAT, "It will open.", "--said-on", "2024-01-10").json["position"]
    assert "Affiliations" not in command("claims", "show", at).out
    claims("person", PAT, "--affiliation", "The ferry", "--affiliation", "[red]The port")
    assert "The ferry; [red]The port" in command("claims", "show", at).out


def test_search_strings_are_kept_until_replaced_and_each_change_is_logged(command, claims):
    terms = ['"Pat Invented" predicts', "Pat bridge"]
    assert claims("person", PAT, "--search", terms[0], "--search", terms[1]).status == 0
    assert claims("person", PAT, "--coverage", "C").json["searches"] == terms
    assert "Pat bridge" in command("claims", "list", "people").out
    assert claims("person", PAT, "--search", "Pat\nferry").json["searches"] == ["Pat ferry"]
    assert claims("person", PAT, "--search", "").json["searches"] == []
    last = claims("list", "corrections").json["items"][-1]
    assert last["before"] == f"{last['after']}, searches: Pat ferry"


def test_the_manual_names_the_commands_that_enter_a_teammates_work():
    manual = (Path(__file__).parents[3] / "docs/claims.md").read_text()
    sentence = manual.partition("`--as NAME`")[2].partition(".")[0]
    commands = get_command(app).commands["claims"].commands
    taking = {name for name, own in commands.items() if any("--as" in p.opts for p in own.params)}
    assert set(re.findall(r"`(\w+)`", sentence)) == taking
