import csv
import io
from math import log

from pytest import approx

import brierbook
from brierbook.reports import beliefs
from tests.sites import PASSWORD, Client, on_both


def play(site, forecasts, outcome="yes", **terms):
    """Ask a question, let people forecast it, and decide it."""
    question = site.admin.acts.ask("Will it?", **{"closes": "2031-03-14"} | terms).position
    for person, probability in forecasts.items():
        person.acts.forecast(question, probability)
    if outcome:
        site.admin.acts.approve(next(iter(forecasts)).acts.resolve(question, outcome))
    return question


def column(rows, name):
    return {row.get("forecaster") or row["name"]: row[name] for row in rows}


def start(site, **fields):
    at = site.admin.submit("/tournaments/new", **{"name": "Cup"} | fields).number
    return at, f"/tournaments/{at}"


@on_both
def test_a_groups_board_has_only_what_was_forecast_inside_it(site):
    a, b, outsider = map(site.person, ["A", "B", "C"])
    club, at = start(site, private="yes")
    link = site.admin.submit(f"{at}/manage", "/link").link
    assert [person.submit(link).path for person in (a, b)] == [at, at]
    inside = play(site, {a: 0.6, b: 0.7}, tournament=club)
    for _ in range(3):
        play(site, {a: 0.99})
    rows = a.json(f"{at}?board=brier", "standings")
    assert column(rows, "brier") == approx({"B": 0.09, "A": 0.16})
    assert column(rows, "n") == {"B": 1, "A": 1}
    for path in (at, f"{at}/projector", f"/questions/{inside}", f"/method?tournament={club}"):
        assert outsider.get(path).status == 404
    assert (
        outsider.post(f"{at}/join").status
        == outsider.post(f"/questions/{inside}/comments").status
        == 404
    )
    assert column(a.json("/boards?early=1", "human"), "n") == {"A": 3}
    assert [len(who.json(f"/people/{a.id}", "questions")) for who in (b, outsider)] == [4, 3]


def test_taking_a_question_out_is_visible(site):
    a, (cup, at) = site.person("A"), start(site)
    play(site, {a: 0.9}, tournament=cup)
    practice = play(site, {a: 0.9}, "no", tournament=cup)

    def record():
        [row] = a.json(f"{at}?board=brier", "standings")
        return row["brier"], row["n"]

    assert record() == approx((0.41, 2))
    site.admin.submit(
        f"{at}/manage", "/take-out", removed=f"{site.url}/questions/{practice}", reason="Practice"
    )
    assert record() == approx((0.01, 1))
    assert "Taken out Question Reason Will it? Practice" in a.get(at).text
    assert "taken out of a tournament Practice" in a.get("/corrections").text


def test_a_headline_equals_its_rows(site, clock):
    a = site.person("A")
    play(site, {a: 0.8}, domain="work")
    clock.wait(days=10)
    play(site, {a: 0.6}, domain="sport")
    document = a.json(f"/people/{a.id}")
    assert [row["brier"] for row in document["questions"]["items"]] == approx([0.16, 0.04])
    assert document["scorecard"]["items"][0]["brier"] == approx(0.10)
    assert "is 0.100 on 2 questions" in a.get(f"/people/{a.id}").text
    assert "is 0.040" in a.get(f"/people/{a.id}?domain=work").text
    clock.wait(days=25)
    assert "is 0.160" in site.person("B").get(f"/people/{a.id}?window=30").text


def test_a_site_board_waits_for_the_scheduled_close(site, clock):
    a = site.person("A")
    play(site, {a: 0.8})
    assert "1 question resolved before the scheduled close" in a.get("/boards").text
    assert "human" not in a.json("/boards")
    assert column(a.json("/boards?early=1", "human"), "brier") == approx({"A": 0.04})
    clock.wait(days=12)
    assert column(a.json("/boards", "human"), "brier") == approx({"A": 0.04})


