"""No outcome counts in a shared ledger until a different reviewer has approved it."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from pytest import approx

import brierbook
from brierbook import BrierbookError
from tests.sites import on_both


def briers(ledger):
    return {card.name: card.brier.value for card in ledger.board() if card.brier}


def code_of(action, *arguments):
    with pytest.raises(BrierbookError) as caught:
        action(*arguments)
    return caught.value.code


@on_both
def test_a_proposal_counts_only_once_another_reviewer_approves(site, tmp_path):
    person, reviewer = site.person("A"), site.person("R", "reviewer")
    at = f"/questions/{(question := site.admin.ask())}"
    person.forecast(question, 80)
    assert "evidence" in reviewer.propose(question, "yes", evidence="").errors
    assert "waits for a different reviewer" in reviewer.propose(question, "yes").text
    [proposal] = site.ledger.proposals()
    assert reviewer.post(f"/review/{proposal.position}", {"verdict": "approve"}).status == 403
    assert code_of(person.acts.approve, proposal) == "forbidden"
    assert (briers(site.ledger), person.json(f"/people/{person.id}", "questions")) == ({}, [])

    site.admin.approve_all()
    assert briers(site.ledger) == approx({"A": 0.04})
    assert person.json(f"/people/{person.id}", "scorecard")[0]["brier"] == approx(0.04)
    assert "Proposed by R human Approved by Owner human" in person.get(at).text
    assert "approver had forecast" not in person.get(at).text
    assert not site.ledger.show(question).self_resolved
    site.ledger.export(tmp_path / "out", public=True)
    assert brierbook.verify(tmp_path / "out")


def test_an_approver_who_forecast_is_flagged(site):
    question = site.admin.ask()
    site.admin.forecast(question, 80)
    site.person("A").propose(question, "yes")
    assert "You forecast this question" in site.admin.get("/review").text
    site.admin.approve_all()
    assert "The approver had forecast it" in site.admin.get(f"/questions/{question}").text


def test_every_change_to_an_outcome_takes_two_at_every_door(site):
    ledger, reviewer = site.ledger, site.person("R", "reviewer").acts
    row = {"forecaster": "A", "question": "q", "probability": 0.2, "outcome": "no"}
    imported = ledger.import_([row])
    assert (imported.proposed, ledger.import_([row]).entries) == (True, 0)
    steps = [
        (lambda: None, {"A": 0.04}),
        (lambda: ledger.correct("q", "yes"), {"A": 0.64}),
        (lambda: ledger.import_([row], accept_changes=True), {"A": 0.04}),
        (lambda: ledger.annul("q"), {}),
        (lambda: ledger.correct("q", "no"), {"A": 0.04}),
        (lambda: ledger.reopen("q"), {}),
        (lambda: ledger.resolve("q", "yes"), {"A": 0.64}),
        (lambda: ledger.retract(imported.position), {}),
    ]
    for propose, afterwards in steps:
        before = briers(ledger)
        propose()
        [proposal] = ledger.proposals()
        assert (code_of(ledger.approve, proposal), briers(ledger)) == ("forbidden", before)
        reviewer.approve(proposal)
        assert briers(ledger) == approx(afterwards)
    assert ledger.verify()


def test_an_import_is_approved_or_turned_down_as_a_whole(site):
    reviewer = site.person("R", "reviewer")
    rows = [{"question": f"q{n}", "probability": 0.5, "outcome": "yes"} for n in range(40)]
    first, second = (site.ledger.import_(part).position for part in (rows[:35], rows[35:]))
    assert "Approved 35" in reviewer.submit("/review", f"/review/{first}", verdict="approve").text
    assert "Rejected 5" in reviewer.submit("/review", f"/review/{second}", verdict="reject").text
    assert (site.ledger.board()["Owner"].n, site.ledger.import_(rows).entries) == (35, 0)


def test_an_upheld_dispute_annuls_and_edits_nothing(site):
    person, at = site.person("A"), f"/questions/{(question := site.admin.ask())}"
    person.forecast(question, 20)
    person.propose(question, "yes")
    site.admin.approve_all()
    person.submit(at, "/dispute", reason="Too weak")
    [weak] = site.ledger.proposals()
    site.admin.submit("/review", f"/review/{weak.position}", verdict="reject", note="It stands")
    assert briers(site.ledger) == approx({"A": 0.64})
    person.submit(at, "/dispute", reason="The source withdrew it")
    site.admin.approve_all()
    assert (briers(site.ledger), site.ledger.show(question).status) == ({}, "annulled")
    assert "Annulled, and not scored" in person.get(at).text
    kinds = [event["kind"] for event in reversed(person.json(at, "history"))]
    assert kinds[1:] == ["proposal", "resolution", "proposal", "rejection", "proposal", "annulment"]
    assert "Dispute upheld Will it ship? The source withdrew it" in person.get("/corrections").text


@on_both
def test_two_reviewers_racing_give_one_outcome(site):
    question, person = site.admin.ask(), site.person("A")
    proposals = [person.acts.resolve(question, outcome).position for outcome in ("yes", "no")]
    reviewers = [site.person(name, "reviewer") for name in "RS"]

    def approve(reviewer, proposal):
        return reviewer.post(f"/review/{proposal}", {"verdict": "approve"}).status

    with ThreadPoolExecutor() as pool:
        assert sorted(pool.map(approve, reviewers, proposals)) == [200, 409]
    assert (len(site.ledger.log(kinds="resolution")), site.ledger.proposals()) == (1, [])


def test_only_your_own_proposal_can_be_taken_back(site):
    a, b, question = site.person("A"), site.person("B"), site.admin.ask()
    path = f"/questions/{question}/proposals/{a.acts.resolve(question, 'yes').position}/take-back"
    assert (b.post(path).status, len(site.ledger.proposals())) == (403, 1)
    a.submit(f"/questions/{question}", "/take-back")
    assert site.ledger.proposals() == []
