"""Each service over real HTTP, with each way in which it misleads."""

import json
import logging
import time
from datetime import date
from hashlib import sha256

import pytest

from brierbook.services import web
from tests.claims_ledgers import register
from tests.ledgers import everything_in
from tests.public_services import FRED_KEY, HTML, as_json, seconds
from tests.stand_ins import Answer

MARCH = [
    ("2031-02-01", "2031-03-02", "4.0"),
    ("2031-03-01", "2031-04-04", "4.4"),
    ("2031-03-01", "2031-04-20", "4.6"),
]
RATES = {
    "2031-03-03": {"USD": 1.1, "JPY": 160.0},
    "2031-03-07": {"USD": 1.2, "JPY": 160.01},
    "2031-03-10": {"USD": 1.15, "JPY": 161.0},
}
ONE_DAY = b"date,value\n2031-03-07,7.5\n"
NUMBER = {"range_min": 0, "range_max": 1000}


def said(attempt):
    return attempt.result, attempt.outcome, attempt.confidence


@pytest.mark.parametrize(
    ("vintage", "outcome", "known"),
    [
        ("", "no", "04-04"),
        ("as of 2031-04-19", "no", "04-04"),
        ("as of 2031-04-20", "yes", "04-20"),
    ],
)
def test_fred_gives_the_vintage_that_was_named(tried, world, vintage, outcome, known):
    world.vintages["UNRATE"], world.page_size = MARCH, 1
    attempt = tried(f"fred UNRATE >= 4.5 on 2031-03 {vintage}")
    assert said(attempt) == ("proposed", outcome, "high")
    assert str(attempt.evidence[0].published) == f"2031-{known}"


@pytest.mark.parametrize("rows", [MARCH[:1], [], [("2031-03-01", "2031-04-04", ".")]])
def test_a_value_that_fred_lacks_is_not_yet(tried, world, rows):
    world.vintages["UNRATE"] = rows
    assert said(tried("fred UNRATE >= 4.5 on 2031-03")) == ("not_yet", None, None)


def released(*months):
    return [(f"{month}-01", "2031-04-04", "1") for month in months]


@pytest.mark.parametrize(
    ("months", "when", "expected"),
    [
        (["2030-10", "2031-01"], "on 2031-Q1", ("proposed", "no", "high")),
        (["2030-12", "2031-01"], "on 2031-Q1", ("skipped", None, None)),
        (["2030-10", "2031-01"], "on 2031-01", ("proposed", "no", "medium")),
        (["2031-01"], "on 2031-Q1", ("proposed", "no", "medium")),
        (
            ["2031-01", "2031-02", "2031-03"],
            "any from 2031-01 to 2031-Q1",
            ("proposed", "no", "high"),
        ),
        (["2030-12", "2031-01"], "any from 2031-01 to 2031-Q1", ("not_yet", None, None)),
        (
            ["2030-12", "2031-01", "2031-03"],
            "any from 2031-01 to 2031-03",
            ("proposed", "no", "medium"),
        ),
    ],
)
def test_a_row_stands_only_for_its_own_period(tried, world, months, when, expected):
    world.vintages["S"] = released(*months)
    assert said(tried(f"fred S > 2 {when}")) == expected


def test_a_window_with_days_missing_calls_for_a_reviewer(tried, world):
    world.rates = RATES | {"2031-03-28": {"USD": 1.1}}
    assert "has 1 gap" in tried("ecb EUR/USD > 1.3 any from 2031-03-04 to 2031-03-28").note


def test_the_world_banks_date_does_not_show_that_a_value_is_new(tried, world):
    world.indicators["BRA/X.Y"] = {"2015": 2.5}
    assert said(tried("worldbank BRA/X.Y > 2 on 2015")) == ("proposed", "yes", "medium")


def test_half_of_a_character_stops_no_run(tried, world):
    world.faults["/worldbank"] = Answer(body=b'[{"message":[{"key":"\\ud83d"}]}]')
    assert tried("worldbank BRA/X.Y > 2 on 2030").result == "failed"


