"""The manual's `sh` blocks, which need files, a ledger or a service. Each page's run in order."""

import os
import re
import shlex
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

from brierbook import Ledger
from brierbook.api.member import Member
from brierbook.arena.access import accounts
from brierbook.arena.founding import recording
from brierbook.services import stamping
from tests import exports, stand_ins
from tests.claims_ledgers import fill_claims
from tests.ledgers import Clock
from tests.panels import playing, task, usual

ROOT = Path(__file__).parents[1]
PAGES = {path.stem: path.read_text() for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
RECIPES = {
    name: lines
    for name, text in PAGES.items()
    if name != "deploying"  # tests/operating has that, and tests/web has curl and serve.
    for block in ["".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL))]
    if (lines := re.findall(r"^(?:brierbook(?!.* serve\b)|export BRIERBOOK_PANEL).*", block, re.M))
}
PAIRS = "".join(f"Drug {n},Illness {n},2031-01-05\n" for n in range(6))
FILES = {
    "sheet.csv": "speaker,event,date,deadline,phrase,happened\nP,E,2023-01-10,2023-12-31,will,no\n",
    "responses.csv": "Timestamp,Name,Rain?,Snow?\n2025-01-02 10:00,A,70,20\n",
    "key.csv": "question,outcome\nRain?,yes\nSnow?,no\n",
    "pairs.csv": f"drug,disease,date\n{PAIRS}",
    "trials.csv": "drug,disease,date\nDrug 0,Illness 0,2031-03-01\n",
}


def reply(request):
    is_claim = "question" not in request["messages"][1]["content"] and task(request) != "forecast"
    return {"predictions": [], "reason": "VAGUE"} if is_claim else usual(request)


def prepared(page, ledger, clock, request):
    """Make what a page takes for granted, and return what its placeholders stand for."""
    for slug in ("bridge", "ferry", "ship"):
        ledger.predict(f"Will the {slug} be ready by 2040-06-30? 40%", slug=slug)
    match page:
        case "exports":
            shutil.copy(request.getfixturevalue("data") / "samples/fatebook-forecasts.csv", ".")
            exports.write(Path("FluSight-forecast-hub"), exports.HUB)
            shutil.make_archive(
                "metaculus-download", "zip", exports.write(Path("m"), exports.METACULUS)
            )
        case "claims-method":
            shutil.copytree(request.getfixturevalue("data") / "claims", ".", dirs_exist_ok=True)
            fill_claims(ledger, clock)
        case "feedback":
            return {" 12": f" {len(ledger) + 1}"}
        case "foresight":  # Six predictions and a survey come first.
            return {"412": str(len(ledger) + 8)}
        case "site":
            with recording(ledger._store) as writer:
                other = Member(ledger._store, accounts.enrol(writer, "Other", ["reviewer"]))
            first, second = (other.resolve(slug, "yes").position for slug in ("bridge", "ferry"))
            return {"57": str(first), "58": str(second)}
    return {"SLUG": "bridge", "$(brierbook key)": ledger.key}


@pytest.mark.parametrize("page", sorted(RECIPES))
def test_a_pages_recipes_run(page, command, world, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BRIERBOOK_LEDGER", "own.db")
    for name, text in FILES.items():
        Path(name).write_text(text)
    clock = Clock()
    clock.now = clock.now if page == "claims-method" else datetime.now(UTC)
    with (
        Ledger("own.db", clock=clock) as ledger,
        stand_ins.calendar() as calendar,
        stand_ins.authority(tmp_path / "tsa") as authority,
        playing(reply),
    ):
        monkeypatch.setattr(stamping, "CALENDARS", (calendar.url,))
        monkeypatch.setattr(stamping, "EXPLORER", calendar.url)
        given = prepared(page, ledger, clock, request) | {"https://tsa.example/": authority.url}
        for line in RECIPES[page]:
            filled = re.sub("|".join(map(re.escape, given)), lambda found: given[found[0]], line)
            name, *words = shlex.split(filled, comments=True)
            if name == "export":
                monkeypatch.setitem(os.environ, *words[0].split("="))
                continue
            run = command(*words[:-2] if ">" in words else words)
            assert run.status == 0 or "is sealed until" in run.err, (line, run.err, run.out)
            if ">" in words:
                Path(words[-1]).write_text(run.out)
