"""The manual's examples run, and it names everything that a user can choose."""

import re
import shlex
from itertools import takewhile
from pathlib import Path

import pytest
from typer.main import get_command

import brierbook
from brierbook.cli import app
from brierbook.errors import BrierbookError
from brierbook.formats.roles import ROLES
from brierbook.rules.loading import load_rulebook

ROOT = Path(__file__).parents[1]
MANUAL = "\n".join(
    path.read_text() for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
)


def blocks(language):
    found = re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)
    assert found
    return found


@pytest.fixture(autouse=True)
def beside_the_example(command, file, monkeypatch):
    monkeypatch.chdir(file(command("example").out).parent)


def test_commands_run_and_print_what_is_shown(command):
    steps = re.findall(
        r"^\$ brierbook (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks("console")), re.MULTILINE
    )
    assert any(shown for _, shown in steps)
    for line, shown in steps:
        run = command(*takewhile(">".__ne__, shlex.split(line)))
        assert (run.status, run.out if shown else "") == (0, shown)


def test_python_examples_run():
    for code in blocks("python"):
        exec(code, {})


def test_example_files_can_be_read(file):
    for text in blocks("csv") + blocks("json"):
        assert brierbook.score(file(text), strict=True).question_counts.scored == 1
    assert [load_rulebook(file(text, "r.toml")).name for text in blocks("toml")] == ["book club"]


def test_every_flag_role_and_error_is_in_the_manual():
    commands = list(get_command(app).commands.values())
    commands += [each for group in commands for each in getattr(group, "commands", {}).values()]
    flags = {
        name for each in commands for p in each.params for name in p.opts if name.startswith("--")
    }
    codes = {kind.code for kind in BrierbookError.__subclasses__()} - {BrierbookError.code}
    words = [f"`{word}`" for word in (*ROLES, *codes)]
    assert [name for name in (*flags, *words) if name not in MANUAL] == []
