"""Writes that share a commit."""

import pytest
from sqlalchemy import text

from brierbook import BrierbookError, Ledger
from brierbook.api.member import Member
from brierbook.arena.forecasters import OWNER
from brierbook.ledger import groups
from brierbook.ledger.groups import Groups
from brierbook.ledger.writer import Writer


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    monkeypatch.setattr(groups, "_SECONDS", 600)


def forecast(said, slug="rain"):
    return lambda share: Member(share, OWNER).forecast(slug, said).position


def test_one_write_that_fails_leaves_the_others(ledger):
    ledger.ask("Rain?", slug="rain", closes="2031-04-01")
    first = len(ledger) + 1

    def fails_late(error):
        def write(share):
            Member(share, OWNER).ask("Gone?", slug="gone", closes="2031-04-01")
            for _ in range(20):  # Enough to finish a stored node of the tree.
                forecast(0.5, "gone")(share)
            error(share)

        return write

    results = Groups(ledger._store).commit(
        [
            forecast(0.1),
            fails_late(lambda _: 1 / 0),
            forecast(0.5, "gone"),
            fails_late(lambda share: share.writer.connection.execute(text("SELECT * FROM absent"))),
            forecast(0.2),
        ]
    )
    assert [getattr(result, "code", type(result)) for result in results[1:4]] == [
        ZeroDivisionError,
        "not_found",
        "storage_failed",
    ]
    assert (results[0], results[4], len(ledger)) == (first, first + 1, first + 1)
    assert ledger.verify()


def test_nothing_is_acknowledged_if_the_commit_fails(ledger, monkeypatch):
    ledger.ask("Rain?", slug="rain", closes="2031-04-01")
    before, group = len(ledger), Groups(ledger._store)
    with monkeypatch.context() as patch:
        patch.setattr(Writer, "finish", lambda self: self.connection.execute(text("nonsense")))
        results = group.commit([forecast(0.1), forecast(0.2)])
    assert [isinstance(result, BrierbookError) for result in results] == [True, True]
    assert group.commit([forecast(0.3)]) == [before + 1]


def test_what_a_group_remembers_does_not_outlive_a_change(place, clock):
    with Ledger(location := place(), clock=clock) as ledger, Ledger(location, clock=clock) as other:
        for slug in ("rain", "snow"):
            ledger.ask("?", slug=slug, closes="2031-04-01")
        group = Groups(ledger._store)
        group.commit([forecast(0.1), forecast(0.1, "snow")])
        other.resolve("rain", "yes")
        by_another, _, _, by_itself = group.commit(
            [
                forecast(0.9),
                forecast(0.2, "snow"),
                lambda share: Member(share, OWNER).resolve("snow", "no"),
                forecast(0.9, "snow"),
            ]
        )
        assert (by_another.code, by_itself.code) == ("question_closed", "question_closed")


def test_a_slow_group_leaves_the_rest_for_the_next(ledger, monkeypatch):
    monkeypatch.setattr(groups, "_SECONDS", -1)
    assert Groups(ledger._store).commit([lambda _: "first", lambda _: "second"]) == ["first"]
