"""Two servers on one PostgreSQL behind nginx, and what happens when parts of that fail."""

import json
import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families

from brierbook import Ledger
from brierbook.api.entrance import Entrance
from brierbook.api.member import Member
from brierbook.arena.access import accounts
from brierbook.arena.forecasters import OWNER
from brierbook.arena.founding import recording
from brierbook.proofs.checkpoints import Checkpoint
from tests import clusters
from tests.clusters import METRICS_TOKEN, Client, wait_until
from tests.crowds import enrolled, forecasting

LIMIT = 2_000


@pytest.fixture(scope="module")
def database():
    if not (os.environ.get("BRIERBOOK_TEST_POSTGRES") and clusters.POSTGRES and clusters.NGINX):
        pytest.skip("it takes Debian's PostgreSQL and nginx, and .ci/with-postgres")
    with clusters.postgres() as server:
        yield server


@pytest.fixture(scope="module")
def ledger(database):
    with Ledger.create(database.url, shared=True, timezone="UTC") as made:
        made.ask("Open?", slug="open", closes="2999-01-01")
        yield made


@pytest.fixture(scope="module")
def site(database, ledger):
    with clusters.cluster(database.url, flags=["--rate-limit", LIMIT]) as made:
        yield made


def crowd_on(site, ledger, slug="open"):
    return forecasting([site.client(token) for token in enrolled(ledger, 12)], slug)


def goes_on(crowd):
    before = len(crowd.acknowledged)
    wait_until(lambda: len(crowd.acknowledged) > before + 30)


def person(ledger, name, *roles):
    with recording(ledger._store) as writer:
        member = Member(ledger._store, accounts.enrol(writer, name, roles))
    return member, member.add_token(None, ["read", "review"] if roles else ["read"]).token


def logged(server):
    return [json.loads(line) for line in server.log.read_text().splitlines()]


def test_both_servers_write_one_log_without_a_fork(site, ledger):
    _, token = person(ledger, "Watcher")
    bots = map(Client, site.ports * 6, enrolled(ledger, 12))
    with forecasting(list(bots), "open") as crowd:
        seen = []
        for port in site.ports * 5:
            goes_on(crowd)
            seen.append(Client(port, token).once("/api/v1/checkpoint").json["checkpoint"])
    assert (crowd.refusals, crowd.audit(ledger), bool(ledger.verify())) == ([], (0, 0), True)
    for server in site.servers:
        assert len({line["account"] for line in logged(server) if line.get("status") == 201}) == 6
    with ledger._store.reading() as view:
        assert all(view.began_with(Checkpoint.read(note)) for note in seen)


def test_a_revocation_holds_at_once_on_the_other_server(site, ledger):
    member, token = person(ledger, "Leaver")
    assert [Client(port, token).once("/api/v1/me").status for port in site.ports] == [200, 200]
    member.revoke_token(member.tokens()[0].id)
    assert [Client(port, token).once("/api/v1/me").status for port in site.ports] == [401, 401]


def test_the_rate_limit_is_for_both_servers_together(site, ledger):
    [token] = enrolled(ledger, 1)
    if (left := 60 - time.time() % 60) < 5:  # The count begins anew each minute.
        time.sleep(left)
    # An import costs 200 calls, even if it is refused.
    statuses = []
    for port in site.ports * 8:
        statuses.append(Client(port, token).once("/api/v1/imports", {}).status)
        time.sleep(0.1)
    assert set(statuses) == {403, 429}
    assert LIMIT // 200 <= statuses.count(403) <= LIMIT // 200 + 2


def test_two_reviewers_approve_once_and_every_server_has_the_new_score(site, ledger):
    tokens = [person(ledger, f"Reviewer {n}", "reviewer")[1] for n in range(2)]
    clients = [Client(port, token) for port, token in zip(site.ports, tokens, strict=True)]

    def resolved(client):
        return client.once("/api/v1/people/2/performance").json["scorecard"]

    for number in range(1, 9):
        question = ledger.ask("Raced?", closes="2999-01-01")
        ledger.forecast(question, 0.75)
        path = f"/api/v1/proposals/{ledger.resolve(question, 'yes').position}/approve"
        with ThreadPoolExecutor(2) as pool:
            replies = list(pool.map(Client.once, clients, [path] * 2, [{}] * 2))
        assert sorted(reply.status for reply in replies) == [201, 409]
        assert [resolved(client)["questions"] for client in clients] == [number, number]


def test_forecasts_that_race_a_close_are_in_or_out(site, ledger):
    clients = [site.client(token) for token in enrolled(ledger, 12)]
    closes = datetime.now(UTC) + timedelta(seconds=2)
    question = ledger.ask("Soon?", closes=closes)
    with forecasting(clients, question.slug) as crowd:
        wait_until(lambda: len(crowd.refusals) == len(clients))
    made = [event for event in ledger.show(question).history if event.kind == "forecast"]
    assert set(crowd.refusals) == {(409, "question_closed")}
    assert "question_closed" in {line.get("code") for line in logged(site.servers[0])}
    assert sorted(event.position for event in made) == sorted(crowd.acknowledged.values())
    assert max(event.recorded_at for event in made) <= closes


