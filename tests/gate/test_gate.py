import pytest

import brierbook
from brierbook import BrierbookError
from tests.ledgers import everything_in, failures, fill, read_lines, statuses, write_lines

HIDDEN, PRIVATE = (b"0.137", b"A hidden reason"), (b"0.862", b"move house")


def found_in(folder, secrets):
    return [secret in everything_in(folder) for secret in secrets]


def test_a_public_export_shows_only_the_envelope_of_what_is_hidden(ledger, clock, tmp_path):
    fill(ledger, clock)
    whole, public = tmp_path / "whole", tmp_path / "public"
    ledger.export(whole)
    saved = ledger.export(public, public=True)
    assert found_in(whole, HIDDEN + PRIVATE) == [True] * 4
    assert found_in(public, HIDDEN + PRIVATE) == [False] * 4
    assert (public / "checkpoint").read_text() == (whole / "checkpoint").read_text()
    found = brierbook.verify(public)
    assert (
        (found.ok, found.hidden, found.private)
        == (True, 1, 2)
        == (True, saved.hidden, saved.private)
    )


@pytest.mark.parametrize("reveal", ["close", "outcome"])
def test_a_blind_forecast_is_revealed_and_a_private_one_never(ledger, clock, tmp_path, reveal):
    fill(ledger, clock).resolve("house", "yes")
    if reveal == "close":
        clock.wait(days=400)
    else:
        ledger.resolve("snow", "no")
        ledger.reopen("snow")  # What has been seen cannot be hidden again.
        assert ledger.forecast("snow", 0.5).value["information"] == "open"
    ledger.export(tmp_path / "out", public=True)
    assert found_in(tmp_path / "out", HIDDEN + PRIVATE) == [True, True, False, False]
    assert brierbook.verify(tmp_path / "out").private == 3


def test_a_later_close_keeps_it_hidden_unless_it_was_revealed(ledger, clock):
    for slug in ("early", "late"):
        ledger.ask("Will it?", closes="Friday", slug=slug, blind=True)
        assert ledger.forecast(slug, 0.137).value["information"] == "blind"
    ledger.revise("early", closes="June", reason="More time")
    clock.wait(days=7)
    with pytest.raises(BrierbookError, match="have been shown"):
        ledger.revise("late", closes="June", reason="More time")
    seen = [ledger.show(slug, public=True).history[1] for slug in ("early", "late")]
    assert [(e.withheld, e.probability) for e in seen] == [("hidden", None), (None, 0.137)]


def test_a_value_withheld_past_its_reveal_fails(ledger, clock, tmp_path):
    ledger.ask("Will it?", closes="Friday", slug="q", blind=True)
    position = ledger.forecast("q", 0.137).position
    ledger.export(tmp_path / "before", public=True)
    clock.wait(days=7)
    ledger.export(tmp_path / "after", public=True)
    write_lines(tmp_path / "after", read_lines(tmp_path / "before"))
    found = brierbook.verify(tmp_path / "after")
    assert (found.first_wrong, list(failures(found))) == (position, ["withheld"])


def test_an_old_export_says_that_its_reveal_has_passed(ledger, clock, tmp_path):
    clock.wait(days=-3650)
    ledger.ask("Will it?", closes="Friday", slug="q", blind=True)
    ledger.forecast("q", 0.137)
    ledger.export(tmp_path / "out", public=True)
    assert statuses(brierbook.verify(tmp_path / "out"), "withheld") == ["passed", "unchecked"]


@pytest.mark.parametrize(("shared", "seen"), [(False, [0.62, 0.11]), (True, [0.62, None])])
def test_the_owner_of_a_shared_ledger_is_not_shown_blind_forecasts(new_ledger, shared, seen):
    ledger = new_ledger(shared=shared)
    ledger.ask("Will it?", closes="Friday", slug="q", blind=True)
    ledger.forecast("q", 0.62)
    ledger.forecast("q", 0.11, forecaster="B")
    for events in (ledger.show("q").history, ledger.log()):
        assert [event.probability for event in events if event.kind == "forecast"] == seen
    assert ledger.board().rows.read == 2 - shared


def test_a_private_question_is_not_shown_to_the_public(ledger):
    ledger.import_([{"question": "secret", "probability": 0.5}], private=True)
    with pytest.raises(BrierbookError, match="is private"):
        ledger.show("secret", public=True)


def test_a_complete_export_does_not_replace_a_public_one(ledger, tmp_path):
    ledger.predict("I move house by June, 86%", private=True)
    ledger.export(out := tmp_path / "out", public=True)
    with pytest.raises(BrierbookError, match="holds a public export"):
        ledger.export(out)
    assert b"house" not in everything_in(out)


def test_a_complete_release_publishes_no_hash_to_guess_from(ledger, tmp_path):
    ledger.forecast(ledger.ask("Snow?", closes="2032-01-01", blind=True), 0.137)
    digests = ledger.freeze("first", tmp_path / "first").files
    ledger.export(out := tmp_path / "out", public=True)
    assert digests["forecasts.csv"].encode() not in everything_in(out)


def test_correcting_a_private_question_leaves_a_public_final_board_alone(ledger, tmp_path):
    ledger.resolve(question := ledger.predict("I move house by June, 86%", private=True), "yes")
    ledger.finalise("spring")
    ledger.correct(question, "no")
    ledger.export(tmp_path / "out", public=True)
    assert brierbook.verify(tmp_path / "out")
