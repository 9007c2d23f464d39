"""Probes, logs, metrics and pooled limits, with one process and no PostgreSQL."""

import logging
import re
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from os import environ

import pytest

from brierbook import BrierbookError, Ledger
from brierbook.web.logs import Formatter
from brierbook.web.throttle import Throttle
from tests.clusters import Client, Process, free_port, wait_until
from tests.crowds import enrolled
from tests.sites import on_both, serving


@on_both
def test_a_limit_is_shared_once_it_is_pooled(ledger, clock):
    hurried = []
    one, other = (Throttle(ledger._store, "calls", 40, lambda: hurried.append(1)) for _ in "ab")
    one.count("bot", 25)
    other.count("bot", 15)
    for each in (one, other, one):
        each.pool()
    for each in (one, other):
        with pytest.raises(BrierbookError, match="too many requests"):
            each.count("bot")
        each.count("another")
    clock.wait(minutes=1)
    one.count("bot")
    assert len(hurried) == 2


def test_a_server_that_cannot_write_is_not_ready(new_ledger, clock):
    with serving(new_ledger()) as site:

        def probed():
            return [site.visitor.get(f"/{path}").status for path in ("livez", "healthz", "readyz")]

        assert (probed(), site.visitor.get("/metrics").status) == ([200, 200, 200], 404)
        clock.wait(hours=-1)
        assert probed() == [200, 200, 503]
        clock.wait(hours=1)
        with site.store.writing() as writer:
            writer.connection.exec_driver_sql("UPDATE brierbook_format SET version_num = '999'")
        assert probed() == [200, 200, 503]
        with pytest.raises(BrierbookError, match="has format 999"):
            site.ledger.ask("Too late?", closes="2999-01-01")


@pytest.mark.parametrize("as_json", [False, True])
def test_an_unexpected_error_is_logged_without_its_message(as_json):
    try:
        raise KeyError("a password")
    except KeyError:
        record = logging.LogRecord("x", logging.ERROR, "", 0, "It failed", (), sys.exc_info())
    line = Formatter(as_json=as_json).format(record)
    assert ("KeyError" in line, __file__ in line, "a password" in line) == (True, True, False)


def test_workers_share_their_metrics_believe_no_stranger_and_finish_a_write(sqlite, tmp_path):
    location, port = sqlite(), free_port()
    with Ledger.create(location, shared=True) as ledger:
        ledger.ask("Open?", slug="open", closes="2999-01-01")
        [token] = enrolled(ledger, 1)
        flags = f"--port {port} --workers 2 --log-requests --trusted-proxy 192.0.2.0/24".split()
        server = Process(
            [sys.executable, "-m", "brierbook", "--ledger", location, "serve", *flags],
            tmp_path / "log",
            lambda: Client(port).once("/readyz").status == 200,
            env=environ | {"BRIERBOOK_METRICS_TOKEN": "m"},
        )
        try:
            server.start().wait()
            for _ in range(20):
                Client(port).once("/livez", X_Forwarded_For="198.51.100.1")
            assert b'route="/livez",status="200"} 20.0' in Client(port, "m").once("/metrics").body
            Client(port).once("/nowhere", X_Forwarded_For="198.51.100.1")
            assert re.search("not trusted.*address='127.0.0.1'", server.log.read_text(), re.DOTALL)
            wait_until(lambda: "code='not_found'" in server.log.read_text(), 5)

            path, bot = "/api/v1/agent/questions/open/forecast", Client(port, token)
            bot.call("/livez")
            with ThreadPoolExecutor() as pool:
                with ledger._store.writing():  # The forecast waits for this lock.
                    reply = pool.submit(bot.once, path, {"probability": 0.5})
                    wait_until(reply.running)
                    Client(port).once("/livez")
                    server.child.send_signal(signal.SIGTERM)
                    with pytest.raises(TimeoutError):
                        reply.result(1.5)
                assert (reply.result().status, server.child.wait(30)) == (201, 0)
        finally:
            server.kill()


def test_sharing_a_ledger_is_no_change_of_key_but_rotating_is(new_ledger):
    ledger = new_ledger()
    ledger.predict("Will it rain by Friday? 70%")

    def says_changed():
        return any("its key since" in check.text for check in ledger.verify().checks)

    with serving(ledger) as site:
        site.person("Second")
    before = says_changed()
    old = ledger.key
    assert (before, old != ledger.rotate_key(), says_changed()) == (False, True, True)
    with serving(ledger) as site:
        assert (
            site.admin.json("/proofs")["earlier_keys"],
            old in site.admin.get("/proofs").text,
        ) == ([old], True)


@pytest.mark.parametrize("slip", ["postgresql:/brierbook", "host=db user=me password=hush"])
def test_a_slip_in_a_url_makes_no_ledger(command, slip, tmp_path):
    said = command("--ledger", slip, "serve", "--port", "0").err
    assert ("neither a path nor a URL" in said, "hush" in said) == (True, False)


def test_a_backup_makes_no_ledger_to_save(command, tmp_path):
    assert "There is no ledger at" in command("checkpoint").err  # The manual has it first.
    assert "There is no ledger at" in command("backup", tmp_path / "saved.db").err
    assert not list(tmp_path.rglob("*.db"))


def test_slips_in_the_url_are_logged(new_ledger, caplog):
    with serving(new_ledger()) as site:
        site.visitor.get("/", headers={"host": "elsewhere.example"})
        site.visitor.get(
            "/", headers={"x-forwarded-for": "192.0.2.7", "x-forwarded-proto": "https"}
        )
    assert (f"--url, is {site.url}" in caplog.text, "not Secure" in caplog.text) == (True, True)
