"""Agents: who they are, who answers for them, and what each version achieved."""

import csv
from datetime import date

import pytest
from pytest import approx

import brierbook
from tests.ledgers import everything_in
from tests.sites import TERMS, Caller, on_both


def ask(site, slug="rain", **terms):
    return site.ledger.ask(f"{slug}?", slug=slug, **TERMS | terms).position


def settle(site, slug, outcome):
    if not hasattr(site, "proposer"):
        site.proposer = site.person("Proposer")
    site.ledger.approve(site.proposer.acts.resolve(slug, outcome))


def test_from_the_arena_to_a_forecast(site, tmp_path):
    ask(site)
    operator = site.person("Operator")
    made = {"model": "m-1", "cutoff": "2030-06-30", "tools": "search, code"}
    shown = operator.submit("/arena", name="Bot", scopes=["read", "forecast"], **made)
    bot = Caller(site.url, shown.link, root="/api/v1/agent")
    assert shown.headers["cache-control"] == "no-store"

    [question] = bot.get("/questions")["items"]
    first, second = (bot.forecast(question["slug"], said) for said in (0.7, 0.6))
    assert (first["population"], first["version"], first["information"]) == (
        "external_agent",
        1,
        "open",
    )
    assert bot.get("/questions/rain")["mine"]["position"] == second["position"] == len(site.ledger)
    assert [event["probability"] for event in bot.get("/me/forecasts")["items"]] == [0.6, 0.7]
    me = bot.get("/me")
    assert (me["agent"]["operator"], me["credential"]["scopes"]) == (
        "Operator",
        ["read", "forecast"],
    )
    assert me["agent"]["versions"][0]["tools"] == ["search", "code"]
    assert "Bot external agent" in site.admin.get("/arena").text

    site.ledger.export(tmp_path / "export")
    assert bot.token.encode() not in everything_in(tmp_path)
    assert bot.token not in operator.get(f"/arena/{me['position']}").response.text
    assert site.person("Other").get(f"/arena/{me['position']}").status == 403
    operator.submit(f"/arena/{me['position']}", "/revoke")
    assert "revoked" in bot.forecast("rain", 0.5, 401)["detail"]


def test_the_commands(command, sqlite):
    def run(*line):
        return command("--ledger", location, *line, "--format", "json")

    location = sqlite()
    run("user", "add", "Operator")
    made = run("agent", "add", "Bot", "--operator", "Operator", "--model", "m-1").json
    assert (made["token"][:6], made["operator"]) == ("brier_", "Operator")
    assert run("agent", "version", "Bot", "--model", "m-2", "--tool", "a").json["number"] == 2
    assert [len(agent["versions"]) for agent in run("agent", "list").json["items"]] == [2]
    second = run("token", "add", "Bot", "--scope", "read", "--expires", "in 3 days").json
    run("token", "revoke", made["credential"]["id"])
    assert [token["id"] for token in run("token", "list").json["items"]] == [second["id"]]
    assert run("log", "--kind", "reset").json["items"][0]["forecaster"] == "Bot"
    assert "/agents.md" in run("agent", "invite").json["line"]
    for line, words in {
        ("agent", "add", "bot"): "is taken",
        ("agent", "add", "B", "--operator", "Bot"): "is a person",
        ("agent", "add", "B", "--operator", "Nobody"): "no forecaster",
        ("agent", "add", "B", "--scope", "admin"): "scope must be",
        ("agent", "add", "B", "--cutoff", "June"): "like 2026-06-30",
        ("agent", "version", "Operator"): "not a registered agent",
        ("user", "add", "Bot"): "cannot sign in",
        ("token", "revoke", second["token"]): "an id like that",
    }.items():
        assert ((failed := run(*line)).status, words in failed.err) == (2, True), failed.err
    assert len(run("agent", "list").json["items"]) == 1


def test_the_first_thing_in_a_ledger_can_be_an_agent(command):
    assert command("token", "list").out == "0 tokens work.\n"
    assert command("agent", "add", "Bot").out.splitlines()[-1].startswith("brier_")
    assert command("verify").status == 0


