"""Claims among the rest of a ledger: importing, retracting, erasing, exporting and rebuilding."""

import json

import pytest
from pytest import approx

import brierbook
from brierbook import BrierbookError
from brierbook.arena.catalogue import KINDS
from tests.claims_ledgers import OLD_SHEET, PAT, QUINN, add, fill_claims, register
from tests.ledgers import everything_in, read_lines
from tests.sites import on_both

SAID = {"person": PAT, "date": "2031-01-10", "quote": "It will open this year."}
CODED = SAID | {"event": "bridge", "phrase": "will", "deadline": "2031-12-31"}


def assert_holds(found, expected):
    if isinstance(expected, dict):
        for name, part in expected.items():
            assert_holds(found[name], part)
    else:
        assert found == approx(expected, abs=1e-9)


@on_both
def test_the_published_data_gives_the_published_figures(data, ledger):
    claims, folder = ledger.claims, data / "claims"
    claims.adopt("psychiatry")
    taken = claims.import_(folder / "items.csv", outcomes=folder / "outcomes.csv")
    assert (taken.items, taken.events, taken.waiting) == (207, 137, 0)
    people = {card["name"]: card for card in claims.score(as_of="2026-09-14").to_dict()["people"]}
    assert_holds(people, json.loads((folder / "expected.json").read_text())["people"])
    again = claims.import_(folder / "items.csv", outcomes=folder / "outcomes.csv")
    assert (again.position, again.known) == (None, 207)


def test_a_sheet_with_outcomes_comes_in_only_as_finished(data, ledger):
    claims, sheet = ledger.claims, data / "samples" / "sheets" / "pundit_claims.csv"
    with pytest.raises(
        BrierbookError, match=r"line 2: “Happened” is an outcome column.*--finished"
    ):
        claims.import_(sheet)
    assert len(ledger) == 0
    assert "line 6" in claims.import_(sheet, finished=True).notes[-1].text
    expected = json.loads((data / "samples" / "expected.json").read_text())
    details = claims.score(details=True).details
    for name, own in expected["sheets/pundit_claims.csv"]["forecasters"].items():
        assert details.filter(person=name)["brier"].to_list() == approx(own["question_scores"])
    assert {item.tags for each in claims.statements() for item in each.items} == {
        ("retrospective",)
    }


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"event": "tunnel"}, "event “tunnel” is not in the registry"),
        ({"condition": "tunnel"}, "event “tunnel” is not in the registry"),
        ({"condition": "Bridge"}, "its own condition"),
        ({"phrase": "surely"}, "“surely”"),
        ({"deadline": "2030-12-31"}, "before the statement"),
        ({"date": "2031-06-01"}, "in the future"),
        ({"person": "@2"}, "cannot begin with @"),
    ],
)
def test_a_bad_row_is_refused_with_its_line_and_nothing_is_added(desk, ledger, change, fault):
    before = len(ledger)
    with pytest.raises(BrierbookError, match=f"line 2: .*{fault}"):
        desk.import_([CODED, CODED | change])
    assert len(ledger) == before


def test_a_table_without_events_goes_to_the_coders_and_one_with_them_skips_them(room):
    assert room.first.import_([SAID], dry_run=True).position is None
    assert room.first.import_([SAID]).waiting == 1
    assert [each.coded_by for each in room.second.queue()] == ["two_coders"]
    with pytest.raises(BrierbookError, match="role of admin"):
        room.first.import_([CODED | {"person": QUINN}])
    room.editor.import_(
        [CODED | {"person": QUINN, "tags": "prospective", "deadline": "2031-02-01"}]
    )
    imported = room.editor.statements()[-1]
    assert (imported.coded_by, imported.items[0].tags) == ("import", ("retrospective",))


def test_an_import_cannot_overrule_a_resolver(desk):
    desk.resolve("bridge", "no", evidence="No notice")
    outcomes = [{"event": "bridge", "state": "occurred", "happened_on": "2031-02-01"}]
    with pytest.raises(BrierbookError, match=r"line 1: .*only a recheck"):
        desk.import_([CODED], outcomes=outcomes)


@on_both
def test_a_retracted_import_stops_counting_and_can_come_again(ledger):
    claims = ledger.claims
    ledger.retract(claims.import_(OLD_SHEET, finished=True).position, reason="The wrong file")
    assert (claims.statements(), claims.people(), claims.events()) == ([], [], [])
    assert [each.reason for each in claims.corrections()] == ["The wrong file"]
    claims.import_([OLD_SHEET[0] | {"happened": "yes"}], finished=True)
    assert claims.score()[QUINN].states["true"] == 1
    assert ledger.verify()


def test_a_retraction_drops_no_coders_work_and_no_outcome_on_one_word(room, ledger):
    uncoded = room.editor.import_([SAID]).position
    room.first.admit(room.first.queue()[0].position, "bridge")
    with pytest.raises(BrierbookError, match="being coded"):
        ledger.retract(uncoded)
    assert ledger.retract(room.editor.import_(OLD_SHEET, finished=True).position).kind == "proposal"


@on_both
def test_a_whole_history_is_exported_restored_and_rebuilt(ledger, new_ledger, clock, tmp_path):
    fill_claims(ledger, clock)
    scores = ledger.claims.score(details=True).to_dict()
    for public in (True, False):
        ledger.export(out := tmp_path / str(public), public=public)
        assert brierbook.verify(out).hidden == public
        assert brierbook.verify(out)
    ours = {kind.name for kind in KINDS if ".claims." in kind.project.__module__}
    assert (len(ours), ours - {entry["kind"] for entry in read_lines(out)}) == (12, set())
    (restored := new_ledger()).import_(out)
    restored.rebuild()
    assert restored.verify()
    assert restored.claims.score(details=True).to_dict() == scores
    assert ledger.board().forecasters == ()


def test_erasing_takes_the_words_and_leaves_the_score(desk, ledger, clock, tmp_path):
    speaker = desk.person(
        "Planted name", affiliations=["Planted tie"], searches=["Planted term"]
    ).position
    desk.person("Planted name", affiliations=["Planted seat"])
    event = register(desk, "planted", readings="Planted reading").position
    desk.register("planted", "Planted again.", reason="Unclear")
    at = add(desk, "Planted words will come true this year.", "Planted name")
    desk.admit(at, "planted")
    clock.wait(days=400)
    desk.resolve("planted", "no", evidence="No notice")
    for target in (speaker, event, at):
        ledger.erase(f"@{target}")
    ledger.export(out := tmp_path / "out")
    assert b"planted" not in everything_in(out).lower()
    assert brierbook.verify(out)
    [claim] = desk.score(details=True).details.select("person", "event", "brier").rows()
    assert claim == (f"@{speaker}", f"@{event}", approx(0.81))


def test_a_public_figure_may_share_a_name_with_a_forecaster(desk, ledger):
    ledger.predict("Will it rain tomorrow? 20%", slug="rain")
    desk.person("B")
    ledger.forecast("rain", 0.4, forecaster="B")
    assert [event.kind for event in ledger.log(last=3)] == ["speaker", "forecaster", "forecast"]
