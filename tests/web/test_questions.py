import json
from datetime import UTC, date, datetime

import feedparser
import icalendar
import pytest
from pytest import approx

import brierbook
from tests.sites import TERMS, on_both, serving

SHAPES = {
    "binary": ({}, {"chance_0": "70"}, {"outcome": "yes"}, "70% chance"),
    "choice": (
        {"options": "tea\njuice\nwater"},
        {"chance_0": "50", "chance_1": "30", "chance_2": "20"},
        {"outcome": "option:juice"},
        "50% tea",
    ),
    "numeric": (
        {"range_min": "1", "range_max": "1000", "logarithmic": "yes", "open_upper": "yes"},
        {"level-0.1": "10", "level-0.5": "40", "level-0.9": "200"},
        {"outcome": "value", "value": "33"},
        "80% between 10",
    ),
    "discrete": (
        {"range_min": "0", "range_max": "10"},
        {"level-0.1": "2", "level-0.5": "4", "level-0.9": "7"},
        {"outcome": "value", "value": "3"},
        "4 80% between 2 and 7",
    ),
    "date": (
        {"range_min": "2031-04-01", "range_max": "2031-12-31"},
        {"level-0.1": "2031-05-01", "level-0.5": "2031-06-15", "level-0.9": "2031-09-01"},
        {"outcome": "value", "value": "2031-07-04"},
        "Jun 2031 80% between",
    ),
}


@on_both
@pytest.mark.parametrize("kind", SHAPES)
def test_each_type_from_asking_to_its_score(site, clock, kind):
    terms, said, outcome, shown = SHAPES[kind]
    person, at = site.person("A"), f"/questions/{site.admin.ask(type=kind, **terms)}"
    assert shown in person.submit(at, "/forecast", **said).text
    again = person.submit(at, "/forecast", reasoning="The form was filled with the last one")
    first, second = (event["value"] for event in person.json(at, "forecasts"))
    assert (again.status, first) == (200, second)
    clock.wait(days=12)
    person.submit(at, "/resolve", evidence="Seen", **outcome)
    site.admin.approve_all()
    [scores] = person.json(at, "scores")
    assert scores["brier"] == approx({"binary": 0.09, "choice": 0.39}.get(kind))
    assert scores["baseline"] is not None
    assert person.get(f"{at}?format=svg&chart=chart-1").response.text.startswith("<svg")
    assert len(person.json(f"/people/{person.id}", "questions")) == 1


@pytest.mark.parametrize(
    ("fields", "at_fault", "words"),
    [
        ({"criteria": " "}, "criteria", "Fill this in"),
        ({"closes": "the twelfth of never"}, "closes", "twelfth"),
        ({"closes": "2020-01-01"}, "closes", "has passed"),
        ({"opens": "2031-04-01"}, "opens", "before it closes"),
        ({"hidden_until": "2031-04-01"}, "hidden_until", "while the question is open"),
        ({"weight": "heavy"}, "weight", "number"),
        ({"type": "choice", "options": "tea\nTea"}, "options", "the same"),
        ({"type": "numeric", "range_min": "9", "range_max": "1"}, "range_min", "range"),
    ],
)
def test_an_error_stands_beside_its_field_and_keeps_what_was_typed(site, fields, at_fault, words):
    typed = TERMS | {"title": "Kept?", "source": "Line one", "blind": "yes"} | fields
    if "hidden_until" in fields:
        del typed["blind"]
    reply = site.admin.submit("/questions/new", **typed)
    assert list(reply.errors) == [at_fault]
    assert words in reply.errors[at_fault]
    assert "brierbook" not in reply.text
    assert "--" not in reply.text
    assert reply.page.find(id="new-title")["value"] == "Kept?"
    assert site.ledger.questions() == []


