"""The desk's pages: every form, and what coders and resolvers cannot find anywhere."""

import io
import re
import zipfile
from hashlib import sha256
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

import brierbook
from tests.browsing import sign_in, tab
from tests.claims_ledgers import BRIDGE, COLUMN, PAT, add, register
from tests.sites import Caller
from tests.web.test_blind import call_everything, crawl, every_route
from tests.web.test_browser import fill, follow, press, says

EVENT = {"template": "milestone", "area": "society", "proposition": "The bridge opens."}


@pytest.fixture
def staff(site):
    roles = {"first": "coder", "second": "coder", "resolver": "resolver"}
    return SimpleNamespace(**{name: site.person(name, role) for name, role in roles.items()})


def planted_for(client, site):
    """Return the words after "Planted" that somebody can find anywhere on the site or its API."""
    claims = site.ledger.claims
    ids = {
        "entry": range(1, len(site.ledger) + 1),
        "statement": [each.position for each in claims.statements()],
        "event": [each.position for each in claims.events()],
        "speaker": [each.position for each in claims.people()],
        "area": ["society"],
    }
    caller = Caller(site.url, None) if client is site.visitor else site.token(client)
    found = crawl(client, every_route(site, **ids)) | call_everything(caller, question=[], **ids)
    return set(re.findall(r"Planted(\w+)", "".join(found.values())))


@pytest.mark.sweep
def test_each_is_kept_from_what_would_sway_them_on_every_page(site, staff):
    site.choose(public=True)
    first, second = staff.first.acts.claims, staff.second.acts.claims
    for key in ("bridge", "tunnel"):
        register(first, key)
    done = add(first, "PlantedQuote will open this year.", context="PlantedContext")
    for coder in (first, second):
        coder.admit(done, "bridge", note="PlantedNote")
    first.reply(done, "PlantedReply")
    first.cover(PAT, "PlantedTitle")
    first.price("bridge", 0.5, on="2031-03-01", deadline="2031-12-31", link="https://PlantedMarket")
    staff.resolver.acts.claims.resolve("bridge", "no", evidence="PlantedOutcome")
    first.admit(add(first), "tunnel", note="PlantedFirst")

    said = {"Quote", "Context", "Note", "Reply", "Title", "Market"}
    assert planted_for(site.visitor, site) == {*said, "Outcome"}
    assert planted_for(staff.second, site) == said
    assert planted_for(staff.resolver, site) == {"Outcome"}
    coding = site.ledger.claims.worksheet(done).statement.codings[0].position
    assert ('"bin"' in site.visitor.get(f"/receipts/{coding}").response.text) is True
    assert ('"bin"' in staff.resolver.get(f"/receipts/{coding}").response.text) is False


def test_a_form_shows_the_words_behind_each_choice_and_keeps_what_was_refused(site, staff):
    coder, quote = staff.first, "<b>It</b> will open by June and the pier may open next year."
    fields = {"person": PAT, "quote": quote, "said_on": "2031-03-01", "coders": "1"}
    assert (
        "future"
        in coder.submit("/desk/add", **fields | {"said_on": "2032-01-01"}).errors["said_on"]
    )
    at = coder.submit("/desk/add", files={"saved": ("a.html", b"page")}, **fields).path
    assert coder.json(at)["statement"]["sha256"] == sha256(b"page").hexdigest()
    for key in ("bridge", "pier"):
        page = coder.submit(at, "/event", key=key, **EVENT)
    assert quote in page.text
    assert "“by June” gives 2031-06-30" in page.text
    assert "“may” gives C: may, 50%" in page.text

    events = {"event": "bridge", "event_2": "pier"}
    wrong = coder.submit(at, "/admit", **events, deadline_words_2="by Easter")
    assert "not in the quote" in wrong.errors["deadline_words_2"]
    assert wrong.page.select_one("[name=event_2] [selected]")["value"] == "pier"
    assert "pier, by 2032-12-31, bin C" in coder.submit(at, "/admit", **events).text

    correct = coder.get(at).page.select_one("a[href*=corrects]")["href"]
    assert "needs its reason" in coder.submit(correct, "/admit", denies="yes").errors["note"]
    assert "not bridge" in coder.submit(correct, "/admit", denies="yes", note="It turned out").text
    assert "1 statement needs a second read" in coder.submit("/desk", "/scan").text
    coder.submit(at, "/review", text="That was of the wording")
    assert "I did not" in coder.submit(at, "/reply", text="I did not").text
    assert site.ledger.claims.flagged() == []