@on_both
def test_a_code_enrols_one_agent(site, clock):
    operator, stranger = site.person("Operator"), Caller(site.url, None, root="/api/v1/agent")
    line = operator.submit("/arena", "/invite").page.find("textarea").text
    code, late = line.split()[-1], operator.acts.invite_agent(site.url).code
    assert f"{site.url}/agents.md" in line
    assert (
        stranger.post("/enrol", {"code": code, "name": "operator"}, 409)["errors"][0]["field"]
        == "name"
    )
    made = stranger.post("/enrol", {"code": code, "name": "Bot"})
    assert Caller(site.url, made["token"]).get("/me")["agent"]["operator"] == "Operator"
    stranger.post("/enrol", {"code": code, "name": "Second"}, 403)
    clock.wait(days=8)
    stranger.post("/enrol", {"code": late, "name": "Third"}, 403)


@on_both
def test_each_version_keeps_its_own_score(site):
    bot = site.agent("Bot", model="m-1")
    for slug in ("one", "two"):
        ask(site, slug)
    bot.forecast("one", 0.8)
    assert bot.post("/me/versions", {"model": "m-1"})["number"] == 1
    assert bot.post("/me/versions", {"model": "m-2", "cutoff": "2031-01-01"})["number"] == 2
    assert bot.forecast("two", 0.4)["version"] == 2
    for slug in ("one", "two"):
        settle(site, slug, "yes")

    found = bot.get("/me/performance")
    assert found["scorecard"]["brier"]["value"] == approx((0.04 + 0.36) / 2)
    split = [
        (v["model"], v["before_cutoff"], v["scorecard"]["brier"]["value"])
        for v in found["versions"]
    ]
    assert split == [("m-1", None, approx(0.04)), ("m-2", False, approx(0.36))]
    rows = {row["slug"]: (row["version"], row["brier"]) for row in bot.get("/me/scores")["items"]}
    assert rows == {"one": (1, approx(0.04)), "two": (2, approx(0.36))}
    groups = site.ledger.board(by="version").groups
    assert [(g.by["version"], g.forecasters[0].brier.value) for g in groups] == [
        ("1", approx(0.04)),
        ("2", approx(0.36)),
    ]
    assert site.ledger.verify()


@on_both
def test_backtests_are_flagged_by_the_cutoff_and_on_no_board(site, clock):
    bot = site.agent("Bot", cutoff=date(2031, 3, 4))
    for slug in ("seen", "unseen", "open"):
        ask(site, slug)
    settle(site, "seen", "yes")
    clock.wait(days=2)
    settle(site, "unseen", "no")
    assert bot.forecast("seen", 0.99, 409)["code"] == "question_closed"
    bot.post("/questions/open/backtest", {"probability": 0.5}, 409)
    assert bot.get("/me/performance")["versions"] == []
    bot.post("/questions/seen/backtest", {"probability": 0.9})
    bot.post("/questions/unseen/backtest", {"probability": 0.3})

    found = bot.get("/me/performance")
    split = [
        (v["backtest"], v["before_cutoff"], v["scorecard"]["brier"]["value"])
        for v in found["versions"]
    ]
    assert split == [(True, False, approx(0.09)), (True, True, approx(0.01))]
    rows = bot.get("/me/scores", backtests=True)["items"]
    assert {row["slug"]: row["before_cutoff"] for row in rows} == {"seen": True, "unseen": False}
    assert (found["scorecard"], bot.get("/me/scores")["items"]) == (None, [])
    assert (len(site.ledger.board()), bot.get("/questions/seen")["consensus"]) == (0, None)
    assert "Decided before its cut-off" in site.admin.get(f"/people/{bot.id}").text

    old = [{"forecaster": who, "question": "old", "probability": 0.9} for who in ("Bot", "Other")]
    [skipped] = site.ledger.import_(old).rows.skipped
    assert "backtest" in skipped.reason
    assert site.ledger.verify()