def test_missing_pages_do_not_starve_their_host(ledger, tried, world):
    world.pages["data"], world.faults["/web/gone"] = Answer(body=ONE_DAY), Answer(404)
    for n in range(3):
        gone = f"url {world.address('data.example', f'gone{n}')} > 7 on 2031-03-07"
        ledger.ask(f"{n}?", closes="2031-04-30", criterion=gone)
    assert tried(f"url {world.address('data.example', 'data')} > 7 on 2031-03-07").outcome == "yes"


def test_a_release_from_before_the_question_does_not_count(tried, world):
    world.vintages["UNRATE"] = MARCH
    attempt = tried("fred UNRATE >= 3 on 2031-02")
    assert (attempt.result, attempt.evidence[0].stopped_by) == ("skipped", "stale")


@pytest.mark.parametrize(
    ("refusal", "note"),
    [
        (None, "has no series"),
        ("The series does not exist in ALFRED but may exist in FRED.", "keeps no vintages"),
        ("There are 3000 vintage dates. This exceeds the maximum allowed.", "too many vintages"),
    ],
)
def test_freds_refusals_are_told_apart(tried, world, refusal, note):
    world.vintages["UNRATE"] = refusal
    attempt = tried("fred UNRATE >= 4.5 on 2031-03")
    assert (attempt.result, note in attempt.note) == ("failed", True)


@pytest.mark.parametrize("key", [FRED_KEY, "f" * 32])
@pytest.mark.parametrize(
    "fault", [None, Answer(503), Answer(body=b"{", headers={"Content-Length": 9})]
)
def test_the_key_and_freds_numbers_are_kept_nowhere(
    tried, world, ledger, tmp_path, caplog, monkeypatch, key, fault
):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("BRIERBOOK_FRED_KEY", key)
    world.vintages["UNRATE"] = [("2031-03-01", "2031-04-04", "4.987")]
    world.faults = {"/fred": fault} if fault else {}
    attempt = tried("fred UNRATE >= 4.5 on 2031-03")
    assert (attempt.result == "proposed") == (key == FRED_KEY and not fault)
    assert key in world.asked("fred")[0]
    kept = everything_in(tmp_path) + caplog.text.encode()
    assert (b"series_id" in kept, key.encode() in kept, b"4.987" in kept) == (True, False, False)


@pytest.mark.parametrize(
    ("known", "result", "note"),
    [
        ({"2029": 1, "2030": 2.5, "2031": None}, "proposed", "2.5"),
        ({"2028": 9, "2029": 9}, "not_yet", "latest is for 2029"),
        ({"2029": 9, "2030": None}, "not_yet", "latest is for 2029"),
        ({}, "not_yet", "no value"),
        (None, "failed", "Invalid value"),
    ],
)
def test_the_world_bank_gives_only_the_year_that_was_asked(tried, world, known, result, note):
    world.indicators["BRA/X.Y"], world.page_size = known, 1
    attempt = tried("worldbank BRA/X.Y > 2 on 2030")
    assert (attempt.result, note in attempt.note) == (result, True)


def test_an_aggregate_of_the_world_bank_has_no_iso_code(tried, world):
    world.indicators["EU/X.Y"] = {"2030": 2.5}
    assert tried("worldbank EU/X.Y on 2030", **NUMBER).outcome == "2.5"


@pytest.mark.parametrize(
    ("criterion", "expected"),
    [
        ("EUR/USD > 1.2 on 2031-03-07", ("proposed", "no", "high")),  # The blend would be 1.21.
        ("EUR/USD >= 1.2 on 2031-03-07", ("proposed", "yes", "high")),
        ("EUR/USD >= 1.1 on 2031-03-06", ("skipped", None, None)),  # A holiday.
        ("EUR/USD >= 1.1 on 2031-03-11", ("not_yet", None, None)),
        ("USD/JPY > 133.341 on 2031-03-07", ("proposed", "yes", "high")),  # It rounds to 133.34.
        ("EUR/USD > 1.19 any from 2031-03-04 to 2031-12", ("proposed", "yes", "high")),
        ("EUR/USD > 1.3 any from 2031-03-04 to 2031-03-10", ("proposed", "no", "high")),
        ("EUR/USD > 1.3 any from 2031-03-04 to 2031-03-11", ("not_yet", None, None)),
        ("EUR/USD > 1.16 every from 2031-03-04 to 2031-12", ("proposed", "no", "high")),
        ("EUR/USD > 1.12 every from 2031-03-04 to 2031-03-10", ("proposed", "yes", "high")),
        ("EUR/USD > 1 on 2031-03-03", ("proposed", "yes", "medium")),  # The question's own day.
        ("EUR/RUB > 1 on 2031-03-07", ("failed", None, None)),
    ],
)
def test_a_rate_counts_only_for_its_own_date(tried, world, criterion, expected):
    world.rates = RATES
    assert said(tried(f"ecb {criterion}")) == expected


