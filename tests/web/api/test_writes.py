"""What holds for every write: tokens, errors, retries, trials and shared commits."""

import logging
from concurrent.futures import ThreadPoolExecutor

import pytest

from brierbook import Ledger
from brierbook.arena import founding
from brierbook.arena.access import accounts
from tests.ledgers import everything_in
from tests.sites import PASSWORD, TERMS, Caller, on_both, serving


@pytest.fixture
def bot(site):
    shapes = {
        "rain": {},
        "drink": {"options": ["tea", "juice"]},
        "cups": {"range_min": 0, "range_max": 20, "buckets": 4},
        "past": {"closes": "2031-03-03T12:01Z"},
    }
    for slug, shape in shapes.items():
        site.ledger.ask(f"{slug}?", slug=slug, **TERMS | shape)
    site.store.clock.wait(hours=1)
    return site.agent("Bot")


def key(name):
    return {"headers": {"Idempotency-Key": name}}


@pytest.mark.parametrize(
    ("slug", "body", "field", "rule"),
    [
        ("rain", {"probability": 70}, "probability", "less than or equal to 1"),
        ("rain", {"probability": True}, "probability", "valid number"),
        ("rain", {}, "body", "exactly one of"),
        ("rain", [0.7], "body", "JSON object"),
        ("rain", {"cdf": [0, 1]}, "cdf", "binary question takes probability"),
        ("drink", {"probabilities": {"tea": 1}}, "probabilities", "“juice” too"),
        ("drink", {"probabilities": [0.9, 0.9]}, "probabilities", "sum to 1.8"),
        ("cups", {"cdf": [0, 0.5, 1]}, "cdf", "4 buckets need 5"),
        (
            "cups",
            {"quantiles": {"0.1": 8, "0.5": 5, "0.9": 12}},
            "quantiles",
            "0.1 (8) and 0.5 (5) are out of order",
        ),
        *(
            ("rain", {"probability": 0.7, name: value}, name, "no such field")
            for name, value in {
                "population": "human",
                "operator": "Other",
                "forecaster": "Owner",
                "made_at": "2020-01-01",
                "information": "blind",
                "version": 1,
            }.items()
        ),
    ],
)
def test_an_error_names_the_field_and_the_rule(site, bot, slug, body, field, rule):
    before = len(site.ledger)
    reply = bot.request("POST", f"/questions/{slug}/forecast", body)
    [fault] = reply.json()["errors"]
    assert (reply.status_code, fault["field"], len(site.ledger)) == (400, field, before)
    assert rule in fault["rule"]
    assert reply.headers["content-type"] == "application/problem+json"


def test_an_object_of_probabilities_is_not_blamed_for_being_no_list(bot):
    problem = bot.post("/questions/rain/forecast", {"probabilities": {"tea": 60}}, 400)
    assert [fault["field"] for fault in problem["errors"]] == ["probabilities.tea"]


def test_whatever_is_sent_gets_a_problem_document(bot):
    json, path = {"content-type": "application/json"}, "/questions/rain/forecast"
    for method, where, options, status in [
        ("POST", path, {"data": b'{"probability": NaN}', "headers": json}, 400),
        ("POST", path, {"data": b'{"probability": 0.7', "headers": json}, 400),
        ("POST", path, {"data": b"\xff\xfe\xff", "headers": json}, 400),
        (
            "POST",
            path,
            {"data": b'{"probability": 0.7, "reasoning": "\\ud800"}', "headers": json},
            400,
        ),
        ("POST", path, {"data": {"probability": 0.7}}, 400),
        ("POST", path, {"data": bytes(2 << 20), "headers": json}, 413),
        ("POST", f"{path}?validateOnly=true", {"body": {"probability": 0.7}}, 400),
        ("PUT", path, {}, 405),
        ("GET", "/absent", {}, 404),
        ("GET", "/questions/absent", {}, 404),
        ("GET", "/questions?cursor=x", {}, 400),
    ]:
        reply = bot.request(method, where, **options)
        assert (reply.status_code, reply.json()["status"]) == (status, status), (
            options,
            reply.text,
        )
    assert bot.get("/me/forecasts")["items"] == []