def test_an_operator_with_fifty_agents_has_one_voice(site):
    at = ask(site)
    for name, agents, said in (("Many", 50, 0.9), ("One", 1, 0.2), ("Another", 1, 0.3)):
        operator = site.person(name)
        for number in range(agents):
            site.agent(f"{name} {number}", operator).forecast("rain", said)
    caller = site.token(site.admin)
    expected = {"forecasters": 52, "values": [0.3], "operators": 3, "unpooled": [0.9]}
    assert caller.get("/questions/rain")["consensus"] == expected
    [question] = (found := caller.get("/api/network/divergence"))["items"]
    assert expected | {"cohort": "external_agent", "name": "External agents"} in question["cohorts"]
    assert [s["cohort"] for s in found["segments"] if s["kind"] == "derived"] == ["assisted"]
    assert (
        "one voice, which makes 3. With a voice for each it is 90%"
        in site.admin.get(f"/questions/{at}").text
    )
    assert "n = 52, 3 operators, unpooled 90%" in site.admin.get("/cohorts").text


def test_what_one_account_has_seen_its_household_has_seen(site):
    ask(site, blind=True)
    operator, others = site.person("Operator"), [site.person(f"O{n}") for n in range(5)]
    first, second, rival = (
        site.agent("A", operator),
        site.agent("B", operator),
        site.agent("C", others[0]),
    )
    for bot in (first, second, rival):
        assert bot.forecast("rain", 0.1)["information"] == "blind"
    for other in others[:4]:
        other.acts.forecast("rain", 0.8)
    # Six other accounts have forecast, but they are four other people.
    assert "Fewer than 5" in first.post("/questions/rain/reveal", status=409)["detail"]
    others[4].acts.forecast("rain", 0.8)
    assert first.get("/questions/rain")["consensus"] is None

    shown = first.post("/questions/rain/reveal")["consensus"]
    assert shown == {"forecasters": 6, "values": [0.8], "operators": 5, "unpooled": None}
    others[1].acts.withdraw("rain")
    assert second.post("/questions/rain/reveal")["consensus"] == shown
    later = site.agent("D", operator)
    assert [bot.forecast("rain", 0.7)["information"] for bot in (second, later, rival)] == [
        "revealed",
        "revealed",
        "blind",
    ]
    assert operator.acts.forecast("rain", 0.7).value["information"] == "revealed"
    assert rival.get("/questions/rain")["consensus"] is None
    assert site.ledger.verify()


def test_an_agent_and_its_operator_are_one_person(site):
    at, operator = ask(site), site.person("Operator", "reviewer")
    bot = site.agent("Bot", operator, ["read", "forecast", "comment", "propose"])
    site.agent("Admin's bot").forecast("rain", 0.5)
    comment = bot.post("/questions/rain/comments", {"text": "Clouds"})["position"]
    site.token(operator).post(f"/comments/{comment}/vote", {"vote": 1}, 409)
    bot.post(f"/api/v1/comments/{operator.acts.comment(at, 'Sun')}/vote", {"vote": 1}, 403)
    granted = site.token(site.admin).request(
        "PUT", f"/admin/people/{bot.id}/roles", {"roles": ["reviewer"]}
    )
    assert "no other role" in granted.json()["detail"]

    proposal = bot.post("/questions/rain/resolve", {"outcome": "yes", "evidence": "Wet"})[
        "position"
    ]
    refused = site.token(operator).post(f"/proposals/{proposal}/approve", status=403)
    assert "An agent of yours proposed" in refused["detail"]
    [done] = site.token(site.admin).post(f"/proposals/{proposal}/approve")["items"]
    assert (done["kind"], done["value"]["approver_forecast"]) == ("resolution", True)