@pytest.mark.parametrize(("over", "outcome"), [("highest", "1.2"), ("lowest", "1.15")])
def test_a_window_gives_a_number(tried, world, over, outcome):
    world.rates = RATES
    assert tried(f"ecb EUR/USD {over} from 2031-03-04 to 2031-03-10", **NUMBER).outcome == outcome


CLOSES = {"2031-03-06T14:30": 10.0, "2031-03-08T02:00": 10.100000381469727, "2031-03-10T14:30": 99}
SPLIT = {"splits": {"1": {"date": seconds("2031-03-09T14:30")}}}


@pytest.mark.parametrize(
    ("chart", "criterion", "expected"),
    [
        # It is the 7th in New York, the close is not the adjusted one, and its noise is dropped.
        ({}, "= 10.1 on 2031-03-07", ("proposed", "yes", "high")),
        ({}, "> 50 on 2031-03-10", ("not_yet", None, None)),  # That day's bar is still live.
        ({"closes": {"2031-03-07T14:30": None}}, "> 5 on 2031-03-07", ("not_yet", None, None)),
        ({"closes": {}}, "> 5 on 2031-03-07", ("not_yet", None, None)),
        ({"events": SPLIT}, "> 5 on 2031-03-07", ("proposed", "yes", "medium")),
        ({"meta": {"currency": "GBp"}}, "> 5 on 2031-03-07", ("proposed", "yes", "medium")),
        ({"meta": {"dataGranularity": "1mo"}}, "> 5 on 2031-03-07", ("failed", None, None)),
        (None, "> 5 on 2031-03-07", ("failed", None, None)),
    ],
)
def test_yahoo(tried, world, monkeypatch, chart, criterion, expected):
    monkeypatch.setenv("BRIERBOOK_YAHOO", "on")
    world.charts = {} if chart is None else {"^ABC": {"closes": CLOSES} | chart}
    assert said(tried(f"yahoo ^ABC {criterion}", days=7)) == expected


def test_yahoo_is_off_until_it_is_asked_for(tried, world):
    assert "BRIERBOOK_YAHOO=on" in tried("yahoo ABC > 5 on 2031-03-07").note
    assert world.requests == []


@pytest.mark.parametrize(
    ("body", "words", "expected"),
    [
        (ONE_DAY, "", "yes"),
        (b"day;low;high\n2031-03-07;1;9\n", " column low", "no"),
        (b'[{"seen":"2031-03-07","value":8}]', " dated by seen", "yes"),
        (b'{"a":{"rows":[{"date":"2031-03-07","value":"8"}]},"b":[1]}', "#/a/rows", "yes"),
        (b'{"daily":{"time":["2031-03-07"],"mm":[7.000000000000000001]}}', "#/daily", "yes"),
        (b"date,value\n2001-01-05,trace\n2031-03-07,9\n", "", "yes"),
        (b"date,value\n2031-03-06,9\n", "", "not_yet"),
        (b"date,value\n2031-03-07,\n", "", "not_yet"),
        (b"date,value\n2031-03-06,9\n2031-03-08,9\n", "", "skipped"),
        (b"date,value\n2031-03-07,1\n2031-03-07,9\n", "", "skipped"),
        (b"date,value\n2031-03-07,nine\n", "", "failed"),
        (b'{"error":"quota"}', "", "failed"),
        (b"<html>Down</html>", "", "failed"),
        (b"", "", "failed"),
    ],
)
def test_any_csv_or_json(tried, world, body, words, expected):
    world.pages["data"] = Answer(body=body)
    attempt = tried(f"url {world.address('data.example', 'data')}{words} > 7 on 2031-03-07")
    assert (attempt.outcome or attempt.result) == expected
    assert attempt.result == "failed" or attempt.evidence[0].sha256 == sha256(body).hexdigest()