def test_metrics_and_logs_hold_no_secret(site, ledger):
    _, token = person(ledger, "Secretive")
    for client in (site.client(token), *(Client(port, token) for port in site.ports)):
        client.once("/password/hush?next=hush", X_Forwarded_For="192.0.2.7")
    own = Client(site.ports[0], METRICS_TOKEN).once("/metrics").body.decode()
    samples = [s for family in text_string_to_metric_families(own) for s in family.samples]
    assert [s.value for s in samples if s.name == "brierbook_entries"] == [len(ledger)]
    assert [s.labels["key"] for s in samples if s.name == "brierbook_info"] == [ledger.key]
    assert "/password/{secret}" in {sample.labels.get("route") for sample in samples}
    refused = Client(site.ports[0], token), site.client(METRICS_TOKEN)
    assert [client.once("/metrics").status for client in refused] == [401, 404]
    assert "192.0.2.7" in {line.get("address") for line in logged(site.servers[0])}
    written = own + "".join(each.log.read_text() for each in [*site.servers, site.nginx])
    assert not re.search(f"hush|{token}|/password/[^{{]", written)


def test_a_server_is_killed_and_comes_back(site, ledger):
    link = Entrance(ledger._store).reset_link("me")[1]
    with crowd_on(site, ledger) as crowd:
        goes_on(crowd)
        site.servers[0].kill()
        goes_on(crowd)
        site.client().once("/password/hush", {})
    site.servers[0].start().wait()
    assert set(crowd.refusals) <= {(503, "storage_failed")}
    assert crowd.audit(ledger) == (0, 0)
    assert site.client().once(f"/password/{link}").status == 200
    assert "hush" not in site.nginx.log.read_text()


def test_nginx_answers_for_servers_that_are_all_away(site):
    for server in site.servers:
        server.stop()
    call, page = (site.client().once("/hush", Accept=kind) for kind in ("*/*", "text/html"))
    for server in [server.start() for server in site.servers]:
        server.wait()
    site.nginx.wait()
    assert {(each.status, each.headers["retry-after"]) for each in (call, page)} == {(503, "5")}
    assert page.body.decode() == call.json["detail"]
    assert ("GET 503" in site.nginx.log.read_text(), "hush" in site.nginx.log.read_text()) == (1, 0)


def test_nginx_says_when_to_try_again(site):
    first, second = (site.client().once("/livez", X_Once_A_Minute="yes") for _ in range(2))
    told = (second.status, second.json["code"], second.headers["retry-after"])
    assert (first.status, told) == (200, (429, "too_often", "10"))


def test_nginx_gives_a_key_to_what_it_may_send_twice(site, ledger):
    admin = site.client(Member(ledger._store, OWNER).add_token(None, ["admin"]).token)

    def keys_after(method):
        assert admin.once("/api/v1/admin/join-links", {}, method=method).status in (200, 201)
        with ledger._store.reading() as view:
            return view.connection.exec_driver_sql("SELECT count(*) FROM replays").scalar()

    assert keys_after("POST") == keys_after("POST") == keys_after("DELETE") - 1


def test_postgresql_is_killed_and_comes_back(site, ledger, database):
    with crowd_on(site, ledger) as crowd:
        goes_on(crowd)
        database.kill()
        probes = [Client(site.ports[1]).once(path).status for path in ("/livez", "/readyz")]
        page = site.client().once("/questions", Accept="text/html")
        wait_until(lambda: len(crowd.refusals) > 12)
        database.start().wait()
        goes_on(crowd)
    assert (probes, page.status, page.headers["retry-after"]) == ([200, 503], 503, "5")
    assert b"Try again soon" in page.body
    assert set(crowd.refusals) == {(503, "storage_failed")}
    assert (crowd.audit(ledger), bool(ledger.verify())) == ((0, 0), True)


def test_the_key_is_rotated_while_it_serves(site, ledger, tmp_path):
    old, before = ledger.key, ledger.checkpoint()
    with crowd_on(site, ledger) as crowd:
        goes_on(crowd)
        new = ledger.rotate_key()
        goes_on(crowd)
    assert (bool(ledger.verify(key=new, since=before)), bool(ledger.verify(key=old))) == (1, 0)


def test_the_manuals_backup_and_restore(site, ledger, database, tmp_path):
    manual = (clusters.DEPLOY.parent / "docs" / "deploying.md").read_text()
    steps = re.search(r"## Backing up.*?```sh\n(.*?)```", manual, re.DOTALL)[1]
    server = database.url.removesuffix("postgres")
    settings = {"BRIERBOOK_LEDGER": database.url, "PGHOST": "127.0.0.1", "PGUSER": "brierbook"}
    settings |= {"PGPORT": re.search(r":(\d+)/", server)[1], "PGDATABASE": "postgres"}
    settings["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    subprocess.run(["bash", "-ec", steps], env=os.environ | settings, cwd=tmp_path, check=True)
    with Ledger(f"{server}restored") as restored:
        assert (restored.checkpoint(), restored.key) == (ledger.checkpoint(), ledger.key)
        assert Member(restored._store, OWNER).tokens() == Member(ledger._store, OWNER).tokens()
