"""The rows behind a standing add up to it, in its board's own scope."""

import csv
import io
from math import log

import pytest
from pytest import approx

from tests.web.test_boards import column, play, start


def behind(client, board):
    """Follow each score's link, and return what it shows, by name."""
    links = client.get(board).page.select("td.number a")
    found = (client.json(link["href"]) for link in links)
    return {
        each["standing"]["items"][0]["forecaster"]: (
            each["standing"]["items"][0],
            each["contributions"]["items"],
        )
        for each in found
    }


def assert_adds_up(client, board, table):
    scores, found = column(client.json(board, table), "score"), behind(client, board)
    assert {name: standing["score"] for name, (standing, _) in found.items()} == scores != {}
    for standing, rows in found.values():
        assert sum(row["points"] for row in rows) == approx(standing["total"], abs=1e-9)
        assert standing["total"] / standing["divisor"] == standing["score"]


@pytest.fixture
def played(site, clock):
    """Three questions of ten days. B joins the second halfway, and A opts out of the third."""
    a, b, bot = site.person("A"), site.person("B"), site.agent("Bot")
    terms = {"closes": "2031-03-13T12:00:00Z"}
    asked = [
        play(site, {a: 0.8, b: 0.4}, None, slug="first", domain="work", **terms),
        play(site, {a: 0.5}, None, weight=0.5, **terms),
        play(site, {b: 0.8}, None, **terms),
    ]
    a.acts.forecast(asked[2], 0.2, opt_out=True)
    bot.forecast("first", 0.1)
    clock.wait(days=5)
    b.acts.forecast(asked[1], 0.25)
    clock.wait(days=6)
    for question in asked:
        site.admin.acts.approve(a.acts.resolve(question, "yes"))
    return a, asked


def test_a_worked_peer_average(site, played):
    a, asked = played
    twice = 100 * log(2)
    standing, rows = behind(a, "/boards?board=peer&cohort=human")["A"]
    assert [row["question"] for row in rows] == asked
    assert [row["score"] for row in rows] == approx([twice, twice / 2, -2 * twice], rel=1e-2)
    assert [row["points"] for row in rows] == approx([twice, twice / 4, 0], rel=1e-2)
    assert [(row["opted_out"], row["counted"]) for row in rows][1:] == [
        (False, True),
        (True, False),
    ]
    figures = [standing[name] for name in ("total", "coverage", "divisor", "score")]
    assert figures == approx([1.25 * twice, 1.5, 30, 1.25 * twice / 30], rel=1e-2)

    at = f"/people/{a.id}/contributions"
    assert all(words in a.get(at).text for words in ("divided by 30.00", "opted out"))
    as_csv = csv.DictReader(io.StringIO(a.get(f"{at}?format=csv").response.text))
    assert [float(row["points"]) for row in as_csv] == [row["points"] for row in rows]
    called = site.token(a).get(at)
    assert (called["standing"], called["items"]) == (standing, rows)
    assert a.json(f"/people/{site.admin.id}/contributions", "standing")[0]["score"] is None
    for query in ("board=brier", "cohort=robots", "period=x", "window=7", "tournament=x"):
        assert a.get(f"{at}?{query}").status == 400


@pytest.mark.parametrize(
    "changes",
    [
        {"boards.coverage_floor": 1},
        {"boards.spot": True, "boards.opt_out": False, "boards.coverage_weighting": False},
    ],
)
def test_every_standing_is_its_rows_under_any_rules_and_filters(site, played, changes):
    a, _ = played
    site.ledger.change_rules(changes=changes, reason="To try")
    for board in ("peer", "baseline"):
        for cohort, query in (("human", ""), ("everyone", "domain=work&window=30&period=2031")):
            assert_adds_up(a, f"/boards?board={board}&cohort={cohort}&{query}", cohort)
    assert behind(a, "/boards") == behind(a, "/boards?board=writing") == {}


def test_a_private_tournaments_rows_are_its_members_alone(site):
    a, b, outsider = map(site.person, "ABC")
    club, at = start(site, private="yes", score="spot_baseline")
    bot = site.agent("Bot", a)
    for name in ("A", "B", "Bot"):
        site.admin.submit(f"{at}/manage", "/members", member=name)
    first = play(site, {a: 0.8, b: 0.6}, None, tournament=club, round="One", slug="q")
    bot.forecast("q", 0.9)
    site.admin.acts.approve(a.acts.resolve(first, "yes"))
    play(site, {a: 0.25, b: 0.5}, tournament=club, round="Two")
    assert [row["points"] for row in behind(a, at)["A"][1]] == approx([100 * log(1.6, 2), -100])
    assert behind(a, at).keys() == {"A", "B", "Bot"}
    assert_adds_up(a, f"{at}?round=One", "standings")

    site.admin.submit(f"{at}/manage", "/freeze")
    site.admin.submit(f"{at}/manage", "/terms", score="peer", reason="Second thoughts")
    assert_adds_up(a, at, "standings")
    rows = f"/people/{a.id}/contributions"
    assert len(site.token(b).get(rows, tournament=club)["items"]) == 2
    assert outsider.get(f"{rows}?tournament={club}").status == 404
    assert site.token(outsider).request("GET", f"{rows}?tournament={club}").status_code == 404
    assert site.admin.json(f"{rows}?board=baseline&early=1", "contributions") == []
