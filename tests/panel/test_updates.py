"""Updates, storylines and cascades in a ledger."""

import pytest
from pytest import approx

import brierbook
from brierbook import BrierbookError
from brierbook.proofs.entries import Draft
from tests.archive.test_broken_rules import forged
from tests.language_models import failure
from tests.ledgers import everything_in
from tests.panel.test_runs import ask
from tests.panels import asked, playing, told


def test_the_cap_is_on_a_days_updates_together(ledger, clock):
    ask(ledger, "it")
    ledger.forecast("it", 0.5)

    def update(ratio):
        return ledger.update("it", ratio, trigger="News").probability

    assert [update(1.5), update(3), update(3), update(1.1)] == [0.6, 0.65, 0.65, 0.65]
    clock.wait(days=1)
    assert update(10) == 0.8
    ledger.forecast("it", 0.2)
    assert update(0.1) == 0.05
    found = ledger.updates("it").updates
    assert [each.kind[0] for each in found] == list("feeeeefe")
    assert (found[2].prior, found[2].likelihood_ratio, found[2].confidence) == (0.6, 3, "high")
    assert (ledger.show("it").forecasts, bool(ledger.verify())) == (6, True)


@pytest.mark.parametrize(
    ("slug", "ratio", "trigger", "cause"),
    [
        ("it", 11, "News", "from 0.1 to 10"),
        ("it", float("nan"), "News", "from 0.1 to 10"),
        ("it", 2, " ", "what the news was"),
        ("other", 2, "News", "no standing forecast"),
        ("choice", 2, "News", "yes or no"),
    ],
)
def test_a_bad_update_records_nothing(ledger, slug, ratio, trigger, cause):
    for name, terms in {"it": {}, "other": {}, "choice": {"options": ["a", "b"]}}.items():
        ask(ledger, name, **terms)
    before = ledger.forecast("it", 0.5).position
    with pytest.raises(BrierbookError, match=cause):
        ledger.update(slug, ratio, trigger=trigger)
    assert len(ledger) == before


def test_each_piece_of_news_moves_the_panel_once(ledger, world, clock):
    ask(ledger, "it")
    world.publish("news.example", "The cranes have come", listed="2031-03-02")
    with playing() as server:
        ledger.panel.run()
        assert ledger.panel.update().calls == 0
        clock.wait(days=1)
        world.publish("news.example", "Found late", listed="2031-03-01")
        world.publish("news.example", "The steel is here", listed="2031-03-04")
        assert ledger.panel.update(max_calls=4).stopped
        [ruling] = ledger.panel.update().rulings
        world.publish("other.example", "The steel is here", listed="2031-03-04")
        assert (ledger.panel.update().calls, len(asked(server, "likelihood"))) == (0, 11)
    last = ledger.panel.show("it").updates[-1]
    assert (ruling.prior, last.probability, last.likelihood_ratio) == (0.51, 0.66, 3)
    assert last.trigger == "The steel is here"
    assert ledger.updates("it", forecaster="Economy bull").updates[-1].probability == approx(
        12 / 13
    )


@pytest.mark.parametrize(
    ("weights", "guidance"),
    [([9, 1], "Commit"), ([1, 1], "Hedge"), ([1, 1, 1], "Nobody knows")],
)
def test_the_arbiter_is_told_the_purity(ledger, weights, guidance):
    ask(ledger, "it")
    ledger.storylines.add("Works", list("abc"[: len(weights)]), weights=weights, questions="it")
    with playing() as server:
        ledger.panel.run()
    assert [guidance in told(request) for request in server.asked] == [False] * 12 + [True]


def test_a_storyline_weighs_its_news_once_however_many_questions_it_has(ledger, world):
    slugs = [ask(ledger, slug).slug for slug in "ab"]
    at = ledger.storylines.add("Works", ["On time", "Late"], questions=slugs).position
    world.publish("news.example", "The cranes have come", listed="2031-03-03")
    with playing() as server:
        assert (ledger.panel.run().storylines, ledger.panel.update().storylines) == (1, 0)
    assert ledger.storylines.show(at).weights == approx([20 / 21, 1 / 21], abs=1e-6)
    assert ["Commit" in told(request) for request in asked(server, "ruling")] == [True, True]
    assert ledger.storylines.weigh(at, [0.1, 2], evidence="A strike").purity == approx(0.5)
    ledger.storylines.tie("a", None)
    assert len(ledger.storylines.show(at).questions) == 1


def test_outcomes_cascade_once_and_their_shadow_is_scored_but_never_stands(ledger, clock):
    for slug in "abcd":
        ask(ledger, slug)
    for cause, effect, shift in ["ac1", "bc1", "cd2", "da9"]:
        ledger.storylines.link(cause, effect, shift=int(shift) / 10, strength=0.5)
    with playing():
        ledger.panel.run()
        for slug in "ab":
            ledger.resolve(slug, "yes")
        moved = {r.question: r.probability for r in ledger.panel.update().rulings}
        assert ledger.panel.update().rulings == []
    # Each outcome is a change of 0.49. It reaches c in one hop, and d gets half of that.
    assert moved == approx({"c": 0.51 + 2 * 0.49 * 0.05, "d": 0.51 + 0.49 * 0.05})
    shadow = ledger.panel.show("c").updates[-1].shadow
    assert (shadow.experimental, shadow.classical) == (True, moved["c"])
    assert shadow.quantum == approx(0.559 + 0.049 * 0.809, abs=1e-4)  # cos 0.2π
    assert ledger.panel.show("d").updates[-1].shadow is None
    clock.wait(days=9)
    ledger.resolve("c", "no")
    scored, _ = ledger.panel.status().shadows
    assert (scored.classical, scored.quantum) == approx((0.559**2, shadow.quantum**2))


