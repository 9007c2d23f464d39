import pytest
from pytest import approx

import brierbook
from brierbook import BrierbookError, Ledger
from tests.ledgers import everything_in


def test_an_erased_name_is_gone_and_every_proof_holds(ledger, tmp_path):
    ledger.ask("Will it?", closes="Friday", slug="q")
    receipt = ledger.receipt(ledger.forecast("q", 0.8, forecaster="Zyxwv"))
    ledger.resolve("q", "yes")
    [event] = ledger.erase(forecaster="zyxwv", reason="They asked")
    assert ledger.board()[f"[erased @{event.target}]"].brier.value == approx(0.04)
    assert "Zyxwv" not in repr(ledger.board(position=event.position - 1))

    ledger.export(tmp_path / "out")
    assert b"Zyxwv" not in everything_in(tmp_path / "out")
    for found in (ledger.verify(since=receipt), brierbook.verify(tmp_path / "out", since=receipt)):
        assert (found.ok, found.erased) == (True, 1)
    assert ledger.receipt(event.target)["entries"][0]["entry"]["texts"] == {"name": None}


def test_nothing_of_it_is_left_in_the_file(tmp_path):
    with Ledger.create(tmp_path / "l.db", name="Zyxwv") as ledger:
        ledger.predict("Will Qponm resign tomorrow? 20%", reasoning="Lkjih " * 2000)
        ledger.revise("qponm-resign-tomorrow", title="Will Qponm go?", reason="Shorter")
        ledger.import_([{"question": f"q{n}", "probability": 0.5} for n in range(300)])
        secrets = (b"Zyxwv", b"Qponm", b"qponm", b"Lkjih")
        assert all(secret in everything_in(tmp_path) for secret in secrets)
        ledger.erase(forecaster="me")
        ledger.erase("qponm-resign-tomorrow", fields="title")
        ledger.erase("@5")
        assert [secret for secret in secrets if secret in everything_in(tmp_path)] == []
        assert (ledger.show("@4").title, ledger.show("@4").slug) == ("[erased]", "@4")
        assert ledger.verify().erased == 5


def test_erased_criteria_flag_the_scores_that_rest_on_them(ledger, new_ledger, tmp_path):
    for slug, who in (("one", "A"), ("two", "B")):
        ledger.ask("Will it?", closes="Friday", slug=slug, criteria="If so", domain="work")
        ledger.forecast(slug, 0.8, forecaster=who)
        ledger.resolve(slug, "yes")
    ledger.erase("one", fields="criteria")
    ledger.erase("two", fields="domain")
    ledger.export(tmp_path / "out")
    (restored := new_ledger()).import_(tmp_path / "out")
    for scores in (ledger.board(), restored.board()):
        assert (scores["A"].erased, scores["B"].erased, scores["A"].n) == (1, 0, 1)
        assert any(note.code == "erased" and "“one”" in note.text for note in scores.notes)


def test_figures_cannot_be_erased(ledger):
    forecast = ledger.predict("Will it rain tomorrow? 20%", reasoning="Clouds").mine
    for field in ("value", "probability", "made_at"):
        with pytest.raises(BrierbookError, match="Figures and times can never be erased"):
            ledger.erase(forecast.position, fields=field)
    ledger.erase(forecast.position)
    shown = ledger.show(forecast.question).history
    assert (shown[1].probability, shown[1].erased, shown[2].kind) == (
        0.2,
        ("reasoning",),
        "erasure",
    )
