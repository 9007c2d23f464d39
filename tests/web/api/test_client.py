"""The Python client, and the example bot."""

import re
import runpy
from datetime import date
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from brierbook import BrierbookError, Client
from brierbook.web.rest import writing
from tests import stand_ins
from tests.sites import TERMS

ROOT = Path(__file__).parents[3]


@pytest.fixture
def client(site, five_types, monkeypatch):
    monkeypatch.setenv("BRIERBOOK_URL", site.url)
    monkeypatch.setenv("BRIERBOOK_TOKEN", site.agent("Bot").token)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with Client() as opened:
        yield opened


def test_it_forecasts_every_type_and_reads_its_record(site, client):
    assert client.declare(model="m-2", cutoff=date(2031, 1, 1)).number == 2
    odd = site.ledger.ask("Odd?", slug="a/b c?", **TERMS)
    [drink] = client.questions(type="choice")
    for question, said in [
        ("rain", np.float64(0.7)),
        (odd, 0.5),
        ("drink", {"tea": 0.5, "juice": 0.3, "water": 0.2}),
        (drink, [0.6, 0.2, 0.2]),
        ("cups", {0.1: 8, 0.9: 20}),
        ("visits", np.linspace(0, 0.99, 201)),
        ("launch", {0.1: date(2031, 4, 1), 0.9: date(2031, 9, 1)}),
    ]:
        assert client.forecast(question, said).position == len(site.ledger)
    assert [question.slug for question in client.questions(answered=False)] == ["goals"]
    assert [r.status for r in client.forecast_many({"goals": {0.5: 3}, "absent": 0.5})] == [
        201,
        404,
    ]
    assert client.comment("rain", 'Like {"from": 1}') == len(site.ledger)
    assert (client.withdraw("cups").kind, len(list(client.forecasts()))) == ("withdrawal", 8)

    site.ledger.approve(site.person("A").acts.resolve("rain", "yes"))
    assert client.backtest("rain", 0.9).information is None
    card = client.performance().scorecard
    assert (card.brier.value, card.calibration[0].from_) == approx((0.09, 0.7))
    assert [(row.slug, row.version) for row in client.scores()] == [("rain", 2)]
    assert client.me().agent.versions[-1].cutoff == date(2031, 1, 1)


def test_it_follows_the_cursor(site, client):
    site.token(site.admin).post(
        "/question-sets", {"items": [{"title": f"{n}?", **TERMS} for n in range(100)]}
    )
    assert len({question.slug for question in client.questions()}) == 106


def test_a_refusal_has_the_sites_code(site, client):
    with pytest.raises(BrierbookError, match="less than or equal to 1") as caught:
        client.forecast("rain", 70)
    assert (caught.value.code, caught.value.status, caught.value.field) == (
        "bad_usage",
        400,
        "probability",
    )
    with Client(site.url, "wrong") as other, pytest.raises(BrierbookError, match="no such token"):
        other.me()
    with stand_ins.calendar() as elsewhere, Client(elsewhere.url, "x") as lost:  # noqa: SIM117
        with pytest.raises(BrierbookError, match="not answer as a Brierbook site"):
            lost.me()


def test_a_reply_that_is_lost_is_asked_for_again_and_nothing_is_recorded_twice(
    site, client, monkeypatch
):
    answer, sent = writing.answer, []

    async def loses_the_first(*given, **more):
        sent.append(reply := await answer(*given, **more))
        reply.status_code = 502 if len(sent) == 1 else reply.status_code
        return reply

    monkeypatch.setattr(writing, "answer", loses_the_first)
    assert client.forecast("rain", 0.7).position == len(site.ledger)
    assert (len(sent), site.ledger.show("rain").forecasts) == (2, 1)


def test_the_example_bot_forecasts_everything_once(site, client, capsys):
    for _ in range(2):
        runpy.run_path(str(ROOT / "examples" / "bot.py"), run_name="__main__")
    assert [question.forecasts for question in site.ledger.questions()] == [1] * 6
    assert capsys.readouterr().out.count(": entry ") == 6


def test_the_manuals_client_runs(site, client):
    [code] = re.findall(r"```py\n(.*?)```", (ROOT / "docs" / "agents.md").read_text(), re.DOTALL)
    exec(code, {})
    assert site.ledger.show("rain").forecasts == 1
