"""The resolver and foresight on the site, in the API and as scheduled jobs."""

import brierbook
from brierbook.web.scheduler import run_due
from tests.sites import TERMS
from tests.stand_ins import Answer

ABOVE = "ecb EUR/USD > 1.15 on 2031-03-07"


def test_the_daily_job_proposes_and_a_reviewer_sees_its_evidence(site, world, clock):
    world.rates, api = {"2031-03-07": {"USD": 1.2}}, site.token(site.admin)
    assert "resolver" not in run_due(site.state)
    refused = site.admin.submit("/questions/new", title="Up?", **TERMS, criterion="ecb up")
    assert "EUR/USD" in refused.errors["criterion"]
    question = site.admin.ask(criterion=ABOVE)
    clock.wait(days=5)
    assert ("resolver" in run_due(site.state), run_due(site.state)) == (True, [])

    reviewer = site.person("R", "reviewer")
    assert "The resolver proposes yes" in reviewer.get("/review").text
    assert "2031-03-07 1.2" in reviewer.get("/review").text
    reviewer.approve_all()
    assert "Proposed by The resolver Approved by R" in site.admin.get(f"/questions/{question}").text
    metrics = api.get("/metrics/resolution")
    assert (metrics["reviewed"], metrics["automatic_rate"]["value"]) == (1, 0)
    assert [each["outcome"] for each in api.get("/resolver/attempts")["items"]] == ["yes"]


def test_a_policy_is_switched_on_the_site_and_spares_a_crisis(site, world, clock):
    world.rates, reviewer = {"2031-03-07": {"USD": 1.2}}, site.person("R", "reviewer")
    plain, crisis = (site.admin.ask(title, criterion=ABOVE) for title in ("One?", "Two?"))
    assert "in the name of R" in reviewer.submit("/resolver", "/policy").text
    assert site.person("F").post(f"/questions/{crisis}/crisis").status == 403
    reviewer.submit(f"/questions/{crisis}", "/crisis")
    clock.wait(days=5)
    run_due(site.state)
    assert "by a standing policy" in reviewer.get(f"/questions/{plain}").text
    assert "waits for a reviewer" in reviewer.get(f"/questions/{crisis}").text


def test_each_prediction_links_to_its_proof_of_time(site, world, clock):
    site.choose(public=True)
    site.admin.submit("/foresight", subject="<b>Examplin</b>", object="=Fever")
    site.token(site.admin).post(
        "/foresight/predictions", {"items": [{"subject": "A", "object": "B"}]}
    )
    world.register("<b>examplin</b>", ["=fever"], "2031-03-04")
    clock.wait(days=2)
    assert ("trials" in run_due(site.state), world.requests) == (False, [])
    site.admin.submit("/admin", "/site", trials="yes")
    assert run_due(site.state) == ["trials"]

    card = site.visitor.get("/api/predictions/monitoring-count").response.json()
    assert (card["prospectiveHits"], card["prospectiveEligible"], card["hitRate"]) == (1, 2, 0.5)
    page = site.visitor.get("/foresight")
    assert "1 of 2 eligible pairs" in page.text
    assert "<b>Examplin</b>" in page.text
    receipts = [site.visitor.get(a["href"]) for a in page.page.select("a[href^='/receipts']")]
    assert [bool(brierbook.verify(each.response.json())) for each in receipts] == [True, True]
    assert "'=Fever" in site.visitor.get("/foresight?format=csv&table=pairs").response.text


def test_a_registry_that_fails_is_asked_again_the_next_day(site, world, clock):
    site.choose(trials=True)
    site.ledger.foresight.predict("A", "B")
    world.faults["/trials"] = Answer(403)
    for hours in (0, 1, 24):
        clock.wait(hours=hours)
        run_due(site.state)
    assert len(world.requests) == 2
    assert "trials job last failed" in site.admin.get("/admin").text
