"""What is not a ledger, or cannot be written to, gets a clear error and is left as it was."""

import resource
import stat
from pathlib import Path

import pytest

from brierbook import BrierbookError, Ledger
from tests.ledgers import connected, statuses


def refusal(action):
    with pytest.raises(BrierbookError) as caught:
        action()
    return caught.value


@pytest.mark.parametrize("content", [b"question,probability\n" * 50, b"x", bytes(5000)])
def test_a_file_of_something_else(file, content):
    path = file(content)
    assert refusal(lambda: Ledger(path)).code == "not_a_ledger"
    assert refusal(lambda: Ledger.create(path)).code == "not_a_ledger"
    assert path.read_bytes() == content


def test_a_database_of_something_else(place):
    with connected(location := place()) as connection:
        connection.execute("CREATE TABLE recipes (name TEXT)")
    assert refusal(lambda: Ledger(location)).code == "not_a_ledger"


def test_a_folder(tmp_path):
    assert "is a folder" in str(refusal(lambda: Ledger(tmp_path)))


def test_a_truncated_file(sqlite):
    with Ledger(path := Path(sqlite())) as ledger:
        ledger.predict("Will it rain tomorrow? 20%")
    path.write_bytes(path.read_bytes()[:20_000])
    assert "damaged" in str(refusal(lambda: Ledger(path)))


def test_a_newer_format(place):
    Ledger(location := place()).close()
    with connected(location) as connection:
        connection.execute("UPDATE brierbook_format SET version_num = '99'")
    error = refusal(lambda: Ledger(location))
    assert (error.code, "format 99" in str(error)) == ("newer_format", True)


def test_a_missing_ledger_is_not_made_unasked(sqlite):
    assert refusal(lambda: Ledger(sqlite(), create=False)).code == "not_found"
    assert list(Path(sqlite()).parent.iterdir()) == []


def test_a_ledger_is_not_made_twice(place):
    Ledger.create(location := place()).close()
    assert refusal(lambda: Ledger.create(location)).code == "conflict"


def test_a_locked_ledger_can_be_read_and_later_written(place):
    with Ledger(location := place(), patience=0.2) as ledger, Ledger(location) as other:
        with other._store.writing():
            assert refusal(lambda: ledger.predict("Rain tomorrow? 20%")).code == "locked"
            assert ledger.questions() == []
        assert ledger.predict("Rain tomorrow? 20%").forecasts == 1


def test_a_full_disk_loses_nothing(sqlite, file, process):
    rows = "".join(f"q{n},0.5,yes\n" for n in range(5000))
    table, path = file(f"question,probability,outcome\n{rows}"), sqlite()
    with Ledger(path) as ledger:
        ledger.predict("Will it rain tomorrow? 20%")
        before = ledger.checkpoint()

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    run = process("--ledger", path, "import", table, preexec_fn=little_room)
    assert (run.status, run.out) == (2, "")
    assert "no room" in run.err
    with Ledger(path) as ledger:
        assert ledger.checkpoint() == before
        assert ledger.verify()
        assert ledger.import_(table).forecasts == 5000


def test_sqlite_is_durable_and_readable_by_its_owner_only(sqlite):
    with Ledger(path := Path(sqlite())) as ledger:
        ledger.predict("Will it rain tomorrow? 20%")
        with ledger._store.reading() as view:
            asked = (f"PRAGMA {name}" for name in ("journal_mode", "synchronous"))
            assert [view.connection.exec_driver_sql(each).scalar() for each in asked] == ["wal", 2]
        modes = [stat.S_IMODE(each.stat().st_mode) for each in path.parent.glob(f"{path.name}*")]
        assert modes == [0o600] * 3
        path.chmod(0o644)
        assert statuses(ledger.verify(), "guards") == ["unchecked"]


def test_a_password_is_in_no_message(postgres):
    url = postgres().replace("@", ":hunter2@").replace("/postgres?", "/absent?")
    error = refusal(lambda: Ledger(url))
    assert error.code == "storage_failed"
    assert "absent" in str(error)
    assert "hunter2" not in str(error)


@pytest.mark.parametrize("location", ["mysql://host/db", "postgresql://host:port/db", ""])
def test_a_location_that_makes_no_sense(location):
    assert refusal(lambda: Ledger(location)).code == "bad_usage"
