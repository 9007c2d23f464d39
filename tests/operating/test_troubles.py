"""What one server does when its database, its clock or a job lets it down."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from threading import Event, Semaphore

import pytest
from sqlalchemy import event

from brierbook import BrierbookError, Ledger
from brierbook.arena import epochs
from brierbook.arena.access import attempts, jobs
from brierbook.ledger import store
from brierbook.web import watching
from brierbook.web.commits import Commits
from brierbook.web.repeating import every
from brierbook.web.scheduler import Job, run_due
from brierbook.web.settings import Settings
from brierbook.web.site import Site
from brierbook.web.throttle import Throttle
from tests.sites import serving


def test_a_reading_that_loses_postgresql_is_a_503(postgres, new_ledger, monkeypatch, caplog):
    def cut_off(view):
        view.connection.exec_driver_sql("SELECT pg_terminate_backend(pg_backend_pid())")

    with serving(new_ledger(postgres())) as site:
        caller = site.token(site.admin)
        monkeypatch.setattr(epochs, "of_scores", cut_off)
        page = site.admin.get("/boards", headers={"accept": "text/html"})
        call = caller.request("GET", "/people/2/performance")
    told = [(each.status_code, each.headers["retry-after"]) for each in (page.response, call)]
    assert (told, caplog.text.count("terminating connection")) == ([(503, "5")] * 2, 2)


def test_a_form_is_kept_and_only_the_log_says_where_the_ledger_is(sqlite, caplog):
    with Ledger(sqlite(), patience=0.05) as ledger, serving(ledger) as site:
        with ledger._store.writing():
            reply = site.visitor.submit("/sign-in", name="Typed", password="whatever it is")
        assert (reply.status, reply.page.find("input", {"name": "name"})["value"]) == (503, "Typed")
        assert (ledger.location in reply.text, ledger.location in caplog.text) == (False, True)


def set_clock(monkeypatch, **ahead):
    class Wrong(datetime):
        @classmethod
        def now(cls, tz):
            return datetime.now(tz) + timedelta(**ahead)

    monkeypatch.setattr(store, "datetime", Wrong)


def test_servers_go_by_postgresqls_clock(postgres, monkeypatch):
    set_clock(monkeypatch, hours=-1)
    with Ledger(postgres()) as ledger:
        made = ledger.forecast(ledger.ask("Q?", closes="2999-01-01"), 0.5)
    assert abs(made.recorded_at - datetime.now(UTC)) < timedelta(minutes=5)


def test_counts_are_pooled_while_somebody_else_writes_to_postgresql(postgres, new_ledger):
    ledger = new_ledger(postgres())
    one, other = (Throttle(ledger._store, "calls", 40, list) for _ in range(2))
    one.count("bot", 40)
    with ledger._store.writing():
        one.pool()
    other.pool()
    with pytest.raises(BrierbookError, match="too many requests"):
        other.count("bot")


def test_a_server_whose_clock_is_ahead_forgives_no_wrong_password(postgres, monkeypatch):
    with Ledger(postgres()) as ledger:
        with ledger._store.writing() as writer:
            attempts.count(writer, {"a name": 1})
        set_clock(monkeypatch, hours=1)
        throttle = Throttle(ledger._store, "calls", 40, list)
        throttle.count("bot")
        throttle.pool()
        with pytest.raises(BrierbookError, match="attempts"), ledger._store.writing() as writer:
            attempts.count(writer, {"a name": 1})


@pytest.mark.parametrize(("retried", "tries"), [(True, 3), (False, 1)])
@pytest.mark.parametrize("fault", [KeyError, SystemExit])  # The second is a server that dies.
def test_a_job_that_costs_money_is_tried_once(new_ledger, clock, fault, retried, tries):
    def work(_):
        tried.append(clock.now)
        raise fault("a secret")

    site, tried = Site(new_ledger()._store, Settings()), []
    for _ in range(3):
        with ThreadPoolExecutor() as pool:
            pool.submit(run_due, site, [Job("dear", lambda _: 1, work, retried)])
        clock.wait(minutes=16)
    with site.store.reading() as view:
        problem = jobs.last_runs(view)["dear"].problem
        assert jobs.is_free(view, "dear", 2, again=retried)
    cause = "KeyError" if fault is KeyError else "server stopped"
    assert (len(tried), cause in problem, "secret" in problem) == (tries, True, False)


def test_writes_wait_only_so_long_and_in_so_much_room(sqlite):
    async def crowd(commits, sizes):
        waiting = (commits.run(lambda _: "done", size) for size in sizes)
        return list(map(str, await asyncio.gather(*waiting, return_exceptions=True)))

    with Ledger(sqlite(), patience=0.05) as ledger:
        commits = Commits(ledger._store, largest=1)
        with ledger._store.writing():
            first, second, third = asyncio.run(crowd(commits, [40 << 20] * 3))
        assert ("is locked" in first, "too long" in second, "Too many" in third) == (True,) * 3
        assert asyncio.run(crowd(commits, [90 << 20])) == ["done"]
        commits.close()


def test_probes_answer_while_every_thread_has_a_page(new_ledger, monkeypatch):
    go_on, arrived, of_scores = Event(), Semaphore(0), epochs.of_scores

    def slowly(view):
        arrived.release()
        go_on.wait(60)
        return of_scores(view)

    monkeypatch.setattr(epochs, "of_scores", slowly)
    with serving(new_ledger()) as site, ThreadPoolExecutor(20) as pool:
        pages = [pool.submit(site.admin.get, "/boards") for _ in range(20)]
        assert all(arrived.acquire(timeout=60) for _ in pages)
        probed = (site.visitor.get("/readyz").status, any(page.done() for page in pages))
        go_on.set()
    assert probed == (200, False)


def test_probes_do_not_wait_for_a_database_that_hangs(new_ledger, monkeypatch):
    monkeypatch.setenv("BRIERBOOK_METRICS_TOKEN", "m")
    monkeypatch.setattr(watching, "PATIENCE", 0.05)
    with serving(new_ledger()) as site:
        go_on = Event()
        event.listen(site.store.database.engine, "begin", lambda _: go_on.wait(60))
        ready = site.visitor.get("/readyz")
        metrics = site.visitor.get("/metrics", headers={"authorization": "Bearer m"})
        go_on.set()
    assert (ready.status, "brierbook_ledger_up 0.0" in metrics.response.text) == (503, True)


def test_a_session_that_was_read_only_is_dropped(postgres, new_ledger):
    ledger = new_ledger(postgres())
    with ledger._store.writing() as writer:
        writer.connection.exec_driver_sql("SET default_transaction_read_only = on")
    with pytest.raises(BrierbookError, match="read-only"):
        ledger.ask("Now?", closes="2999-01-01")
    assert ledger.ask("Now?", closes="2999-01-01").slug == "now"


def test_an_outage_is_logged_once_and_so_is_its_end(caplog):
    rounds, done = iter([True, True, True, False, False]), Event()

    def work():
        if (fails := next(rounds, None)) is None:
            done.set()
        elif fails:
            raise BrierbookError("Away.")

    caplog.set_level("INFO", "brierbook")
    with every(0.001, work):
        done.wait(60)
    assert caplog.messages == ["Away.", "That is over: Away."]