def test_the_brier_board_by_horizon(site):
    a = site.person("A")
    for _ in range(5):
        play(site, {a: 0.9}, closes="2031-03-06")
    play(site, {a: 0.6}, closes="2031-03-24")
    caller, at = site.token(a), "/boards?early=1&horizon="
    for horizon, expected in {
        "up to 7 days": (0.01, 5),
        "up to 30 days": (0.16, 1),
        "": (0.035, 6),
    }.items():
        [row] = a.json(at + horizon, "human")
        assert (row["brier"], row["n"]) == approx(expected)
    query = {"early": 1, "horizon": "up to 7 days"}
    [cell] = (c for c in caller.get("/api/leaderboard", **query)["items"] if not c["domain"])
    [table] = caller.get("/boards/brier", **query)["items"]
    assert table["scorecards"][0]["brier"] == cell["brier"]
    assert "No scored forecast was made over a year before" in a.get(f"{at}over a year").text
    assert a.get(f"{at}soon").status == 400
    assert not a.get(f"{at}over a year&board=peer").page.select("select[name=horizon]")
    assert caller.request("GET", "/boards/peer", params=query).status_code == 400


def test_populations_are_ranked_apart_and_a_new_cohort_changes_no_page(site, clock):
    a, b = site.person("A"), site.person("B")
    question = play(site, {a: 0.6, b: 0.8}, None, slug="q")
    bot = {
        "forecaster": "Bot",
        "question": "q",
        "probability": 0.1,
        "made_at": clock().isoformat(),
    }
    site.ledger.import_([bot], population="external_agent")
    site.admin.acts.approve(a.acts.resolve(question, "yes"))
    boards = a.json("/boards?early=1")
    assert {name: [*column(table["items"], "n")] for name, table in boards.items()} == {
        "human": ["B", "A"],
        "external_agent": ["Bot"],
    }
    everyone = a.json("/boards?early=1&cohort=everyone", "everyone")
    assert column(everyone, "population") == {"B": "human", "A": "human", "Bot": "external_agent"}

    site.admin.submit("/admin", "/cohorts", name="Optimists", members="b")
    gaps = {
        row["cohort"]: row["lean"] for row in a.json("/cohorts", "divergence") if row["questions"]
    }
    assert gaps == approx({"Humans": 0.1, "External agents": -0.5, "Optimists": 0.2})
    assert "Optimists 80% chance 1" in a.get(f"/questions/{question}").text
    assert "Optimists" in a.get("/boards").text


def test_herding_is_told_for_each_population(site, clock):
    a, bot = site.person("A"), site.agent("Bot")
    others = {site.person(f"O{n}"): 0.8 for n in range(5)}
    question = play(site, {a: 0.3, **others}, None, blind=True, slug="q")
    bot.forecast("q", 0.4)
    a.acts.reveal(question)
    assert bot.request("POST", "/questions/q/reveal").ok
    a.acts.forecast(question, 0.4, assisted=True)
    bot.forecast("q", 0.8)
    caller = site.token(a)
    assert caller.get("/herding", cohort="external_agent")["pairs"] == 0  # It is still hidden.
    clock.wait(days=13)
    site.admin.acts.approve(a.acts.resolve(question, "yes"))

    def figures(row):
        return row["pairs"], row["shift"]["value"], row["gain"]["value"]

    # A went 0.1 of a gap of 0.5, from 0.49 to 0.36. The bot went all of 0.4, from 0.36 to 0.04.
    expected = {"human": approx((1, 0.2, 0.13)), "external_agent": approx((1, 1, 0.32))}
    rows = a.json("/cohorts", "herding-by-population")
    assert {row["population"]: figures(row) for row in rows} == expected
    assert {key: figures(caller.get("/herding", cohort=key)) for key in expected} == expected
    assert figures(caller.get("/herding", cohort="assisted")) == expected["human"]
    assert figures(caller.get("/herding")) == approx((2, (0.05 + 0.16) / (0.25 + 0.16), 0.225))
    assert "External agents 1 1 revised 100% 0.320" in a.get("/cohorts").text
    assert caller.request("GET", "/herding?cohort=robots").status_code == 400