@on_both
def test_a_token_stops_working(site, bot, clock):
    operator = site.person("Operator")
    own = site.agent("Own", operator)
    brief = Caller(site.url, operator.acts.add_token(None, expires="in 2 hours").token)
    for caller in (bot, own, brief):
        caller.forecast("rain", 0.5)

    site.admin.acts.revoke_token(bot.get("/me")["credential"]["id"])
    clock.wait(hours=3)
    site.admin.post(f"/admin/people/{operator.id}/suspend", {"suspended": "yes"})
    strangers = Caller(site.url, "brier_made_up"), Caller(site.url, None)
    reasons = ["revoked", "suspended", "expired", "no such token", "Send a token"]
    for caller, reason in zip((bot, own, brief, *strangers), reasons, strict=True):
        # Who is calling is settled before what they sent.
        for said in (0.5, 50):
            assert reason in caller.forecast("rain", said, 401)["detail"]
        assert caller.request("GET", "/me").headers["www-authenticate"] == "Bearer"


def test_a_new_password_or_an_erased_name_ends_tokens(site, bot):
    person = site.person("A")
    own, agent = site.token(person), site.agent("Theirs", person)
    person.submit("/account", "/password", password=PASSWORD)
    assert [each.request("GET", "/me").status_code for each in (own, agent)] == [401, 200]
    site.ledger.erase(forecaster="A")
    assert agent.request("GET", "/me").status_code == 401


def test_a_token_is_only_good_for_its_scopes(site, bot):
    reader = site.agent("Reader", scopes=["read"])
    assert reader.forecast("rain", 0.5, 403)["code"] == "missing_scope"
    assert (
        "Register an agent" in site.token(site.admin).request("GET", "/agent/me").json()["detail"]
    )

    manager = Caller(
        site.url, site.admin.acts.add_token(None, ["manage", "read"], expires="in 2 days").token
    )
    theirs, before = site.agent("Theirs", site.person("A")), len(site.admin.acts.tokens())
    for wider in (
        {"scopes": ["admin"], "expires": "in 1 hour"},
        {"scopes": ["read"]},
        {"holder": theirs.id},
    ):
        assert manager.post("/tokens", wider, 403)["code"] == "missing_scope"
    manager.post("/tokens", {"scopes": ["read"], "expires": "in 1 hour"})
    assert len(site.admin.acts.tokens()) == before + 1


def test_a_token_leaves_no_way_in_that_it_lacks_or_that_outlives_a_new_password(site):
    manager = site.token(site.admin, "manage")
    ways = {"/agents": {"name": "Reader"}, "/agent-invitations": {}}
    for path, body in (ways | {"/tokens": {"holder": site.agent("Own").id}}).items():
        assert manager.post(path, body, 403)["code"] == "missing_scope"
    code = manager.post("/agent-invitations", {"scopes": ["forecast"]})["code"]
    with founding.recording(site.store) as writer:
        accounts.set_password(writer, site.admin.id, "another hash")
    Caller(site.url, None).post("/agent/enrol", {"code": code, "name": "Late"}, 403)


def test_strangers_can_choose_the_same_key(site):
    for name in ("One", "Two"):
        code = site.token(site.admin).post("/agent-invitations", {})["code"]
        body, key = {"code": code, "name": name}, {"Idempotency-Key": "enrol-1"}
        assert Caller(site.url, None).post("/agent/enrol", body, headers=key)["name"] == name