def test_a_bad_forecast_is_explained(site, clock):
    question = site.admin.ask(type="choice", options="tea\njuice")
    at = f"/questions/{question}"
    assert (
        "0 to 100"
        in site.admin.submit(at, "/forecast", chance_0="170", chance_1="5").errors["chance-0"]
    )
    assert "sum" in site.admin.submit(at, "/forecast", chance_0="70", chance_1="70").text
    clock.wait(days=12)
    late = site.admin.post(
        f"{at}/forecast", {"chance-0": "50", "chance-1": "50", "reasoning": "Long thought"}
    )
    assert late.status == 409
    assert "closed on Fri 14 March 2031" in late.text
    assert "Long thought" in late.text


def test_declarations_withdrawal_and_a_receipt(site, file):
    person, question = site.person("A"), site.admin.ask()
    page = person.forecast(question, "62.5", assisted="yes", opt_out="yes")
    assert "made in the open, research-assisted, out of their Peer average" in page.text
    assert page.page.find("input", {"name": "opt_out"}) is None
    receipt = person.get(page.page.find("a", string="Receipt")["href"]).response.json()
    assert (
        "forecast of 0.625 by “A”" in brierbook.verify(receipt, key=site.ledger.key).checks[0].text
    )
    cohorts = person.json(f"/questions/{question}", "cohorts")
    assert [row["cohort"] for row in cohorts] == ["Everyone", "Humans", "Research-assisted"]
    person.submit(f"/questions/{question}", "/withdraw")
    assert person.json(f"/questions/{question}")["consensus"] is None

    def checked(document):
        return person.submit("/proofs", "/verify", files={"file": ("r.json", json.dumps(document))})

    assert "The receipt holds" in checked(receipt).text
    receipt["entries"][0]["entry"]["value"]["probability"] = "0.9"
    assert "does not hold" in checked(receipt).text
    assert "file" in checked([]).errors


def test_a_revision_needs_a_reason_and_shows_the_earlier_text(site, clock):
    author, other = site.person("Author", "author"), site.person("Other", "author")
    at = f"/questions/{author.ask(criteria='Any build', opens='2031-03-05')}"
    assert author.post(f"{at}/forecast", {"chance-0": "5"}).status == 409
    assert author.submit(f"{at}/revise", criteria="Any green build").status == 200
    clock.wait(days=2)
    assert "reason" in author.submit(f"{at}/revise", criteria="A tag").errors
    assert other.submit(f"{at}/revise", criteria="Mine", reason="Why not").status == 403
    text = author.submit(f"{at}/revise", criteria="A tag", reason="It was vague").text
    assert "What decides it Revise A tag" in text
    assert "It was vague Earlier criteria Any green build" in text
    assert "It was vague" in other.get("/corrections").text
    clock.wait(days=12)
    assert author.submit(f"{at}/revise", criteria="The opposite", reason="Late").status == 409


def test_a_domain_takes_the_known_spelling_but_can_be_respelt(site):
    first, second = site.admin.ask(domain="ai"), site.admin.ask(domain="AI")
    assert site.ledger.show(second).domain == "ai"
    site.admin.submit(f"/questions/{first}/revise", domain="AI", reason="It is an acronym")
    assert site.ledger.show(first).domain == "AI"


def test_many_are_asked_from_a_table_or_none(site):
    def upload(rows):
        table = "Question;Due;Criteria;Source;Category;Options;Min;Max;Blind\n" + rows
        return site.admin.submit("/questions/upload", files={"file": ("q.csv", table)})

    good = "Snow?;2031-04-01;c;s;d;;;;ja\n"
    good += "Drink?;2031-04-01;c;s;d;tea|juice;;;\nSales?;2031-04-01;c;s;d;;0;9;\n"
    refused = upload(good + "Late?;2020-01-01;c;s;d;;;;\nVague?;2031-04-01;;s;d;;;;\n")
    assert "Line 5: The close" in refused.text
    assert "Line 6: It has no criteria" in refused.text
    assert site.ledger.questions() == []
    upload(good)
    asked = [(q.type, q.blind) for q in site.ledger.questions()]
    assert asked == [("binary", True), ("choice", False), ("numeric", False)]
    assert "running already" in upload(good).text