def test_a_tournament_from_join_link_to_frozen_prizes(site, clock, tmp_path):
    cup, at = start(site, prize_pool="100", score="spot_baseline", minimum_prize="1")
    link = site.admin.submit(f"{at}/manage", "/link").link
    Client(site.url).submit(link, name="Idle", password=PASSWORD, team="red")
    a, b = site.person("A"), site.person("B")
    a.submit(at, "/join", team="Red")
    b.submit(at, "/join", team="Blue")
    assert b.post(f"{at}/join", {"team": "Red"}).status == 409
    first = play(site, {a: 0.8, b: 0.6}, tournament=cup, round="One")
    second = play(site, {a: 0.5, b: 0.8}, None, tournament=cup, round="Two")
    assert "1 question has no outcome" in site.admin.submit(f"{at}/manage", "/freeze").text
    site.admin.acts.approve(a.acts.resolve(second, "yes"))

    high, low = (100 * log(2 * p, 2) for p in (0.8, 0.6))
    assert column(a.json(f"{at}?round=One", "standings"), "score") == approx({"A": high, "B": low})
    site.admin.submit(f"{at}/manage", "/freeze")
    final = a.json(at)
    takes = {"B": (high + low) ** 2, "A": high**2}
    prizes = {name: 100 * take / sum(takes.values()) for name, take in takes.items()}
    assert column(final["standings"]["items"], "prize") == approx(prizes)
    assert {t["name"].lower(): t["score"] for t in final["teams"]["items"]} == approx(
        {"blue": high + low, "red": high / 2}
    )
    assert "Gold Cup, of 2" in a.get(f"/people/{b.id}").text
    assert "B human gold" in a.get(f"{at}/projector").text

    site.admin.submit(f"{at}/manage", "/terms", score="peer", reason="Second thoughts")
    site.admin.submit(f"{at}/manage", "/members", member="B", out="yes", reason="Left")
    assert a.json(at, "standings") == final["standings"]["items"]
    grades = list(
        csv.DictReader(io.StringIO(site.admin.get(f"{at}/grades?format=csv").response.text))
    )
    assert [(row["name"], row["answered"], row["rank"]) for row in grades] == [
        ("A", "2", "2"),
        ("B", "2", "1"),
        ("Idle", "0", ""),
        ("Owner", "0", ""),
    ]
    assert float(grades[0]["brier: it"]) == approx(0.04)
    site.ledger.export(tmp_path / "out", public=True)
    assert brierbook.verify(tmp_path / "out")

    site.admin.acts.approve(a.acts.correct(first, "no"))
    assert (a.json(at)["final"], a.json(f"/people/{b.id}", "medals")) == (False, [])


def test_a_frozen_tournament_is_final_on_every_tab(site):
    a, (cup, at) = site.person("A"), start(site)
    question = play(site, {a: 0.8}, tournament=cup, round="One")

    def states():
        pages = (a.get(at + query).page for query in ("", "?board=brier", "?round=One"))
        return {
            (bool(page.find(class_="chip", string="Final")), bool(page.select("[action$=join]")))
            for page in pages
        }

    assert states() == {(False, True)}
    site.admin.submit(f"{at}/manage", "/freeze")
    assert states() == {(True, False)}
    site.admin.acts.approve(a.acts.correct(question, "no"))
    assert states() == {(False, True)}


def test_a_board_names_a_rule_only_once_something_is_scored(site):
    a = site.person("A")
    play(site, {a: 0.8})
    assert "rule “" not in a.get("/boards").text
    assert "rule “time”" in a.get("/boards?early=1").text


def test_claimed_and_proxy_forecasts_count_only_if_the_organiser_says_so(site, clock):
    a, (cup, at) = site.person("A"), start(site)
    question = play(site, {a: 0.6}, None, tournament=cup, slug="q")
    site.ledger.forecast(question, 0.7, forecaster="Proxy")
    row = {
        "forecaster": "Claimed",
        "question": "q",
        "probability": 0.9,
        "made_at": clock().isoformat(),
    }
    site.ledger.import_([row])
    site.admin.acts.approve(a.acts.resolve(question, "yes"))
    entrants = [sorted(column(a.json(at, "standings"), "score"))]
    for flag in ("proxy", "claimed"):
        site.admin.submit(f"{at}/manage", "/terms", reason="Agreed", **{flag: "yes"})
        entrants.append(sorted(column(a.json(at, "standings"), "score")))
    assert entrants == [["A"], ["A", "Proxy"], ["A", "Claimed", "Proxy"]]


