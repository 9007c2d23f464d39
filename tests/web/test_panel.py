"""The panel, weights and updates on the site, in the API and as scheduled jobs."""

from pytest import approx

from brierbook.web.scheduler import run_due
from tests.panels import playing, sit, sit_at_length
from tests.sites import TERMS


def test_the_panels_record_and_the_history_of_its_forecast(site, clock):
    question, storyline = sit_at_length(site.ledger, clock)
    api = site.token(site.admin)
    history = api.get(f"/forecasts/{question}/updates")
    first, news, linked = history["updates"]
    assert api.get(f"/forecasts/{first['position']}/updates") == history
    assert (news["likelihood_ratio"], news["trigger"], history["outcome"]) == (
        3,
        "The steel is here",
        "yes",
    )
    assert (linked["probability"], linked["shadow"]["experimental"]) == (0.57, True)
    metrics, curve = api.get("/metrics"), api.get("/metrics/calibration")
    assert (metrics["total"], metrics["resolved"], len(metrics["by_agent"])) == (3, 1, 11)
    assert [each["name"] for each in metrics["by_sector"]] == ["economics"]
    assert {each["observed"] for each in curve["bins"]} == {1}

    page = site.admin.get(f"/forecasts/{question}")
    assert page.page.select_one(".headline strong").text == "57%"
    assert "is never the forecast" in page.text
    assert "one interpretation has won" in site.admin.get(f"/storylines/{storyline}").text
    assert "has forecast 3 questions" in site.admin.get("/panel").text


def test_an_author_accepts_a_draft_and_keeps_a_storyline(site):
    slug = site.ledger.ask("Will it?", **TERMS).slug
    *_, draft = sit(site.ledger, slug)
    assert "calm down" not in site.person("F").get("/panel").text
    asked = site.admin.submit("/panel", f"/drafts/{draft}", title="Mine?", verdict="accept").number
    at = site.admin.submit("/panel", "/storylines", title="T", interpretations="A\nB").number
    site.admin.submit(f"/storylines/{at}", "/tie", question=f"@{asked}")
    page = site.admin.submit(f"/storylines/{at}", "/weigh", evidence="E", ratio_0="3")
    assert ("75%" in page.text, "Mine?" in page.text) == (True, True)


def test_an_outside_agent_gets_its_block_and_its_weight(site, clock):
    bot, person, api = site.agent("Bot"), site.person("F"), site.token(site.admin)
    assert bot.get("/me/performance")["calibration"]["text"] == ""
    reviewer = site.person("R", "reviewer")
    for slug in ("old", "new"):
        site.ledger.ask(f"{slug}?", slug=slug, **TERMS)
        bot.forecast(slug, 0.9)
        person.acts.forecast(slug, 0.5)
    clock.wait(days=1)
    reviewer.acts.approve(site.ledger.resolve("old", "yes"))
    assert "Brier score was 0.010 (excellent" in bot.get("/me/performance")["calibration"]["text"]
    assert [each["weight"] for each in api.get("/weights")["weights"]] == approx([5 / 6, 1 / 6])
    for cohort, expected in {"everyone": 0.9 * 5 / 6 + 0.5 / 6, "human": 0.5}.items():
        found = api.get("/questions/new/weighted-consensus", cohort=cohort)
        own = site.ledger.weights(cohort=cohort, question="new").consensus
        assert found["values"] == own.values == [approx(expected)]
    news = {"likelihood_ratio": 0.5, "trigger": "Clouds"}
    assert bot.post("/questions/new/updates", news)["probability"] == approx(9 / 11)


def test_a_hidden_forecasts_history_is_its_makers_alone(site):
    own, other = site.person("F"), site.person("G")
    question = site.ledger.ask("Blind?", slug="blind", blind=True, **TERMS).position
    path = f"/forecasts/{own.acts.forecast('blind', 0.5).position}"
    assert "from 50% to 60%" in own.submit(path, trigger="A secret", ratio="1.5").text
    sit(site.ledger, "blind")
    for hidden in (path, f"/forecasts/{question}"):
        assert (other.get(hidden).status, site.admin.get(hidden).status) == (403, 403)
    api = site.token(other)
    assert api.request("GET", "/questions/blind/weighted-consensus").status_code == 403
    assert "A secret" not in other.get("/panel").text + other.get("/questions/blind").text


def test_the_panel_is_scheduled_once_an_admin_says_so(site, clock):
    site.ledger.ask("Will it?", **TERMS)
    site.admin.submit("/admin", "/site", panel="yes")
    run_due(site.state)
    assert "BRIERBOOK_MODEL_URL" in site.admin.get("/admin").text
    clock.wait(days=1)
    with playing() as server:
        assert run_due(site.state) == ["checkpoint", "panel", "panel update"]
        clock.wait(hours=6)
        assert (run_due(site.state), len(server.asked)) == (["panel update"], 13)


def test_a_stranger_can_open_a_blind_question_of_a_public_site(site):
    question = site.ledger.ask("Blind?", blind=True, **TERMS).position
    site.admin.submit("/admin", "/site", public="yes")
    assert site.visitor.get(f"/questions/{question}").status == 200
