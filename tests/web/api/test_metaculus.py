"""Metaculus's routes, and the unmodified `forecasting-tools` package driving them."""

import json
import subprocess
from pathlib import Path

import pytest
from pytest import approx

from tests.sites import TERMS

PYTHON = Path(__file__).parents[3] / ".venv" / "forecasting-tools" / "bin" / "python"


@pytest.mark.skipif(not PYTHON.exists(), reason="forecasting-tools is not installed: see .ci/run")
def test_a_metaculus_bot_works_by_changing_its_base_url(site, five_types, tmp_path):
    bot = site.agent("Bot")
    site.person("A").acts.forecast(site.ledger.ask("Hidden?", blind=True, **TERMS), 0.137)
    # Nothing else is passed on, so it has no key for any model, and no token to send elsewhere.
    environment = {
        "METACULUS_API_BASE_URL": f"{site.url}/api",
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
        "BOT_TOKEN": bot.token,
        "HOME": str(tmp_path),
    }
    line = [PYTHON, Path(__file__).with_name("metaculus_bot.py")]
    done = subprocess.run(
        line, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr[-3000:]

    assert json.loads(done.stdout.splitlines()[-1]) == {
        "id": bot.id,
        "types": [["binary", "date", "discrete", "multiple_choice", "numeric", "numeric"], []],
        "crowd": {"rain?": 0.7, "Hidden?": None},
        "one": "As written",
    }
    asked = {slug: bot.get(f"/questions/{slug}") for slug in five_types.asked}
    assert asked["drink"]["consensus"]["values"] == approx([0.5, 0.3, 0.2])
    medians = {
        slug: asked[slug]["consensus"]["values"][3]
        for slug in ("cups", "goals", "visits", "launch")
    }
    first, year = 1_930_348_800, 366 * 86_400  # 4 March 2031.
    assert medians == {
        "cups": approx(30, abs=1),
        "goals": 6,
        "visits": approx(3_000, rel=0.05),
        "launch": approx(first + 0.3 * year, abs=3 * 86_400),
    }
    for slug in asked:
        [comment] = bot.get(f"/api/v1/questions/{slug}/comments")["items"]
        assert (comment["private"], f"Synthetic research on {slug}?" in comment["text"]) == (
            True,
            True,
        )
    assert site.ledger.verify()


def test_lists_are_filtered_and_paged_as_the_client_expects(site, five_types, clock):
    bot, asked = site.agent("Bot"), five_types.asked
    clock.wait(days=2)
    outside = site.ledger.ask("Outside?", **TERMS).position
    site.ledger.ask("No range?", type="numeric", **TERMS)
    site.ledger.approve(site.person("A").acts.resolve("drink", "tea"))
    bot.forecast("rain", 0.7)

    def ids(**query):
        return [
            post["id"]
            for post in bot.get("/api/posts/", order_by="-published_time", **query)["results"]
        ]

    everything = [outside, *reversed(asked.values())]
    assert ids() == ids(tournaments="all", statuses=["open", "resolved"]) == everything
    assert (
        ids(tournaments="bot-cup") == ids(tournaments=[five_types.cup, "other"]) == everything[1:]
    )
    assert ids(limit=2, offset=2) == everything[1:3]  # The first is the one without a range.
    assert (
        ids(offset=1_000_000) == ids(tournaments="other") == ids(forecast_type="conditional") == []
    )
    assert (
        ids(statuses="resolved") == ids(forecast_type=["multiple_choice", "x"]) == [asked["drink"]]
    )
    assert ids(forecaster_id=bot.id) == [asked["rain"]]
    assert ids(published_at__gt="2031-03-04") == [outside]
    [mine] = bot.get(f"/api/posts/{asked['rain']}/")["question"]["my_forecasts"]["history"]
    assert (mine["forecast_values"], mine["end_time"]) == (approx([0.3, 0.7]), None)
    assert bot.get("/api/users/me") == bot.get("/api/users/me/")


def test_a_retried_post_adds_nothing_and_a_bad_one_adds_none(site, five_types):
    bot, rain = site.agent("Bot"), five_types.asked["rain"]
    as_theirs, before = {"headers": {"authorization": f"Token {bot.token}"}}, len(site.ledger)
    good = {"question": rain, "probability_yes": 0.7, "source": "api", "continuous_cdf": None}
    bot.post("/api/questions/forecast/", [good, good | {"question": five_types.asked["cups"]}], 400)
    assert len(site.ledger) == before
    for _ in range(2):
        bot.post("/api/questions/forecast/", [good], **as_theirs)
        bot.post(
            "/api/comments/create/", {"on_post": rain, "text": "Why\n", "included_forecast": True}
        )
    assert len(site.ledger) == before + 2
