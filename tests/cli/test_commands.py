import csv
import gzip
import io
import os
import pty
import resource
import subprocess
import sys

import pytest
from pytest import approx

import brierbook

HOSTILE = ["=cmd|' /C calc'!A0", "\x1b[2J\x1b]0;title\x07", "[bold red]markup[/]", "\u202eevil"]


@pytest.fixture
def example(command, file):
    return file(command("example").out)


@pytest.fixture
def hostile(file):
    text = io.StringIO()
    rows = [[name, q, 0.5, 1, name] for name in HOSTILE for q in range(5)] + [
        ["x", 0, HOSTILE[1], 1, ""]
    ]
    csv.writer(text).writerows(
        [["forecaster", "question", "probability", "outcome", "@team"], *rows]
    )
    return file(text.getvalue().encode())


def test_a_sentence_comes_first_and_notes_go_to_standard_error(command, example):
    run = command("score", example)
    assert run.out.startswith("Careful leads the 6 ranked forecasters")
    assert "Rulebook default 1.0.0, rule “time”" in run.out
    assert "Note: Coverage differs: “Latecomer”" in run.err
    assert "Note:" not in run.out


def test_json_is_the_librarys_result(command, example):
    document = command("score", example, "--by", "domain", "--format", "json").json
    assert document == brierbook.score(example, by="domain").to_dict()
    assert document["rules"] == {"name": "default", "version": "1.0.0", "rule": "time"}
    card = document["forecasters"][0]
    assert list(card["calibration"][0]) == [
        "from",
        "to",
        "n",
        "forecast",
        "observed",
        "low",
        "high",
    ]
    assert card["rank"].keys() >= {"position", "best", "worst"}


def test_csv_has_a_row_for_each_forecaster_in_each_group(command, example):
    rows = list(
        csv.DictReader(
            io.StringIO(command("score", example, "--by", "domain", "--format", "csv").out)
        )
    )
    [group, *_] = brierbook.score(example, by="domain").groups
    assert len(rows) == 3 * 6
    assert (rows[0]["domain"], rows[0]["rulebook"]) == ("sport", "default 1.0.0")
    assert float(rows[0]["brier_low"]) == group.forecasters[0].brier.low


def test_csv_holds_the_boards_or_the_details(command, example):
    def rows(*flags):
        return list(
            csv.DictReader(io.StringIO(command("score", example, *flags, "--format", "csv").out))
        )

    standings, details = rows("--board", "baseline"), rows("--details")
    leader = standings[0]
    own = [float(row["baseline"]) for row in details if row["forecaster"] == leader["name"]]
    assert (float(leader["score"]), int(leader["questions"])) == approx((sum(own), len(own)))
    assert command("score", example, "--board", "baseline").out.startswith(
        f"{leader['name']} leads"
    )


def test_compare_in_every_format(command, example):
    line = ["compare", example, "--a", "careful", "--b", "Dart-thrower"]
    document = command(*line, "--format", "json").json
    [row] = csv.DictReader(io.StringIO(command(*line, "--format", "csv").out))
    assert document["verdict"] == row["verdict"] == "Careful"
    assert document["difference"]["value"] == approx(float(row["difference"]))
    assert command(*line).out.startswith("Careful is the better forecaster")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["score", "missing.csv"], "Cannot read missing.csv: No such file"),
        (["score", "{}", "--column", "oops"], "ROLE=NAME"),
        (["score", "{}", "--as-of", "soon"], "--as-of “soon” is not a date or time"),
        (["score", "{}", "--timezone", "Mars/Base"], "not a time zone"),
        (["score", "{}", "--rule", "best"], "--rule"),
        (["score", "{}", "--board", "best"], "board must be baseline, peer"),
        (["score", "{}", "--period", "last year"], "is not a period"),
        (["score", "{}", "--period", "2026-2025"], "is not a period"),
        (["score", "{}", "--details", "--by", "domain", "--format", "csv"], "CSV holds one table"),
        (["score", "{}", "--chart", "q"], "Add --report"),
        (["score", "{}", "--rules", "none.toml"], "Cannot read the rulebook"),
        (["score", "{}", "--report", "{}"], "would overwrite"),
        (["score", "{}", "--report", "no/folder/r.html"], "there is no folder"),
        (["compare", "{}", "--a", "Carefull", "--b", "Timid"], "Did you mean “Careful”?"),
        (["compare", "{}", "--a", "timid", "--b", "Timid"], "the same forecaster"),
    ],
)
def test_bad_usage_exits_with_2_and_names_the_cause(command, example, arguments, message):
    run = command(*(argument.format(example) for argument in arguments))
    assert (run.status, run.out) == (2, "")
    assert message in run.err


@pytest.mark.parametrize("flags", [[], ["--strict"], ["--format", "csv"], ["--format", "json"]])
def test_text_cannot_drive_a_terminal(command, hostile, flags):
    run = command("score", hostile, "--by", "@team", *flags)
    assert "[2J" in run.out + run.err
    assert not set(run.out + run.err) & {"\x1b", "\x07", "\u202e"}


def test_markup_is_shown_as_it_is(command, hostile):
    assert "[bold red]markup[/]" in command("score", hostile).out


def test_csv_holds_no_formula(command, hostile):
    out = command("score", hostile, "--by", "@team", "--format", "csv").out
    cells = [cell for row in csv.reader(io.StringIO(out)) for cell in row]
    assert f"'{HOSTILE[0]}" in cells
    assert not [cell for cell in cells if cell.startswith(("=", "@", "+"))]


def test_standard_input_in_an_ascii_locale(process):
    ascii_only = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    run = process("score", "-", stdin="name;p;outcome\nZoë;0,8;ja".encode("utf-16"), env=ascii_only)
    assert run.out.startswith("The Brier score of Zoë is 0.040")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps a process's data")
def test_running_out_of_memory_ends_with_a_message(process, tmp_path):
    (gibibyte := tmp_path / "table.gz").write_bytes(gzip.compress(b"\n" * 2**20) * 2**10)
    run = process(
        "score",
        gibibyte,
        # Each thread's stack counts towards the cap.
        env={**os.environ, "POLARS_MAX_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2**29, 2**29)),
    )
    assert (run.status, run.out) == (2, "")
    assert run.err.startswith("Error: There is not enough memory")


def test_a_terminal_shows_progress(example):
    reader, writer = pty.openpty()
    line = [sys.executable, "-m", "brierbook", "score", example, "--format", "csv"]
    done = subprocess.run(
        line, stdout=subprocess.PIPE, stderr=writer, env={**os.environ, "TERM": "xterm"}, check=True
    )
    assert b"Scoring" in os.read(reader, 65536)
    assert done.stdout.startswith(b"forecaster,")
    os.close(reader)
    os.close(writer)


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"numpy", "polars", "sqlalchemy", "cryptography"}),
        (["score", "--help"], {"numpy"}),
        (["score", "{}"], {"altair", "jinja2", "pandas", "fastexcel", "sqlalchemy"}),
    ],
)
def test_heavy_libraries_load_only_when_needed(process, example, arguments, unwanted):
    run = process(
        *(a.format(example) for a in arguments), env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    )
    loaded = {line.split("|")[-1].strip() for line in run.err.splitlines()}
    assert (run.status, "typer" in loaded, loaded & unwanted) == (0, True, set())