def test_only_its_organiser_runs_a_tournament(site):
    other, (cup, at) = site.person("Other", "author"), start(site)
    before = len(site.ledger)
    fields = {"name": "Mine", "reason": "r", "member": "Other", "question": "4", "removed": "4"}
    for action in ("terms", "link", "take-out", "members", "freeze"):
        assert other.post(f"{at}/{action}", fields).status == 403
    assert other.get(f"{at}/grades").status == 403
    asked = {"title": "t", "criteria": "c", "source": "s", "domain": "d", "closes": "tomorrow"}
    assert other.post("/questions/new", asked | {"tournament": cup}).status == 403
    assert len(site.ledger) == before


def test_medals_come_once_a_period_is_over(site, clock):
    a, b = site.person("A"), site.person("B")
    question = play(site, {a: 0.9, b: 0.6}, None)
    clock.wait(days=13)
    site.admin.acts.approve(a.acts.resolve(question, "yes"))
    site.choose(public=True)
    assert site.visitor.json(f"/people/{a.id}", "medals") == []
    clock.wait(days=400)
    won = {
        (m["medal"], m["board"], m["where"]) for m in site.visitor.json(f"/people/{a.id}", "medals")
    }
    assert won == {("gold", "peer", "2031"), ("gold", "baseline", "2031")}
    standings = site.visitor.json("/boards?board=peer&period=2031", "human")
    assert column(standings, "medal") == {"A": "gold", "B": "silver"}


def test_head_to_head_and_a_rule_change(site):
    a, b = site.person("A"), site.person("B")
    play(site, {a: 0.9, b: 0.6})
    [found] = a.json("/compare?a=a&b=B", "comparison")
    assert found["difference"] == approx(0.01 - 0.16)
    assert "no forecaster “Z”" in a.get("/compare?a=A&b=Z").text
    assert "rules" in site.admin.submit("/method", rules="samples.minimun=3", reason="Small").errors
    page = site.admin.submit("/method", rules="samples.minimum=3", reason="We are few")
    assert all(words in page.text for words in ("house 1.1.0", "ranks need 3", "We are few"))
    assert "Rulebook house 1.1.0" in a.get("/boards?early=1").text


def test_a_forecast_recomputes_only_its_question(site, monkeypatch):
    a = site.person("A")
    first, second = (play(site, {a: 0.5}, None) for _ in range(2))
    computed, compute = [], beliefs.beliefs
    monkeypatch.setattr(
        beliefs, "beliefs", lambda g, at, *r: computed.append({*at}) or compute(g, at, *r)
    )
    a.get("/questions")
    a.acts.forecast(second, 0.9)
    shown = {q["position"]: q["consensus"]["values"] for q in a.json("/questions", "questions")}
    assert (shown, computed) == ({first: [0.5], second: [0.9]}, [{first, second}, {second}])


def test_every_table_is_there_as_json_and_csv_and_a_chart_can_be_embedded(site):
    a, b, (cup, at) = site.person("A"), site.person("B"), start(site)
    question = play(site, {a: 0.9, b: 0.2}, tournament=cup, domain="work")
    site.choose(public=True)
    pages = [at, f"{at}/grades", f"/questions/{question}", f"/people/{b.id}", "/boards?early=1"]
    for path in [*pages, "/cohorts", "/method", "/admin", "/compare?a=A&b=B"]:
        page = site.admin.get(path).page
        links = [link["href"] for link in page.select(".data a")]
        assert len(links) >= 2 * len(page.select("table")) > 0
        for as_json, as_csv in zip(links[::2], links[1::2], strict=True):
            rows = list(csv.DictReader(io.StringIO(site.admin.get(as_csv).response.text)))
            assert len(rows) == len(site.admin.get(as_json).response.json()["items"]) > 0

    snippet = site.visitor.get(f"/questions/{question}").page.find("pre").text
    address = type(page)(snippet, "html.parser").img["src"]
    chart = site.visitor.get(address)
    assert (chart.headers["content-type"], "set-cookie" in chart.headers) == (
        "image/svg+xml",
        False,
    )
    assert site.visitor.get(address, headers={"if-none-match": chart.headers["etag"]}).status == 304