def test_a_blind_questions_panel_gives_nothing_away(ledger, world, tmp_path, clock):
    ask(ledger, "blind", blind=True)
    ask(ledger, "open")
    ledger.storylines.link("blind", "open", shift=0.5)
    with playing():
        ledger.panel.run(questions=["blind"])
        ledger.export(tmp_path / "public", public=True)
        ledger.panel.run()
        world.publish("news.example", "The steel is here", listed="2031-03-03")
        assert len(ledger.panel.update(questions=["blind"]).rulings) == 1
        world.results.clear()
        assert ledger.panel.update().rulings == []
    kept = everything_in(tmp_path / "public")
    assert [word in kept for word in (b"So thinks", b"One source only", b'"0.51')] == [False] * 3
    ledger.export(tmp_path / "later", public=True)
    assert brierbook.verify(tmp_path / "later")


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda own: own.add("T", ["One"]), "from 2 to 4"),
        (lambda own: own.add("T", ["One", "one"]), "different"),
        (lambda own: own.add("T", list("abcde")), "from 2 to 4"),
        (lambda own: own.add("T", ["a", "b"], weights=[0, 0]), "not all"),
        (lambda own: own.add("T", ["a", "b"], questions="mine"), "private"),
        (lambda own: own.weigh(own.all()[0].position, [1], evidence="E"), "2 ratios"),
        (lambda own: own.weigh(1, [1, 1], evidence="E"), "no storyline"),
        (lambda own: own.link("it", "it", shift=0.1), "different"),
        (lambda own: own.link("it", "mine", shift=0.1), "private"),
        (lambda own: own.link("it", "mine", shift=2), "from -1 to 1"),
    ],
)
def test_a_bad_storyline_or_link_records_nothing(ledger, act, cause):
    ask(ledger, "it")
    ask(ledger, "mine", private=True)
    before = ledger.storylines.add("Works", ["On time", "Late"]).position
    with pytest.raises(BrierbookError, match=cause):
        act(ledger.storylines)
    assert len(ledger) == before


@pytest.mark.parametrize("rule", ["not its forecast", "do not follow", "no house agent"])
def test_a_log_that_breaks_the_panels_rules_does_not_verify(ledger, clock, rule):
    ids = {"question": ask(ledger, "it").position, "forecaster": 2}
    ids["forecast"] = ledger.forecast("it", 0.5).position
    story = {"storyline": ledger.storylines.add("Works", ["On time", "Late"]).position}
    moved = {"ratios": ["1", "1"], "weights": ["0.9", "0.1"]}
    draft = {
        "not its forecast": Draft("update", {"prior": "0.5", "posterior": "0.9"}, ids),
        "do not follow": Draft("development", moved, story),
        "no house agent": Draft("briefing", {"purpose": "draft", "evidence": []}),
    }[rule]
    position, wrong, why = forged(ledger, clock, draft)
    assert (wrong, rule in why) == (position, True), why


def linked(ledger, shift):
    cause = ledger.ask("Will the harbour be ready?", slug="a", closes="in 5 days")
    ledger.ask("Will the ferry run?", slug="b", closes="in 5 days")
    ledger.storylines.link("a", "b", shift=shift)
    ledger.panel.run()
    return cause


def test_a_corrected_outcome_takes_its_effect_back_and_an_erased_title_goes(ledger, clock):
    with playing():
        cause = linked(ledger, 0.1)
        ledger.resolve("a", "yes")
        [up] = ledger.panel.update().rulings
        clock.wait(days=1)
        ledger.correct("a", "no", reason="A slip")
        [down] = ledger.panel.update().rulings
    assert (down.probability, "harbour" in down.note) == (approx(up.prior * 0.9), True)
    ledger.erase(cause.position)
    assert "harbour" not in str(ledger.panel.show("b").updates)


def test_a_blind_update_does_not_show_that_it_moved_nothing(new_ledger):
    ledger = new_ledger(shared=True)
    ledger.ask("Blind?", slug="it", closes="in 5 days", blind=True)
    ledger.forecast("it", 0.95)
    before = len(ledger)
    ledger.update("it", 5, trigger="Good news")
    assert (len(ledger) - before, len(ledger.updates("it").updates)) == (2, 2)
    with playing():
        [ruling] = ledger.panel.run().rulings
    assert (ruling.probability, ruling.hidden) == (None, True)


def test_what_was_passed_over_is_no_news_later(ledger, world):
    for number in range(20):
        world.publish("news.example", f"Report {number}", listed="2031-03-03")
    ledger.ask("Will it?", closes="in 5 days")
    with playing():
        assert (ledger.panel.run().calls, ledger.panel.update().calls) == (13, 0)


def test_news_that_nobody_can_weigh_is_let_go(ledger, world):
    ledger.ask("Will it?", closes="in 5 days")
    with playing():
        ledger.panel.run()
    world.publish("news.example", "Unspeakable", listed="2031-03-03")
    with playing(lambda _: failure(400, code="content_filter")):
        assert [ledger.panel.update().calls for _ in range(2)] == [11, 0]
