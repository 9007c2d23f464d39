import csv
import subprocess
import sys

import pytest

from tests.language_models import MODEL, failure, scripted

TEXT = "The bridge will open by March."
REPLY = {
    "predictions": [
        {"probability": "will", "denial": None, "deadline": "by March", "condition": None}
    ],
    "reason": None,
}


@pytest.fixture
def code(command, monkeypatch):
    for name in ("BRIERBOOK_MODEL", "BRIERBOOK_MODEL_URL", "BRIERBOOK_MODEL_KEY"):
        monkeypatch.delenv(name, raising=False)
    return lambda text, *flags: command("claims", "code", text, "--said-on", "2031-01-05", *flags)


def test_json_has_the_bin_the_deadline_and_the_words_behind_each(code):
    found = code(TEXT, "--format", "json").json
    assert (found["bin"], found["probability"], found["deadline"]) == ("A", 0.9, "2031-03-31")
    assert found["probability_words"] == {"text": "will", "start": 11, "end": 15}
    assert found["deadline_words"] == {"text": "by March", "start": 21, "end": 29}
    assert (found["rules"]["name"], found["label"]) == ("general", "rule-based")
    assert code("It will open soon.", "--format", "json").json["deadline"] is None


def test_a_question_says_how_to_answer_it(code):
    text, rules = "The trial will succeed.", ("--rules", "psychiatry")
    assert "--fact trial_readout=DATE" in " ".join(code(text, *rules).out.split())
    assert "by 2032-06-30" in code(text, *rules, "--fact", "trial_readout=2031-06-30").out


def test_a_quote_stays_text(code):
    text = "=Ace will \x1b[2Jwin and [bold]Bee may lose."
    rows = list(csv.DictReader(code(text, "--format", "csv").out.splitlines()))
    assert [(row["claim"][:5], row["bin"]) for row in rows] == [("'=Ace", "A"), ("[bold", "C")]
    shown = code(text).out
    assert "\x1b" not in shown
    assert "[bold]Bee" in shown


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--said-on", "March 2031"], "not one plain day"),
        (["--said-on", "2031-02-30"], "not one plain day"),
        (["--fact", "meeting"], "NAME=DATE"),
        (["--rules", "general", "--in-force"], "either"),
        (["--use-model"], "BRIERBOOK_MODEL_URL"),
    ],
)
def test_bad_usage_is_named(code, flags, message):
    run = code(TEXT, *flags)
    assert (run.status, run.out) == (2, "")
    assert message in run.err


def test_a_model_is_used_only_when_a_flag_asks(code, monkeypatch):
    with scripted(REPLY) as server:
        monkeypatch.setenv("BRIERBOOK_MODEL_URL", server.base)
        monkeypatch.setenv("BRIERBOOK_MODEL", "small")
        assert code(TEXT, "--format", "json").json["provenance"] is None
        assert server.requests == []
        run = code(TEXT, "--use-model", "--format", "json")
        assert f"Model-labelled, by {MODEL}" in code(TEXT, "--model", "large").out
    assert (run.json["label"], run.json["deadline"]) == ("model-labelled", "2031-03-31")
    assert "1 call and 15 tokens" in run.err


@pytest.mark.parametrize(
    ("reply", "flags", "message"),
    [(failure(401), [], "HTTP 401"), ("prose", ["--max-calls", "1"], "budget of 1 call")],
)
def test_a_model_that_fails_gives_no_coding(code, reply, flags, message):
    with scripted(reply) as server:
        run = code(TEXT, "--model", "small", "--model-url", server.base, *flags)
    assert (run.status, run.out) == (2, "")
    assert message in run.err


def test_coding_loads_nothing_heavy():
    line = ["-X", "importtime", "-m", "brierbook", "claims", "code", TEXT, "--said-on", "today"]
    done = subprocess.run([sys.executable, *line], capture_output=True, text=True, check=True)
    loaded = {each.rpartition("|")[2].strip() for each in done.stderr.splitlines()}
    assert "brierbook.claims.coder" in loaded
    assert not loaded & {"numpy", "openai", "polars", "sqlalchemy"}


@pytest.mark.parametrize("figure", ["2.00005", "1,234.5", "1,234,567,890,123"])
def test_a_threshold_keeps_every_digit(code, figure):
    assert f"a figure above {figure} " in code(f"It will be above {figure}.").out
