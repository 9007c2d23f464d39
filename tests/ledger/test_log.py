"""The log itself, on both databases."""

import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from sqlalchemy import Column, MetaData, Table, Text, select

from brierbook import BrierbookError, Ledger
from brierbook.arena.catalogue import KINDS
from brierbook.arena.founding import recording
from brierbook.ledger import writer as writer_module
from brierbook.ledger.locations import database_at
from brierbook.ledger.store import Store
from brierbook.ledger.writer import Kind
from brierbook.proofs import merkle
from brierbook.proofs.entries import Draft
from tests.append_only import assert_append_only
from tests.ledgers import connected, drop_trigger, failures, fill

WRITER = [sys.executable, str(Path(__file__).parents[1] / "writer.py")]


def test_the_database_refuses_to_change_an_entry(place, new_ledger):
    ledger = new_ledger(location := place())
    ledger.predict("Will we ship by Friday? 70%")
    assert_append_only(location)
    assert ledger.verify()


@pytest.mark.parametrize(
    ("trigger", "statement", "wrong"),
    [
        ("entries_update", "UPDATE entries SET value = replace(value, '\"0.7', '\"0.9')", 5),
        ("texts_update", "UPDATE texts SET text = 'Other?' WHERE field = 'title'", 4),
        ("texts_delete", "DELETE FROM texts WHERE field = 'title'", 4),
        ("entries_delete", "DELETE FROM entries WHERE position = 4", 4),
        ("entries_delete", "DELETE FROM entries WHERE position = 5", 5),
        (None, "INSERT INTO entries VALUES (9, '{}', '{}')", 6),
    ],
)
def test_verify_names_an_entry_edited_past_the_triggers(
    place, new_ledger, trigger, statement, wrong
):
    ledger = new_ledger(location := place())
    ledger.predict("Will we ship by Friday? 70%")
    with connected(location) as connection:
        if trigger:
            drop_trigger(connection, trigger)
        connection.execute(statement)
    found = ledger.verify()
    assert (found.ok, found.first_wrong) == (False, wrong)


def test_an_edit_is_not_signed_by_the_next_entry(place, new_ledger):
    ledger = new_ledger(location := place())
    ledger.predict("Will we ship by Friday? 70%", slug="ship")
    with connected(location) as connection:
        drop_trigger(connection, "entries_update")
        connection.execute("UPDATE entries SET leaf = replace(leaf, ':1}', ':0}')")
    ledger.forecast("ship", 0.5)
    assert "root that was signed" in failures(ledger.verify())["entries"]
    with pytest.raises(BrierbookError, match="not the ones that were signed"):
        ledger.rebuild()


def test_tables_are_checked_against_the_log_and_rebuilt_from_it(place, new_ledger, clock):
    ledger = fill(new_ledger(location := place()), clock)
    before = ledger.board(details=True).to_dict(), ledger.questions()
    with connected(location) as connection:
        connection.execute("UPDATE forecasts SET probability = '1' WHERE probability = '0.7'")
        connection.execute("DELETE FROM nodes")
    assert "forecasts and nodes" in failures(ledger.verify())["tables"]
    ledger.rebuild()
    assert ledger.verify()
    assert (ledger.board(details=True).to_dict(), ledger.questions()) == before


def test_stored_nodes_give_every_proof(ledger):
    ledger.import_([{"question": "q", "probability": n / 300} for n in range(300)])
    with ledger._store.reading() as view:
        hashes = [merkle.leaf_hash(entry.leaf) for entry in view.log()]
        root = merkle.root_of(hashes)
        assert root == view.checkpoint.root
        for n in (1, 15, 16, 17, 255, 256, 257, 304, view.size):
            assert view.root(n) == merkle.root_of(hashes[:n])
            assert merkle.includes(
                root, view.size, n - 1, hashes[n - 1], view.inclusion(n, view.size)
            )
            assert merkle.extends(root, view.size, view.root(n), n, view.consistency(n, view.size))


