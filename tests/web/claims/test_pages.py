"""The public pages about claims, as the site serves them. Everyone in them is invented."""

import json

import pytest

from brierbook import Ledger
from tests.claims_ledgers import PAT, QUINN, add, fill_claims, register
from tests.language_models import MODEL, scripted_model
from tests.ledgers import Clock
from tests.sites import serving


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    clock, path = Clock(), tmp_path_factory.mktemp("claims") / "claims.db"
    with Ledger.create(path, timezone="UTC", clock=clock, shared=True) as ledger:
        room = fill_claims(ledger, clock)
        room.first.decline(add(room.first, "We will hire two pilots.", coders=1), "CONTROL")
        with serving(ledger) as site:
            site.choose(public=True)
            yield site


def follow(site, path, words):
    [link, *_] = [a for a in site.visitor.get(path).page.select("main a") if words in a.text]
    return link["href"]


def quotes(site, **query):
    page = site.visitor.get("/claims/statements", params=query).page
    return [" ".join(each.text.strip("“”").split()[:3]) for each in page.select(".quote")]


def test_a_line_leads_to_its_quote_source_rules_and_evidence(full):
    page = full.visitor.get("/claims/statements?q=2031-03-20").page
    links = {a.text: a["href"] for a in page.select(".statements a")}
    assert links["Source"] == "https://example.org/a"
    assert (
        "from “by 2031-03-20”"
        in full.visitor.get(links["“The bridge will open by 2031-03-20.”"]).text
    )

    def target(words):
        path, anchor = links[words].split("#")
        return full.visitor.get(path).page.find(id=anchor).text

    assert "will: 90%" in target("90%")
    assert "a full calendar date" in target("20 Mar 2031")
    assert "Page 4" in target("Evidence")
    assert "Brier 0.010" in page.select_one(".item").text
    assert "I meant the footbridge." in page.select_one(".statements .reply").text


def test_statements_can_be_filtered(full):
    quinn = follow(full, "/claims", QUINN).rpartition("/")[2]
    assert quotes(full, person=quinn) == ["The bridge will", "A tram strike"]
    assert quotes(full, person=quinn, show="scored") == ["A tram strike"]
    assert (
        quotes(full, area="economy") == quotes(full, tag="affiliated") == ["Riders will probably"]
    )
    assert quotes(full, q="FERRY RIDERS") == ["Riders will probably"]
    assert quotes(full, show="commitments") == ["We will hire"]
    assert quotes(full, show="void") == ["The bridge will"]
    assert "No statement matches" in full.visitor.get("/claims/statements?person=999").text
    assert full.visitor.get("/claims/statements?show=best").status == 400


def test_reports_are_listed_with_their_confirmation_rate(full):
    text = full.visitor.get("/claims/statements?show=reports").text
    assert "the mayor steps down" in text
    assert "Of the 1 checked so far, 1 was confirmed (100%)" in text


def test_a_statement_that_waits_for_its_second_coder_is_counted_and_not_shown(full):
    [waiting] = [s for s in full.ledger.claims.statements() if "will never open" in s.quote]
    assert full.admin.get(f"/claims/statements/{waiting.position}").status == 404
    assert quotes(full, q="will never open") == []
    assert "3 statements are still to be coded" in full.visitor.get("/claims").text


def test_pages_say_how_a_record_was_coded(full):
    pat, quinn = (full.visitor.get(follow(full, "/claims", name)).text for name in (PAT, QUINN))
    assert ("3 of 4 statements were read by one coder" in pat, "imported" in pat) == (True, False)
    assert "1 of 2 statements was imported already coded" in quinn
    assert "A radio interview" in pat
    assert "Model-labelled" not in pat


def test_pages_say_what_is_model_labelled(site):
    claims = site.ledger.claims
    register(claims)
    at = add(claims, coders=1)
    words = {"probability": "will", "denial": None, "deadline": "this year", "condition": None}
    reading = {"predictions": [{"event": "open"} | words], "reason": None}
    with scripted_model(reading, {"event": 1, "opposite": False}) as (model, _):
        claims.assist(model)
    assert "Every statement was model-labelled" in site.admin.get("/claims").text
    assert "Model-labelled" in site.admin.get("/claims/statements").text
    assert f"{MODEL} model-labelled" in site.admin.get(f"/claims/statements/{at}").text


def test_an_event_shows_everyone_its_history_and_its_recheck(full):
    path = follow(full, "/claims", "The bridge opens")
    text = full.visitor.get(path).text
    for words in (
        PAT,
        QUINN,
        "happened, not due",
        "It was unclear",
        "No notice",
        "has been replaced",
    ):
        assert words in text
    assert ("Challenge this" in text, "Challenge this" in full.admin.get(path).text) == (
        False,
        True,
    )
    area = full.visitor.get("/claims/areas/economy").text
    assert ("Ferry riders" in area, "The bridge" in area) == (True, False)


def test_the_method_is_written_from_the_rulebook_in_force_and_logs_corrections(full):
    text = full.visitor.get("/claims/method").text
    assert "is due 18 months after it was made" in text
    assert "scores their mean, 0.757" in text
    assert "Was: general 1.0.0 Is: quay 1 The beat moves quickly" in text
    assert "Is: bridge occurred on 2031-03-18" in text


def test_a_page_has_the_figures_of_the_command(full):
    card = full.visitor.json(follow(full, "/claims", PAT))["card"]
    assert [card] == json.loads(
        json.dumps(full.ledger.claims.score(person=PAT).to_dict()["people"])
    )


def test_a_resolver_is_kept_from_pages_that_others_have_just_seen(full):
    resolver = full.person("Another resolver", "resolver")
    for path in ("/claims", "/claims/statements", "/claims/statements?format=csv"):
        assert (full.visitor.get(path).status, resolver.get(path).status) == (200, 403)


def test_pages_follow_the_ledger_and_the_day(site, clock):
    assert "Nobody's claims have been recorded" in site.admin.get("/claims").text
    claims = site.ledger.claims
    register(claims)
    claims.admit(add(claims, "The bridge will open by 2031-03-05.", coders=1), "bridge")

    def states():
        return [row["state"] for row in site.admin.json("/claims/statements", "statements")]

    assert states() == ["pending"]
    clock.wait(days=3)
    assert states() == ["unresolved"]
    assert "1 claim is due, with no outcome" in site.admin.get("/claims").text