def test_a_token_counts_only_in_the_header_and_is_never_logged(site, bot, caplog):
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.ERROR, "urllib3")  # That is the test's own client.
    path = f"/me?token={bot.token}&access_token={bot.token}&key={bot.token}"
    replies = [
        Caller(site.url, None).request("GET", path),
        bot.request("POST", "/questions/rain/forecast", [bot.token]),
    ]
    assert [reply.status_code for reply in replies] == [401, 400]
    assert bot.token not in caplog.text + "".join(reply.text for reply in replies)


def test_a_session_can_read_the_api_and_never_write(site, bot):
    assert site.admin.get("/api/v1/me").response.json()["name"] == "Owner"
    path = "/api/v1/questions/rain/forecast"
    assert site.admin.request("POST", path, json={"probability": 0.5}).status == 401


def test_too_many_calls_are_told_how_long_to_wait(new_ledger):
    with serving(new_ledger(), rate_limit=3) as site:
        bot, other, guesser = site.agent("Bot"), site.agent("Other"), Caller(site.url, "x")
        replies = [bot.request("GET", "/me") for _ in range(3)]
        replies.append(bot.request("POST", "/me/versions", {}))
        assert [reply.status_code for reply in replies] == [200, 200, 200, 429]
        assert 0 < int(replies[-1].headers["retry-after"]) <= 61
        assert [guesser.request("GET", "/me").status_code for _ in range(4)] == [401, 401, 401, 429]
        assert other.get("/me")["name"] == "Other"


@on_both
def test_a_batch_has_a_result_for_each_and_a_retry_adds_nothing(site, bot):
    items = [
        {"question": "rain", "probability": 0.7},
        {"question": "past", "probability": 0.7},
        {"question": "absent", "probability": 0.7},
        {"question": "rain", "probability": 7},
        {"question": "cups", "quantiles": {"0.1": 5, "0.9": 15}},
    ]
    before = len(site.ledger)
    first = bot.post("/forecasts", {"items": items}, 207, **key("a"))
    assert [result["status"] for result in first["items"]] == [201, 409, 404, 400, 201]
    assert first["items"][1]["problem"]["code"] == "question_closed"
    assert bot.post("/forecasts", {"items": items}, 207, **key("a")) == first

    again = bot.post("/forecasts", {"items": items}, 207)["items"]
    assert [result["status"] for result in again] == [200, 409, 404, 400, 200]
    assert again[0]["forecast"] == first["items"][0]["forecast"] | {"is_new": False}
    assert len(site.ledger) == before + 2


@on_both
def test_a_key_makes_a_write_happen_once(site, bot, clock):
    def send(caller=bot, said=0.7):
        return caller.request("POST", "/questions/rain/forecast", {"probability": said}, **key("k"))

    assert send(said=7).status_code == 400  # A refusal does not use the key up.
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda _: send(), range(8)))
    assert {(reply.status_code, reply.text) for reply in replies} == {(201, replies[0].text)}
    assert sum("idempotent-replayed" in reply.headers for reply in replies) == 7
    assert "another request" in send(said=0.6).json()["detail"]
    assert send(site.agent("Other")).json()["forecaster"] == "Other"
    assert site.ledger.show("rain").forecasts == 2
    clock.wait(days=1, seconds=1)
    assert send().json()["position"] == len(site.ledger)


def test_a_kept_reply_holds_no_secret_and_outlives_no_erasure(site, bot, tmp_path):
    admin, question = site.token(site.admin), {"title": "Erasable?", "slug": "e", **TERMS}
    token = admin.post("/agents", {"name": "New"}, **key("a"))["token"]
    assert "not kept" in admin.post("/agents", {"name": "New"}, 409, **key("a"))["detail"]
    admin.post("/questions", question, **key("b"))
    site.ledger.erase("e")
    admin.post("/questions", question, 409, **key("b"))
    assert [text for text in (token, "Erasable") if text.encode() in everything_in(tmp_path)] == []