@pytest.mark.parametrize(
    ("entrants", "ranked"),
    [("people", {"A", "B"}), ("agents", {"First", "Rival"}), ("all", {"A", "B", "First", "Rival"})],
)
def test_who_is_in_a_tournaments_pool(site, entrants, ranked):
    admin, a, b = site.token(site.admin), site.person("A"), site.person("B")
    rules = {"tournament.score": "spot_peer"}
    cup = admin.post("/tournaments", {"name": "Cup", "entrants": entrants, "rules": rules})[
        "position"
    ]
    ask(site, tournament=cup, hidden_until="2031-03-04")
    site.agent("Idle", a)
    first, second, rival = site.agent("First", a), site.agent("Second", a), site.agent("Rival", b)
    for bot, said in ((second, 0.1), (first, 0.9), (rival, 0.45)):
        bot.forecast("rain", said)
    for person, said in ((a, 0.8), (b, 0.4)):
        person.acts.forecast("rain", said)
    site.store.clock.wait(days=12)
    settle(site, "rain", "yes")
    found = {s["name"]: s for s in admin.get(f"/tournaments/{cup}/standings")["standings"]}
    assert {name for name in found if found[name]["rank"]} == ranked
    assert found["Second"]["population"] == "external_agent"
    if entrants != "all":  # Twice the chance of the only other member is 100 ln 2.
        assert max(s["score"]["value"] for s in found.values() if s["rank"]) == approx(
            69.31, abs=0.01
        )
    # On the question's own page the two are always apart.
    peer = {row["forecaster"]: row["peer"] for row in admin.get("/questions/rain/scores")["items"]}
    assert (peer["A"], peer["First"]) == approx((69.31, 69.31), abs=0.01)


def test_a_person_and_a_bot_are_two_rows_of_an_export(site, tmp_path):
    ask(site)
    site.person("A").acts.forecast("rain", 0.4)
    site.agent("Bot").forecast("rain", 0.8)
    site.ledger.export(folder := tmp_path / "export", public=True)
    with (folder / "forecasts.csv").open() as file:
        names = ("forecaster", "probability", "population", "operator", "version")
        rows = [[row[name] for name in names] for row in csv.DictReader(file)]
    assert rows == [["A", "0.4", "human", "", ""], ["Bot", "0.8", "external_agent", "Owner", "1"]]
    assert brierbook.verify(folder)
    (folder / "forecasts.csv").write_text(
        (folder / "forecasts.csv").read_text().replace("external_agent", "human")
    )
    assert not brierbook.verify(folder)


def test_a_private_comment_is_for_its_writer_their_operator_and_admins(site):
    at, operator = ask(site), site.person("Operator")
    bot = site.agent("Bot", operator)
    comment = bot.post("/questions/rain/comments", {"text": "Notes", "private": True})["position"]
    readers = [
        bot,
        site.token(operator),
        site.token(site.admin),
        site.token(other := site.person("B")),
    ]
    seen = [
        [c["text"] for c in each.get("/api/v1/questions/rain/comments")["items"]]
        for each in readers
    ]
    assert seen == [["Notes"], ["Notes"], ["Notes"], []]
    assert "none yet" in other.get(f"/questions/{at}").text
    assert readers[-1].request("DELETE", f"/comments/{comment}").status_code == 404
    assert readers[1].request("DELETE", f"/comments/{comment}").status_code == 200
    assert "was erased" in operator.get(f"/questions/{at}").text


def test_the_leaderboard_needs_five_in_each_cell(site, clock):
    bot, person = site.agent("Bot"), site.person("A")
    for number in range(7):
        ask(
            site,
            slug := f"q{number}",
            domain="sport" if number < 5 else "work",
            closes="2031-03-08",
        )
        bot.forecast(slug, 0.8 if number < 5 else 0.4)
        if number < 4:
            person.acts.forecast(slug, 0.9)
        settle(site, slug, "yes")
    early = bot.get("/api/leaderboard")
    assert (early["items"], early["waiting"], early["minimum"]) == ([], 7, 5)

    clock.wait(days=10)
    found = bot.get("/api/leaderboard")
    week, overall = "up to 7 days", approx((5 * 0.04 + 2 * 0.36) / 7)
    assert [
        (c["forecaster"], c["domain"], c["horizon"], c["n"], c["brier"]["value"])
        for c in found["items"]
    ] == [
        ("Bot", None, None, 7, overall),
        ("Bot", "sport", None, 5, approx(0.04)),
        ("Bot", None, week, 7, overall),
        ("Bot", "sport", week, 5, approx(0.04)),
    ]
    assert (found["ranked"], found["items"][0]["operator"]) == (1, "Owner")
    assert len(bot.get("/api/leaderboard", domain="sport", horizon=week, window="30")["items"]) == 1
    clock.wait(days=40)
    assert bot.get("/api/leaderboard", window="30")["items"] == []
    assert (
        bot.request("GET", "/api/leaderboard?minimum=4").json()["errors"][0]["field"] == "minimum"
    )
