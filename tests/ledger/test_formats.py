"""Making, upgrading and copying a ledger, and opening the ones that were released."""

import json
import shutil
import threading
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from pytest import approx

import brierbook
from brierbook import BrierbookError, Ledger
from brierbook.api.entrance import Entrance
from brierbook.arena.catalogue import KINDS
from brierbook.ledger import formats, schema
from tests.append_only import assert_append_only
from tests.ledgers import connected, fill, read_lines

RELEASED = sorted(Path(__file__).parent.glob("format-*"))
NEXT = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "{to}", "{present}"


def upgrade():
    op.create_table("later", sa.Column("word", sa.Text))
    {then}
"""


def test_the_migrations_make_the_tables_that_the_code_declares(ledger):
    with ledger._store.reading() as view:
        options = {"version_table": formats.VERSION_TABLE}
        context = MigrationContext.configure(view.connection, opts=options)
        assert compare_metadata(context, schema.metadata) == []


@pytest.fixture
def next_format(tmp_path, monkeypatch):
    """Pretend that a later version has added a migration."""

    def add(then="pass"):
        folder = shutil.copytree(formats.MIGRATIONS, tmp_path / "migrations")
        script = NEXT.format(to=formats.FORMAT + 1, present=formats.FORMAT, then=then)
        (folder / "versions" / "next.py").write_text(script)
        monkeypatch.setattr(formats, "MIGRATIONS", folder)
        monkeypatch.setattr(formats, "FORMAT", formats.FORMAT + 1)

    return add


def test_an_upgrade_saves_the_ledger_first(place, new_ledger, next_format, tmp_path, monkeypatch):
    old = new_ledger(location := place())
    old.predict("Will we ship by Friday? 70%")
    next_format()
    with Ledger(location) as upgraded, connected(location) as connection:
        assert upgraded.checkpoint() == old.checkpoint()
        assert connection.execute("SELECT count(*) FROM later").fetchone() == (0,)
    assert_append_only(location)
    [backup] = tmp_path.rglob(f"*.format-{formats.FORMAT - 1}.*.db")
    monkeypatch.undo()
    with Ledger(backup) as saved:
        assert (saved.verify().ok, saved.checkpoint()) == (True, old.checkpoint())


def test_a_failed_upgrade_changes_nothing(place, next_format, monkeypatch):
    Ledger(location := place()).close()
    next_format(then="op.execute('SELECT * FROM absent')")
    with pytest.raises(BrierbookError, match="absent"):
        Ledger(location)
    monkeypatch.undo()
    with Ledger(location) as ledger, connected(location) as connection:
        connection.execute("CREATE TABLE later (word TEXT)")
        assert ledger.verify()


@pytest.mark.parametrize("release", RELEASED, ids=lambda path: path.name)
def test_a_released_ledger_opens_whole(release, place, tmp_path, clock):
    clock.wait(days=30)
    export = release / "export"
    with Ledger(shutil.copyfile(release / "ledger.db", tmp_path / "old.db"), clock=clock) as old:
        old.copy_to(location := place())
    with Ledger(location, clock=clock) as ledger:
        assert ledger.verify(key=export / "key", since=export)
        ledger.export(tmp_path / "again")
        kept = read_lines(export)
        assert read_lines(tmp_path / "again")[: len(kept)] == kept
        # Worked by hand: "me" said 0.7 on a yes and 0.5, 0.3, 0.2 where the second option won.
        assert ledger.board()["me"].brier.value == approx((0.09 + 0.39) / 2)
        assert ledger.show("ship").history[1].texts == {"reasoning": "Nearly done"}
        assert ledger.show("ship").history[1].stamped_by == "CN=TestTSA"
        assert ledger.board(final="spring").rules.version == "1.0.0"
        assert Entrance(ledger._store).sign_in("Member 0", "several plain words", "")
        assert ledger.show("cup").history[-1].value["approver_forecast"]
        assert ledger.forecast("snow", 0.5).position == len(kept) + 2
        assert ledger.verify(key=export / "key", since=export)
    assert_append_only(location)


@pytest.mark.parametrize("release", RELEASED, ids=lambda path: path.name)
def test_a_released_export_and_receipt_still_verify(release, ledger):
    export = release / "export"
    assert brierbook.verify(export, key=export / "key")
    assert brierbook.verify(release / "receipt.json", key=export / "key")
    ledger.import_(export)
    assert ledger.checkpoint() == (export / "checkpoint").read_text()
    assert (
        ledger.verify().root == json.loads((export / "scores.json").read_text())["ledger"]["root"]
    )


def test_there_is_a_fixture_of_each_format():
    kinds = {entry["kind"] for entry in read_lines(RELEASED[-1] / "export")}
    assert kinds | {"release"} == {kind.name for kind in KINDS}
    assert [path.name for path in RELEASED] == [f"format-{n + 1}" for n in range(formats.FORMAT)]


def test_a_ledger_moves_to_postgres_and_back_with_its_key(sqlite, postgres, clock):
    with Ledger(sqlite(), clock=clock) as first:
        fill(first, clock).copy_to(there := postgres())
        key, since, scores = first.key, first.checkpoint(), first.board().forecasters
    with Ledger(there, clock=clock) as second:
        second.forecast("snow", 0.2)
        second.copy_to(back := sqlite())
    with Ledger(back, clock=clock) as third:
        third.forecast("snow", 0.3)
        assert third.verify(key=key, since=since)
        assert third.board().forecasters == scores


def test_a_copy_takes_the_place_of_nothing(ledger, new_ledger, place, file):
    new_ledger(taken := place())
    for target in (taken, file("a,b\n" * 100)):
        with pytest.raises(BrierbookError, match=r"a ledger already|not a ledger"):
            ledger.copy_to(target)


def test_a_backup_during_writes_is_whole(place, sqlite):
    with Ledger(place()) as ledger:
        ledger.predict("Will it rain tomorrow? 20%", slug="rain")
        done = threading.Event()

        def write():
            while not done.is_set():
                ledger.forecast("rain", 0.5)

        writer = threading.Thread(target=write)
        writer.start()
        try:
            backups = [ledger.copy_to(sqlite()) for _ in range(3)]
        finally:
            done.set()
            writer.join()
        assert backups[0].entries < len(ledger)
        for backup in backups:
            with Ledger(backup.location) as copy:
                assert copy.verify().entries == backup.entries
                assert copy.verify(key=ledger.key)
                assert ledger.verify(since=copy.checkpoint())