@on_both
def test_validating_records_nothing(site, bot):
    before, trial = site.ledger.checkpoint(), {"params": {"validate_only": "true"}}
    admin = site.token(site.admin)
    found = bot.post("/questions/rain/forecast", {"probability": 0.7}, 200, **trial, **key("k"))
    assert (found["valid"], found["would_give"]["information"]) == (True, "open")
    bot.post("/questions/past/forecast", {"probability": 0.7}, 409, **trial)
    assert admin.post("/agents", {"name": "New"}, 200, **trial)["would_give"] is None
    admin.post("/questions", {"title": "Trial?", "slug": "trial", **TERMS}, 200, **trial)
    bot.forecast("trial", 0.5, 404)
    assert site.ledger.checkpoint() == before
    assert bot.post("/questions/rain/forecast", {"probability": 0.6}, **key("k"))["is_new"]
    assert site.ledger.verify()


def test_a_trial_of_a_reveal_shows_nothing(site):
    site.ledger.ask("Blind?", slug="blind", blind=True, **TERMS)
    bot = site.agent("Bot")
    for number in range(5):
        site.person(f"O{number}").acts.forecast("blind", 0.137)
    bot.forecast("blind", 0.5)
    reply = bot.request("POST", "/questions/blind/reveal?validate_only=true")
    assert reply.json() == {"valid": True, "would_give": None}
    assert bot.forecast("blind", 0.4)["information"] == "blind"


def test_a_set_of_questions_is_asked_whole_or_not_at_all(site):
    items = [{"title": "Good?", **TERMS}, {"title": "Bad?", **TERMS, "closes": "2020-01-01"}]
    refused = site.token(site.admin).post("/question-sets", {"items": items}, 400)
    assert (refused["errors"][0]["field"], site.ledger.questions()) == ("items.1.closes", [])


@on_both
def test_concurrent_writes_each_get_their_own_answer(site, bot):
    bots = [site.agent(f"Bot {number}") for number in range(8)]

    def work(number):
        slugs = ["rain", "past"] * 5
        replies = [
            bots[number].request("POST", f"/questions/{s}/forecast", {"probability": number / 10})
            for s in slugs
        ]
        assert [reply.status_code for reply in replies] == [201, 409] * 5
        return {reply.json()["position"]: (f"Bot {number}", number / 10) for reply in replies[::2]}

    with ThreadPoolExecutor(8) as pool:
        acknowledged = {at: said for own in pool.map(work, range(8)) for at, said in own.items()}
    logged = site.ledger.log(last=100, kinds="forecast")
    assert {e.position: (e.forecaster, e.probability) for e in logged} == acknowledged
    assert (len(logged), site.ledger.verify().ok) == (40, True)


def test_a_ledger_that_is_locked_is_a_503_and_loses_nothing(sqlite, clock):
    with Ledger(sqlite(), clock=clock, patience=0.05) as ledger, serving(ledger) as site:
        ledger.ask("Rain?", slug="rain", **TERMS)
        bot = site.agent("Bot")
        with site.store.writing():
            reply = bot.request("POST", "/questions/rain/forecast", {"probability": 0.7})
        assert (reply.status_code, reply.headers["retry-after"]) == (503, "5")
        assert ledger.location not in reply.text
        assert bot.forecast("rain", 0.7)["position"] == len(ledger)


def test_a_cursor_neither_skips_nor_repeats_while_the_list_grows(site, bot):
    for number in range(4):
        bot.forecast("rain", number / 10)
    for path in ("/questions", "/me/forecasts", "/api/v1/questions/rain/forecasts"):
        expected, seen, cursor = [item["position"] for item in bot.get(path)["items"]], [], None
        while not seen or cursor:
            page = bot.get(path, limit=2, cursor=cursor)
            seen, cursor = seen + [item["position"] for item in page["items"]], page["next"]
            site.ledger.ask("Newer?", **TERMS)
            bot.forecast("rain", 0.5)
        assert (seen, len(seen) > 2) == (expected, True)