def test_an_event_outside_the_areas_sends_its_statement_back(site, staff):
    at = f"/desk/statements/{add(staff.first.acts.claims, coders=1)}"
    done = staff.first.submit(at, "/event", **EVENT | {"area": "none"})
    assert ("OUT_OF_AREA" in done.text, site.ledger.claims.events()) == (True, [])


def test_each_form_for_an_event_names_its_duplicate(site, staff):
    coder, warning = staff.first, "nearly that of “<b>bridge</b>”"
    assert "nearly" not in coder.submit("/desk/events", key="<b>bridge</b>", **EVENT).text
    again = coder.submit("/desk/events", key="span", **EVENT)
    assert warning in again.text
    assert warning in coder.submit(again.path, "/revise", readings="A lane", reason="Vague").text
    at = f"/desk/statements/{add(coder.acts.claims)}"
    assert warning in coder.submit(at, "/event", key="crossing", **EVENT).text


def test_search_strings_come_in_by_form_and_are_listed_under_what_was_read(site, staff):
    staff.first.submit("/desk/people", name=PAT, searches="Pat predicts\n<b>Pat</b> AND bridge")
    at = site.ledger.claims.people()[0].position
    staff.first.submit(f"/desk/people?person={at}", "/people", coverage="C")
    heading = site.admin.get(f"/claims/people/{at}").page.find("h2", string="What was read")
    listed = [each.text for each in heading.find_next_sibling("ul").select("li")]
    assert listed == ["Pat predicts", "<b>Pat</b> AND bridge"]


@pytest.mark.parametrize(("denies", "asserts"), [("yes", False), ("no", True)])
def test_the_form_stops_at_another_threshold_until_it_has_the_side(site, staff, denies, asserts):
    coder, claims = staff.first, staff.first.acts.claims
    register(claims, "prices", "Inflation is below 2%.", template="quantity_threshold")
    at = add(claims, "Inflation will rise above 5% by June.", coders=1)
    page = f"/desk/statements/{at}"
    stopped = coder.submit(page, "/admit", event="prices")
    assert "“rise above 5%”, which is not the event's threshold" in stopped.errors["event"]
    coder.submit(page, "/admit", event="prices", denies=denies)
    assert claims.worksheet(at).statement.items[0].asserts == asserts


def test_the_form_keeps_the_side_of_the_words_or_of_the_coding_that_it_corrects(site, staff):
    coder, claims = staff.first, staff.first.acts.claims
    register(claims, "prices", "Inflation is below 2%.", template="quantity_threshold")
    at = add(claims, "I don't think inflation will fall below 2% by June.", coders=1)
    page = f"/desk/statements/{at}"
    assert "admitted: not prices" in coder.submit(page, "/admit", event="prices").text
    for fields in ({"denies": "no"}, {"affiliated": "yes"}):
        correct = coder.get(page).page.select_one("a[href*=corrects]")["href"]
        assert "admitted: prices" in coder.submit(correct, "/admit", note="Irony", **fields).text


def test_people_tables_texts_and_prices_come_in_by_form(site, staff):
    coder, page, claims = staff.first, "/desk/upload", site.ledger.claims
    coder.submit("/desk/people", name=PAT, coverage="B", affiliations="The ferry\nThe port")
    assert claims.people()[0].affiliations == ("The ferry", "The port")
    table = {"file": ("t.csv", f"Speaker,Date,Quote,Happened\n{PAT},2031-01-02,{BRIDGE},no\n")}
    assert coder.submit(page, "/table", files=table).errors["file"].startswith("t.csv, line 2")
    assert (
        "Added 1 statement" in coder.submit(page, "/table", files=table, columns="happened=").text
    )
    found = coder.submit(page, "/texts", files={"files": ("a.md", COLUMN)}, person=PAT)
    assert "1 likely claim went to the coders" in found.text
    coder.submit(page, "/coverage", person=PAT, title="A talk", status="missing")
    assert [row["status"] for row in coder.json(page, "coverage")] == ["missing", "read"]
    assert len(staff.second.json("/desk", "waiting")) == 3

    event = coder.submit("/desk/events", key="bridge", **EVENT).path
    assert "version 2" in coder.submit(event, "/revise", readings="One lane", reason="Unclear").text
    price = {"price": "0.4", "on": "2031-03-01", "deadline": "2031-12-31"}
    assert "from 0 to 1" in coder.submit(event, "/price", **price | {"price": "40"}).errors["price"]
    assert "40% on 2031-03-01" in coder.submit(event, "/price", **price).text

    report = f"/desk/statements/{add(coder.acts.claims, 'I am told that it opens.', coders=1)}"
    coder.submit(report, "/decline")
    assert "It was refuted" in coder.submit(report, "/confirm", confirmed="no", text="Shut").text


