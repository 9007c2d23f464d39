"""The command that serves, and the jobs that it runs."""

import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from brierbook import Ledger
from brierbook.api import demo
from brierbook.web.scheduler import run_due
from brierbook.web.settings import Settings
from brierbook.web.site import Site
from tests import stand_ins
from tests.sites import PASSWORD, Client, on_both, serving


@pytest.mark.parametrize("workers", ["1", "2"])
def test_serve_prints_its_link_and_stops_cleanly(sqlite, command, workers):
    line = [sys.executable, "-m", "brierbook", "--ledger", location := sqlite(), "serve"]
    options = {"stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*line, "--port", "0", "--workers", workers], **options) as server:
        try:
            url, link = (re.search(r"http\S+", server.stderr.readline())[0] for _ in range(2))
            assert url.startswith("http://127.0.0.1:")
            admin = Client(url)
            assert admin.get("/healthz").response.json() == {"status": "ok"}
            admin.submit(link, name="Founder", password=PASSWORD)
            add = ("user", "add", "R", "--role", "reviewer", "--url", url, "--format", "json")
            reviewer = Client(url)
            reviewer.submit(command("--ledger", location, *add).json["link"], password=PASSWORD)
            question = admin.ask(closes="in 3 weeks")
            assert (
                "another reviewer"
                in command("--ledger", location, "resolve", f"@{question}", "yes").out
            )
            reviewer.approve_all()
            reviewer.propose(question, "no")
            [waiting] = command("--ledger", location, "review", "--format", "json").json["items"]
            assert command("--ledger", location, "approve", waiting["position"]).status == 0
            assert "The outcome: No" in admin.get(f"/questions/{question}").text
        finally:
            server.send_signal(signal.SIGTERM)
        assert server.stderr.read() == ""


def test_what_cannot_be_served_is_said_at_once(command, sqlite, monkeypatch):
    serve = ("--ledger", sqlite(), "serve")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in command(*serve, "--port", taken.getsockname()[1]).err
    assert "without a path" in command(*serve, "--url", "https://example.org/a").err
    monkeypatch.setenv("BRIERBOOK_OIDC_ISSUER", "https://example.org")
    assert "Set BRIERBOOK_OIDC_CLIENT_ID" in command(*serve, "--port", "0").err


@on_both
def test_each_turn_of_a_job_is_done_once_among_several_servers(place, new_ledger, clock):
    ledger = new_ledger(location := place())
    ledger.ask("Q?", closes="2031-03-03T18:00Z")
    ledgers = [Ledger(location, clock=clock) for _ in range(4)]
    servers = [Site(each._store, Settings()) for each in ledgers]

    def round_of_all():
        with ThreadPoolExecutor() as pool:
            return [name for done in pool.map(run_due, servers) for name in done]

    turns = [round_of_all(), round_of_all()]
    for hours in (7, 1, 6):  # Past the close, not yet midnight, and past it.
        clock.wait(hours=hours)
        turns.append(round_of_all())
    assert turns == [["checkpoint"], [], ["checkpoint"], [], ["checkpoint"]]
    for each in ledgers:
        each.close()


def test_stamping_waits_for_the_admin_and_tries_again(new_ledger, clock):
    with stand_ins.calendar() as calendar:
        services = {"calendars": [calendar.url], "explorer": calendar.url}
        with serving(new_ledger(), **services) as site:
            assert run_due(site.state) == ["checkpoint"]
            site.admin.submit("/admin", "/site", stamping="yes")
            calendar.faults["/digest"] = stand_ins.Answer(400, b"")
            assert run_due(site.state) == []
            assert "stamp job last failed" in site.admin.get("/admin").text
            calendar.faults.clear()
            assert run_due(site.state) == []
            clock.wait(minutes=16)
            assert run_due(site.state) == ["stamp"]
            calendar.mine(mined := datetime(2031, 3, 3, 20, tzinfo=UTC))
            clock.wait(days=1)
            run_due(site.state)
            assert site.admin.json("/proofs", "checkpoints")[-1]["stamped_at"] == mined.isoformat()


def test_the_server_runs_its_jobs_by_itself(new_ledger):
    with serving(new_ledger(), job_seconds=0.01) as site:
        assert any(site.admin.json("/proofs", "checkpoints") for _ in range(200))


def test_the_demo_is_labelled_and_verifies(command, sqlite, monkeypatch):
    monkeypatch.setattr(demo, "_QUESTIONS", 10)
    monkeypatch.setattr(demo, "_SEASON", 2)
    assert command("demo").status == 2
    location = sqlite()
    assert command("--ledger", location, "demo").status == 0
    assert "already" in command("--ledger", location, "demo").err
    with Ledger(location) as ledger, serving(ledger) as site:
        assert ledger.verify()
        assert "synthetic" in site.visitor.get("/").page.header.text
        assert site.visitor.json("/cohorts", "herding")[0]["pairs"] > 0