def test_a_new_kind_of_entry_needs_no_change_to_the_log(place, new_ledger, clock):
    ledger = new_ledger(location := place())
    cheers = Table("cheers", MetaData(), Column("word", Text))

    def project(writer, entries):
        writer.insert(cheers, [(entry.texts["word"],) for entry in entries])

    store = Store(
        database_at(location), [*KINDS, Kind("cheer", project, {"agent_version"}, version=2)], clock
    )
    with recording(store) as writer:
        cheers.create(writer.connection)
        writer.add(Draft("cheer", {"loudness": 3}, {"agent_version": 2}, {"word": "hooray"}))
        assert writer.connection.scalars(select(cheers)).all() == ["hooray"]
    store.close()
    with pytest.raises(BrierbookError, match="“cheer” of version 2") as caught:
        ledger.verify()
    assert caught.value.code == "newer_format"


def test_a_failed_write_leaves_nothing(ledger):
    ledger.ask("Will it?", closes="Friday", slug="it")
    before = ledger.checkpoint()
    with pytest.raises(BrierbookError, match="not valid Unicode"):
        ledger.forecast("it", 0.5, forecaster="New", reasoning="\udc80")
    assert ledger.checkpoint() == before
    assert ledger.verify()


def test_a_clock_that_was_set_back_cannot_backdate(ledger, clock):
    first = ledger.predict("Will we ship by Friday? 70%", slug="ship").mine
    clock.wait(minutes=-1)
    assert ledger.forecast("ship", 0.6).recorded_at == first.recorded_at
    clock.wait(hours=-1)
    with pytest.raises(BrierbookError, match="backdated") as caught:
        ledger.forecast("ship", 0.5)
    assert caught.value.code == "clock_behind"


def start_writer(location, name, number):
    return subprocess.Popen(
        [*WRITER, location, name, str(number)], stdout=subprocess.PIPE, text=True
    )


def recorded(location):
    with Ledger(location) as ledger:
        assert ledger.verify()
        events = ledger.log(last=len(ledger))
    assert [event.position for event in events] == list(range(1, len(events) + 1))
    return {f"{e.position} {e.texts['reasoning']}\n" for e in events if e.kind == "forecast"}


def test_four_processes_leave_one_gapless_log(place):
    location = place()  # They race to make the ledger and the question, too.
    writers = [start_writer(location, name, 25) for name in "ABCD"]
    acknowledged = [line for each in writers for line in each.communicate()[0].splitlines(True)]
    assert [each.returncode for each in writers] == [0] * 4
    assert len(acknowledged) == 100
    assert recorded(location) == set(acknowledged)


def test_a_killed_writer_loses_no_acknowledged_entry(place):
    location, moments, acknowledged = place(), random.Random(0), []
    for turn in range(3):
        with start_writer(location, f"turn{turn}", 10**6) as writer:
            acknowledged.append(writer.stdout.readline())
            time.sleep(moments.uniform(0, 0.1))
            os.kill(writer.pid, signal.SIGKILL)
            acknowledged += [line for line in writer.stdout if line.endswith("\n")]
    assert set(acknowledged) <= recorded(location)


@pytest.mark.parametrize("dry_run", [False, True])
def test_a_large_import_leaves_the_indexes_and_guards_as_they_were(sqlite, monkeypatch, dry_run):
    monkeypatch.setattr(writer_module, "_MANY", 1)
    with Ledger(location := sqlite()) as ledger, connected(location) as connection:
        ledger.predict("Will we ship by Friday? 70%")
        schema = "SELECT sql FROM sqlite_master ORDER BY name"
        before, changes = (
            connection.execute(q).fetchall() for q in (schema, "PRAGMA schema_version")
        )
        ledger.import_(
            [{"question": "q", "probability": n / 50} for n in range(50)], dry_run=dry_run
        )
        assert connection.execute(schema).fetchall() == before
        assert (connection.execute("PRAGMA schema_version").fetchall() == changes) == dry_run
        assert ledger.verify()
    assert_append_only(location)