def slowly(answer):
    time.sleep(0.3)
    return answer


FAULTS = {
    "took too long": slowly,
    "is asked too often": Answer(429, b"Slow down"),
    "a wait of 7,200 seconds": Answer(429, headers={"Retry-After": "7200"}),
    "is failing (HTTP 503)": Answer(503),
    "something other than its data": Answer(body=b"<html>Outage</html>", headers=HTML),
    "other than its data (HTTP 200)": as_json({"error": "quota"}),
    "an empty page": Answer(),
    "more than the limit": lambda _: Answer(body=(b" " * (1 << 20) for _ in range(17))),
    "a redirect": Answer(302, headers={"Location": "/elsewhere"}),
}
CRITERIA = {
    "fred": "fred UNRATE >= 4.5 on 2031-03",
    "worldbank": "worldbank BRA/X.Y > 2 on 2030",
    "ecb": "ecb EUR/USD > 1 on 2031-03-07",
    "yahoo": "yahoo ABC > 5 on 2031-03-07",
}


@pytest.fixture
def four_services(ledger, world, clock, monkeypatch):
    monkeypatch.setenv("BRIERBOOK_YAHOO", "on")
    world.vintages["UNRATE"], world.indicators["BRA/X.Y"] = MARCH, {"2030": 3}
    world.rates, world.charts["ABC"] = RATES, {"closes": CLOSES}
    for slug, criterion in CRITERIA.items():
        ledger.ask(f"{slug}?", slug=slug, closes="2031-04-30", criterion=criterion)
    clock.wait(days=60)


@pytest.mark.usefixtures("four_services")
@pytest.mark.parametrize("note", FAULTS)
@pytest.mark.parametrize("service", CRITERIA)
def test_a_fault_leaves_the_question_open_and_stops_no_other(
    ledger, world, monkeypatch, service, note
):
    world.faults[f"/{service}"] = FAULTS[note]
    if FAULTS[note] is slowly:
        real = web.fetch

        def impatient(url, **options):
            monkeypatch.setattr(web, "_REPLY_SECONDS", 0.05 if f"/{service}/" in url else 15)
            return real(url, **options)

        monkeypatch.setattr("brierbook.services.public.outside.fetch", impatient)
    found = {attempt.question: attempt for attempt in ledger.resolver.run().attempts}
    failed = found.pop(service)
    assert (failed.result, failed.proposal, ledger.show(service).outcome) == ("failed", None, None)
    assert note in failed.note
    assert [attempt.result for attempt in found.values()] == ["proposed"] * 3


@pytest.mark.parametrize(
    ("service", "body"),
    [
        ("fred", '{"count": 1e9999999, "observations": []}'),
        ("fred", '{"count": 1e99999999999999999999, "observations": []}'),
        ("ecb", '[{"date": "2031-03-07", "base": "EUR", "quote": "USD", "rate": "1e9999999"}]'),
    ],
)
def test_a_number_with_too_many_digits_fails(tried, world, service, body):
    world.faults[f"/{service}"] = Answer(body=body.encode())
    attempt = tried(CRITERIA[service])
    assert attempt.result == "failed"
    assert "too many digits" in attempt.note


def test_retry_after_is_obeyed(tried, world):
    def once(_):
        world.faults.clear()
        return Answer(429, headers={"Retry-After": "17"})

    world.rates, world.faults["/ecb"] = RATES, once
    assert (tried(CRITERIA["ecb"]).result, world.waits) == ("proposed", [17])


def test_one_request_serves_a_series_within_the_rate_limit(ledger, world, clock):
    world.vintages = {f"S{n}": MARCH for n in range(5)}
    for n in range(20):
        criterion = f"fred S{n % 5} >= 4.{n // 2} on 2031-03 {'as of 2031-04-25' * (n % 2)}"
        ledger.ask(f"{n}?", closes="2031-04-30", criterion=criterion)
    clock.wait(days=60)
    outcomes = [attempt.outcome for attempt in ledger.resolver.run().attempts]
    # The first release was 4.4, and 4.6 stood on the 25th.
    assert (outcomes.count("yes"), len(world.requests)) == (5 + 7, 5)
    assert len(world.waits) == 4
    assert min(world.waits) >= 1 / 2