def test_a_member_challenges_an_outcome_and_an_admin_freezes_a_release(site, staff, tmp_path):
    assert site.admin.post("/desk/rules/adopt", {"rules": "/etc/hostname"}).status == 400
    assert "general 1.0.0" in site.admin.submit("/desk/rules", "/adopt", rules="general").text
    event = register(staff.first.acts.claims).position
    staff.first.acts.claims.admit(add(staff.first.acts.claims, coders=1), "bridge")
    at, resolver = f"/desk/outcomes/{event}", staff.resolver
    assert "what day" in resolver.submit(at, "/resolve", answer="yes", evidence="Seen").errors["on"]
    resolver.submit(at, "/resolve", answer="yes", on="2031-03-02", evidence="Seen")
    site.person("Reader").submit(f"/desk/events/{event}/challenge", note="That was a trial run")
    challenge = resolver.json("/desk/outcomes", "events")[0]["event"]["rechecks"][0]["position"]
    resolver.submit(at, f"/{challenge}", verdict="overturned", note="So it was")
    assert "had not occurred" in resolver.submit(at, "/resolve", answer="no", evidence="Trial").text

    release = site.admin.submit("/desk/rules", "/freeze", name="first").response.content
    zipfile.ZipFile(io.BytesIO(release)).extractall(tmp_path)
    checks = {c.name: c.status for c in brierbook.verify(tmp_path / "release").checks}
    assert (checks["scores"], checks["release"]) == ("passed", "passed")


def test_from_intake_through_two_coders_and_a_blind_resolver_to_the_published_page(
    browser, site, staff, command, tmp_path
):
    quote = "The bridge will open by February."

    def code(page):
        says(page, "“by February” gives 2031-02-28")
        page.get_by_label("Event", exact=True).select_option("bridge")
        fill(page.locator("form[action$=admit]"), {"Note (optional)": "The road bridge"})
        press(page, "Admit it")

    with tab(browser, site, staff.first, java_script_enabled=False) as page:
        page.goto("/")
        follow(page, "Desk", "Add a statement")
        said = {"Person": PAT, "Said on": "2031-01-10", "Quote": quote}
        fill(page, said | {"Link": "https://example.org/column"})
        press(page, "Add it")
        page.get_by_label("Template").select_option("milestone")
        page.get_by_label("Area").select_option("society")
        fill(page, {"Proposition": "The town's bridge opens.", "Key": "bridge"})
        press(page, "Register it")
        code(page)
        says(page, "hidden until a second coder")

        sign_in(page, site, staff.second)
        page.goto("/desk")
        follow(page, quote)
        assert "The road bridge" not in page.content()
        code(page)
        says(page, "is admitted: bridge, by 2031-02-28, bin A")

        sign_in(page, site, staff.resolver)
        assert page.goto("/claims").status == 403
        follow(page, "Desk", "The town's bridge opens.")
        assert not re.search(f"{PAT}|will open|90%", page.content())
        page.get_by_label("It has not happened").check()
        fill(page, {"Evidence": "No notice of an opening", "Link": "https://example.org/notices"})
        press(page, "Record it")

        assert command("--ledger", site.ledger.location, "publish", tmp_path / "site").status == 0
        page.goto((tmp_path / "site" / "index.html").as_uri())
        for name in (PAT, quote):
            page.get_by_role("link", name=name).first.click()
        for shown in (quote, "90%", "0.810", "first", "second"):
            says(page, shown)
        expect(page.locator("a[href='https://example.org/column']").first).to_be_visible()
        follow(page, "Had not happened by 3 Mar 2031")
        says(page, "No notice of an opening")
    [export] = (tmp_path / "site").rglob("entries.jsonl")
    assert brierbook.verify(export, key=site.ledger.key)
