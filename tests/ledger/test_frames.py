"""Rows as frames, and the stretches of them that a server keeps."""

from random import Random

import pytest
from sqlalchemy import event, select

from brierbook.arena.cuts import Cut
from brierbook.arena.tables import forecasts
from brierbook.ledger import frames

COLUMNS = {"question": int, "made_at": int, "probability": float}


@pytest.fixture(autouse=True)
def short_stretches(monkeypatch):
    monkeypatch.setattr(frames, "STRETCH", 16)


def sheet(seed, size=40):
    random = Random(seed)
    return [
        {"forecaster": f"F{n % 5}", "question": f"{seed}-{n // 5}", "probability": random.random()}
        for n in range(size)
    ]


def read(ledger, kept, position=None):
    """Check the frame against the rows read one by one, and count its queries of the table."""
    with ledger._store.reading() as view:
        cut, view.stretches, asked = Cut.of(view, position), kept, []
        plain = select(forecasts.c["position", *COLUMNS]).where(cut.keeps(forecasts))
        rows = [(*row[:3], row[3] and float(row[3])) for row in view.connection.execute(plain)]
        event.listen(view.connection, "before_cursor_execute", lambda *a: asked.append(a[2]))
        wanted = cut.unretracted(forecasts)
        frame = frames.read_whole(view, forecasts, COLUMNS, wanted, upto=cut.position)
    assert frame.rows() == sorted(rows)
    return sum("FROM forecasts" in statement for statement in asked)


def test_only_the_rows_since_the_last_whole_stretch_are_read_again(ledger):
    kept = {}
    assert read(ledger, kept) == 1
    ledger.import_(sheet(1))
    whole = len(ledger) // 16
    assert (read(ledger, kept), read(ledger, kept), read(ledger, None)) == (whole + 1, 1, whole + 1)
    ledger.ask("Which?", closes="2032-01-01", slug="which", options=["tea", "juice"])
    for _ in range(16):
        ledger.forecast("which", {"tea": 0.25, "juice": 0.75})
    assert read(ledger, kept) == len(ledger) // 16 - whole + 1
    assert {read(ledger, kept, position) for position in (0, 15, 16, 17, 32, 47)} == {1}


def test_what_was_kept_does_not_outlive_a_retraction_or_another_history(new_ledger):
    one, other, kept = new_ledger(), new_ledger(), {}
    mistake, _, _ = one.import_(sheet(1)), one.import_(sheet(2)), other.import_(sheet(3))
    for ledger in (one, other, one):
        assert read(ledger, kept) > 1
    one.retract(mistake.position, reason="The wrong file")
    assert read(one, kept) == len(one) // 16 + 1