def test_a_service_that_keeps_failing_is_left_alone(ledger, world, clock):
    world.faults["/fred"] = Answer(403)
    for n in range(6):
        ledger.ask(f"{n}?", closes="2031-04-30", criterion=f"fred S{n} > 1 on 2031-03")
    clock.wait(days=60)
    assert (len(ledger.resolver.run().attempts), len(world.requests)) == (6, 3)


def bet(at, before, after, **more):
    return {"createdTime": seconds(at) * 1000, "probBefore": before, "probAfter": after, **more}


BETS = [
    bet("2031-03-01T10:00", 0.5, 0.4),
    bet("2031-03-02T10:00", 0.4, 0.43),
    bet("2031-03-03T10:00", 0.8, 0.8, limitProb=0.8),
    bet("2031-03-04T10:00", 0.43, 0.9),
]
PRICES = {"2031-03-02T10:00": 0.43, "2031-03-04T10:00": 0.9}


@pytest.mark.parametrize(
    ("market", "known", "price", "note"),
    [
        ("https://manifold.markets/Maker/m", {"bets": BETS}, 0.43, ""),
        ("manifold m", {}, None, "no trade"),
        ("manifold m", {"bets": BETS, "outcomeType": "MULTIPLE_CHOICE"}, None, "not one of yes"),
        ("manifold m", {"bets": BETS, "isResolved": True, "resolution": "MKT"}, None, "settled"),
        ("manifold other", {}, None, "has no market"),
        ("polymarket m", {"outcomes": ["No", "Yes"], "prices": PRICES}, 0.43, ""),
        ("polymarket m", {"outcomes": ["Yes", "No"]}, None, "no trade"),
        ("polymarket m", {"outcomes": ["Red", "Blue"]}, None, "not one of yes"),
        (
            "polymarket m",
            {"outcomes": ["Yes", "No"], "prices": PRICES, "status": "resolved"},
            None,
            "settled",
        ),
    ],
)
def test_a_market_gives_a_price_and_never_an_outcome(ledger, world, market, known, price, note):
    world.contracts["m"] = world.tokens["m"] = known
    ledger.ask("Will it?", slug="it", closes="2031-04-30", market=market)
    [priced] = ledger.resolver.run().prices
    assert (priced.probability, note in priced.note) == (price, True)
    assert (ledger.show("it").forecasts, ledger.proposals()) == (bool(price), [])


def test_a_price_is_recorded_when_it_moves_and_is_scored(ledger, world, clock):
    world.contracts["m"] = {"bets": BETS}
    ledger.ask("Will it?", slug="it", closes="2031-03-05", market="manifold m")
    for wait in (0, 1, 24):
        clock.wait(hours=wait)
        ledger.resolver.run()
    assert ledger.show("it").forecasts == 2
    clock.wait(days=3)
    ledger.resolve("it", "yes")
    assert ledger.board(rule="last")["Manifold price"].brier.value == pytest.approx(0.01)


def test_a_claims_price_is_that_of_its_own_day(ledger, world, clock):
    world.contracts["m"] = {"bets": BETS}
    clock.wait(days=5)
    ledger.claims.adopt("general")
    event = register(ledger.claims).key
    found = ledger.claims.price(event, "manifold m", on="2031-03-04", deadline="2031-12-31")
    assert [(p.price, p.quoted_on) for p in found.prices] == [(0.43, date(2031, 3, 4))]


def test_the_doctor_says_which_services_work(command, world):
    world.indicators["WLD/SP.POP.TOTL"], world.contracts["m"] = {"2020": 8}, {}
    world.register("Semaglutide", ["Synthetic fever"], "2020-01-01")
    world.publish("news.example", "Mild")
    run = command("doctor", "--format", "json")
    found = {check["name"]: check["status"] for check in json.loads(run.out)["items"]}
    assert run.status != 0
    assert found == (
        dict.fromkeys(["worldbank", "searxng", "trials"], "passed")
        | dict.fromkeys(["fred", "ecb", "manifold", "polymarket"], "failed")
        | dict.fromkeys(["yahoo", "model"], "unchecked")
    )
    assert "Working: worldbank." in command("doctor", "worldbank").out