def test_a_deadline_is_the_same_day_everywhere(new_ledger, tmp_path):
    with serving(ledger := new_ledger(timezone="America/Los_Angeles")) as site:
        question = site.admin.ask(closes="2031-03-14")
        site.admin.submit("/account", name="Owner", timezone="Asia/Tokyo")
        for path in ("/questions", f"/questions/{question}", f"/questions/{question}/revise"):
            assert "14 March 2031" in site.admin.get(path).text
        assert "15 Mar 2031, 16:00 JST" in site.admin.get(f"/questions/{question}").text
        [event] = icalendar.Calendar.from_ical(site.admin.get("/due.ics").response.content).events
        assert event.start == date(2031, 3, 14)
    assert ledger.show(question).closes_at == datetime(2031, 3, 15, 7, tzinfo=UTC)
    ledger.export(tmp_path / "out")
    assert ",2031-03-15T07:00:00Z,2031-03-14," in (tmp_path / "out" / "questions.csv").read_text()


def test_a_time_is_shown_with_its_zone(site, clock):
    clock.now = datetime(2031, 12, 20, tzinfo=UTC)
    person = site.person("A", "author", "reviewer")
    question = person.ask(closes="2032-02-01")
    clock.wait(days=13)
    person.propose(question, "yes", known_at="2032-01-01T01:30Z")
    site.ledger.approve(site.ledger.proposals()[0])
    person.submit("/account", timezone="America/New_York")
    assert "Known 31 Dec 2031, 20:30 EST" in person.get(f"/questions/{question}").text


@on_both
def test_search_and_filters(site, clock):
    ask = site.admin.acts.ask
    soon = ask("Will it snow 100%?", closes="2031-03-05", domain="weather")
    ask("Which drink?", closes="2031-05-01", domain="shop", options=["tea", "juice"])
    ask("Will it rain?", closes="2031-04-01", domain="weather", criteria="At the Airport")
    ask("Later?", closes="2031-06-01", opens="2031-05-01")
    site.admin.acts.forecast(soon, 0.5)
    clock.wait(days=5)

    def titles(query):
        return [q["title"][:9] for q in site.admin.json(f"/questions?{query}", "questions")]

    assert titles("status=open") == ["Will it r", "Which dri"]
    assert titles("status=overdue") == titles("mine=yes") == titles("q=100%25") == ["Will it s"]
    assert titles("status=upcoming") == ["Later?"]
    assert titles("domain=weather&mine=no") == titles("q=airport+WILL") == ["Will it r"]
    assert titles("type=choice") == ["Which dri"]
    assert "Clear the filters" in site.admin.get("/questions?q=%25%25%25x").text
    home = site.admin.json("/")
    assert [len(home[name]["items"]) for name in ("overdue", "closing", "open")] == [1, 0, 2]


def test_pages_of_questions_neither_overlap_nor_skip(site):
    site.ledger.import_([{"question": f"q{n}", "probability": 0.5} for n in range(65)])
    seen, path = [], "/questions?format=json"
    while path:
        document = site.admin.get(path).response.json()
        seen, path = seen + [q["slug"] for q in document["questions"]["items"]], document["next"]
    assert seen == [f"q{n}" for n in reversed(range(65))]


def test_comments_come_ten_at_a_time_and_a_vote_returns_to_its_own(site):
    def shown(reply):
        return [each.text.strip() for each in reply.page.select(".comment .prose")]

    def follow(reply, words):
        return reader.get(reply.page.find("a", string=words)["href"])

    reader, at = site.person("Reader"), f"/questions/{site.admin.ask()}"
    for number in range(21):
        site.admin.post(f"{at}/comments", {"comment": f"No. {number}"})
    said = [f"No. {number}" for number in reversed(range(21))]
    second = follow(first := reader.get(at), "Older comments")
    third = follow(second, "Older comments")
    assert list(map(shown, (first, second, third))) == [said[:10], said[10:20], said[20:]]
    assert shown(follow(third, "Newer comments")) == said[10:20]
    every = reader.json(at, "comments")
    assert len(every) == 21
    voted = reader.post(f"{at}/comments/{every[15]['position']}/vote", {"vote": "up"})
    assert shown(voted) == said[10:20]


def test_comments_votes_and_their_board(site):
    writer, *readers = map(site.person, "ABC")
    at = f"/questions/{site.admin.ask()}"
    writer.submit(at, "/comments", comment="A **good** point")
    for reader, votes in zip(readers, (["up", "up"], ["down", "up"]), strict=True):
        for vote in votes:
            reader.submit(at, "/vote", vote=vote)
    [comment] = writer.json(at, "comments")
    assert comment["votes"] == 2
    own = f"{at}/comments/{comment['position']}"
    assert writer.post(f"{own}/vote", {"vote": "up"}).status == 409
    # One comment with two votes is an index of 1, and a third of the way to 2.
    [standing] = writer.json("/boards?board=comments", "human")
    assert (standing["name"], standing["score"]) == ("A", 1.33)
    assert readers[0].post(f"{own}/erase").status == 403
    assert "This comment was erased" in site.admin.submit(at, "/erase").text
    assert "human" not in writer.json("/boards?board=comments")


def test_feeds_need_a_key_on_a_private_site(site):
    person, question = site.person("A"), site.admin.ask("Tea & <cake>; ok?")
    person.propose(question, "yes")
    site.admin.approve_all()
    site.admin.ask("Open?", closes="2031-03-14T17:00Z")
    assert site.visitor.get("/feed.atom").status == site.visitor.get("/due.ics?key=x").status == 403
    news, due = (f["value"] for f in person.submit("/account", "/feeds").page.select("[readonly]"))
    feed = feedparser.parse(site.visitor.get(news).response.content)
    titles = ["Open?", "Resolution (yes): Tea & <cake>; ok?", "Tea & <cake>; ok?"]
    assert (feed.bozo, [entry.title for entry in feed.entries]) == (False, titles)
    [event] = icalendar.Calendar.from_ical(site.visitor.get(due).response.content).events
    assert (event["summary"], event.start) == (
        "Closes: Open?",
        datetime(2031, 3, 14, 17, tzinfo=UTC),
    )
    assert site.visitor.get(news.replace("feed.atom", "questions")).path.startswith("/sign-in")


def test_one_line_shows_what_it_understood_before_recording(new_ledger):
    with serving(ledger := new_ledger()) as site:
        preview = site.admin.submit("/", "/predict", sentence="Will we ship by Friday? 70%")
        assert ("7 March 2031" in preview.text, ledger.questions()) == (True, [])
        fields = {field["name"]: field["value"] for field in preview.page.select("main input")}
        question = site.admin.post("/predict", fields).number
        assert (
            "Self-resolved"
            in site.admin.submit(f"/questions/{question}", "/resolve", outcome="yes").text
        )
    assert ledger.board()["me"].brier.value == approx(0.09)


def test_a_file_is_scored_without_being_kept_or_previewed_and_imported(site):
    table = "forecaster,question,probability,outcome\nA,q,0.8,yes\nA,r,lots,no\n"
    person, before = site.person("B"), len(site.ledger)
    report = person.submit("/upload", "/score", files={"files": ("../a.csv", table)})
    assert "0.040" in report.response.text
    assert "sandbox" in report.headers["content-security-policy"]
    as_json = person.submit(
        "/upload", "/score", files={"files": ("a.csv", table)}, **{"as": "json"}
    )
    assert as_json.response.json()["rows"]["skipped"][0]["file"] == "a.csv"
    assert (
        person.submit("/upload", "/score", files={"files": ("a.csv", b"\0\1")})
        .errors["files"]
        .startswith("a.csv")
    )
    sent = {"files": {"file": ("a.csv", table)}, "population": "human"}
    assert (
        "Would add 1 forecast"
        in site.admin.submit("/upload", "/import", action_="preview", **sent).text
    )
    assert len(site.ledger) == before
    assert (
        "different reviewer"
        in site.admin.submit("/upload", "/import", action_="import", **sent).text
    )
