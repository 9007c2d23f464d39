"""From a criterion to a score, and who answers for each step."""

from dataclasses import replace

import pytest

from brierbook import BrierbookError
from brierbook.api.member import Member
from brierbook.arena import roles
from brierbook.arena.access import accounts
from brierbook.arena.founding import recording
from brierbook.formats.typed.criteria import read_criterion
from brierbook.proofs.entries import Draft
from tests.archive.test_broken_rules import forged
from tests.ledgers import everything_in
from tests.sites import on_both
from tests.stand_ins import Answer

ABOVE = "ecb EUR/USD > 1.15 on 2031-03-07"


@pytest.fixture
def ledger(new_ledger, world):
    world.rates = {"2031-03-07": {"USD": 1.2}}
    made = new_ledger(shared=True, name="Owner")
    made.ask("Above 1.15?", slug="euro", closes="2031-03-06", criterion=ABOVE)
    made.forecast("euro", 0.8)
    return made


def member(ledger, name, *held):
    with recording(ledger._store) as writer:
        return Member(ledger._store, accounts.enrol(writer, name, held))


@on_both
def test_a_question_goes_from_criterion_to_proposal_approval_and_score(ledger, clock, tmp_path):
    assert (ledger.resolver.run().attempts, ledger.resolver.run().not_due) == ([], 1)
    clock.wait(days=5)
    before = len(ledger)
    [trial] = ledger.resolver.run(dry_run=True).attempts
    assert (trial.outcome, len(ledger)) == ("yes", before)

    [attempt] = ledger.resolver.run().attempts
    [proposal] = ledger.proposals()
    assert (proposal.position, proposal.recorded_by) == (attempt.proposal, None)
    assert (ledger.show("euro").outcome, ledger.resolver.run().attempts) == (None, [])
    member(ledger, "Reviewer", "reviewer").approve(proposal)
    assert ledger.board()["Owner"].brier.value == pytest.approx(0.04)
    assert str(ledger.show("euro").known_at.date()) == "2031-03-07"
    status = ledger.resolver.status()
    assert (status.reviewed, status.automatic, status.attempts) == (1, 0, {"ecb": {"proposed": 1}})
    ledger.export(tmp_path / "public", public=True)
    ledger.rebuild()
    assert ledger.verify()
    assert ledger.resolver.status() == status
    assert b"2031-03-07 1.2" in everything_in(tmp_path / "public")


def test_a_policy_approves_in_its_reviewers_name(ledger, clock):
    with pytest.raises(BrierbookError, match="reviewer"):
        member(ledger, "Plain").resolver.auto(on=True)
    policy = member(ledger, "Reviewer", "reviewer").resolver.auto(on=True)
    clock.wait(days=5)
    ledger.resolver.run()
    approval = ledger.show("euro").history[-1]
    assert (approval.recorded_by, approval.policy) == ("Reviewer", policy.position)
    assert ledger.resolver.status().automatic_rate.value == 1
    assert ledger.verify()


@pytest.mark.parametrize(
    "why", ["switched off", "no reviewer now", "a reviewer again", "a crisis", "reworded", "rival"]
)
def test_what_ends_automatic_approval(ledger, clock, why):
    reviewer = member(ledger, "Reviewer", "reviewer")
    reviewer.resolver.auto(on=True)
    match why:
        case "switched off":
            ledger.resolver.auto(on=False)
        case "no reviewer now":
            with recording(ledger._store) as writer:
                roles.grant(writer, reviewer.person, [])
        case "a reviewer again":
            with recording(ledger._store) as writer:
                roles.grant(writer, reviewer.person, [])
                roles.grant(writer, reviewer.person, ["reviewer"])
        case "a crisis":
            reviewer.resolver.set("euro", crisis=True)
        case "reworded":
            ledger.revise("euro", title="Above 1.25?", reason="A slip")
        case "rival":
            ledger.resolve("euro", "no")
    clock.wait(days=5)
    [attempt] = ledger.resolver.run().attempts
    assert (attempt.result, attempt.automatic, ledger.show("euro").outcome) == ("proposed", 0, None)


@pytest.mark.parametrize("shared", [False, True])
def test_an_authors_own_file_settles_nothing_alone(new_ledger, world, clock, shared):
    ledger, world.pages["a"] = new_ledger(shared=shared), Answer(body=b"date,value\n2031-03-07,9")
    criterion = f"url {world.address('data.example', 'a')} > 1 on 2031-03-07"
    ledger.ask("Mine?", closes="2031-03-06", criterion=criterion)
    ledger.resolver.auto(on=True)
    clock.wait(days=6)
    [attempt] = ledger.resolver.run().attempts
    assert (attempt.confidence, attempt.automatic) == ("high", not shared)


def test_what_was_reopened_is_not_resolved_again_by_itself(new_ledger, world, clock):
    ledger, world.rates = new_ledger(), {"2031-03-07": {"USD": 1.2}}
    ledger.ask("Above?", slug="it", closes="2031-03-06", criterion=ABOVE)
    ledger.resolver.auto(on=True)
    ledger.resolve("it", "yes")
    ledger.reopen("it", reason="The rate is in dispute")
    clock.wait(days=5)
    assert [(a.result, a.automatic) for a in ledger.resolver.run().attempts] == [("proposed", 0)]


def test_a_forecast_from_the_day_of_publication_is_late(ledger, clock):
    ledger.ask("Open?", slug="open", closes="2031-03-31", criterion=ABOVE)
    clock.wait(days=4)
    made = ledger.forecast("open", 0.99)
    reviewer = member(ledger, "Reviewer", "reviewer")
    clock.wait(days=1)
    reviewer.approve(ledger.resolver.run().attempts[-1].proposal)
    known_at = ledger.show("open").known_at
    assert (known_at.date(), known_at < made.recorded_at) == (made.recorded_at.date(), True)


def test_what_a_reviewer_turned_down_does_not_come_back(ledger, clock):
    clock.wait(days=5)
    ledger.reject(ledger.resolver.run().attempts[0].proposal)
    ledger.resolver.auto(on=True)
    [again] = ledger.resolver.run().attempts
    assert (again.result, ledger.proposals(), ledger.resolver.status().rejected) == (
        "skipped",
        [],
        1,
    )


def test_a_criterion_is_fixed_when_its_question_opens(ledger, clock):
    ledger.ask("Later?", slug="later", opens="2031-03-05", closes="2031-03-06", criterion=ABOVE)
    assert ledger.resolver.set("later", criterion="search euro").criterion == "search euro"
    clock.wait(days=2)
    for slug in ("later", "euro"):
        with pytest.raises(BrierbookError, match="fixed when the question opens"):
            ledger.resolver.set(slug, criterion=ABOVE)


def test_a_private_questions_attempts_are_private(ledger, clock):
    ledger.ask("Mine?", slug="mine", closes="2031-03-06", criterion=ABOVE, private=True)
    clock.wait(days=5)
    ledger.resolver.run()
    other = member(ledger, "Other").resolver
    assert [attempt.question for attempt in other.attempts()] == ["euro"]
    assert (other.status().waiting, ledger.resolver.status().waiting) == (1, 2)


@pytest.mark.parametrize(
    ("criterion", "cause"),
    [
        ("the euro goes up", "begins with"),
        ("fred UNRATE >= 4.5% on 2031-03", "plain number"),
        ("fred UNRATE >= 4.5", "on DATE"),
        ("fred UNRATE on 2031-03", "needs a comparison"),
        ("fred UNRATE > 1 on 2031-02-30", "no date"),
        ("fred UNRATE > 1 on 2031-03 as of 2031-03-02", "cannot have been published"),
        ("ecb EUR/USD > 1 on 2031-03-07 as of 2031-04-01", "Only FRED"),
        ("ecb EUR/USD > 1 on 2031-03-08", "is a Saturday"),
        ("ecb EUR/USD > 1 on 2031-03", "Give a day"),
        ("worldbank BRA/X.Y > 1 on 2031-03-07", "Give a year"),
        ("fred UNRATE above 4 on 2031-03", "one of >"),
        ("fred", "needs a series"),
        ("ecb EUR/EUR > 1 on 2031-03-07", "like EUR/USD"),
        ("ecb EUR/USD > 1 any from 2031-04 to 2031-03", "ends before"),
        ("url https://data.example/a?api_key=K > 1 on 2031", "key or a password"),
        ("url file:///etc/hosts > 1 on 2031", "https://"),
    ],
)
def test_a_bad_criterion_asks_nothing(ledger, criterion, cause):
    before = len(ledger)
    with pytest.raises(BrierbookError, match=cause):
        ledger.ask("Bad?", closes="2031-04-01", criterion=criterion)
    assert len(ledger) == before


@pytest.mark.parametrize(
    "typed",
    [
        "fred CPIAUCSL < -0.5 every from 2031-Q1 to 2031 as of 2032-01-31",
        'url https://data.example/a?b=c#/d column "a b" dated by "c" highest from 2031 to 2032',
        "yahoo EURUSD=X >= 1.10 on 2031-03-07",
    ],
)
def test_a_criterion_reads_back_as_it_was_typed(typed):
    assert str(read_criterion(typed)) == typed


def test_the_command(command, world):
    """It is on the real clock, so the rate that it finds is older than its question."""
    world.rates = {"2020-03-06": {"USD": 1.2}}
    past = ("--closes", "in 3 days", "--criterion", "ecb EUR/USD > 1.15 on 2020-03-06")
    assert command("ask", "Above?", "--slug", "euro", *past).status == 0
    assert "dry run" in command("resolver", "run", "--dry-run").out
    assert command("resolver", "attempts", "--format", "json").json["items"] == []
    assert "1 skipped" in command("resolver", "run").out
    assert "older than the question" in " ".join(
        command("resolver", "attempts", "euro").out.split()
    )
    assert "is on" in command("resolver", "auto", "on").out
    assert "crisis" in command("resolver", "set", "euro", "--crisis").out
    assert command("resolver", "status", "--format", "json").json["with_criterion"] == 1
    assert "ecb EUR/USD > 1.15" in command("show", "euro").out


def approving(ledger, proposal, **ids):
    with ledger._store.reading() as view:
        entry = view.entry(proposal)
    value = {name: item for name, item in entry.value.items() if name != "action"}
    return Draft("resolution", value, entry.ids | {"proposal": proposal} | ids)


@pytest.mark.parametrize(
    "rule", ["had opened", "not the resolver", "no policy allows", "a crisis", "no reviewer"]
)
def test_a_log_that_breaks_the_resolvers_rules_does_not_verify(ledger, clock, rule):
    reviewer, at = member(ledger, "Reviewer", "reviewer"), ledger.show("euro").position
    policy = reviewer.resolver.auto(on=True).position
    ledger.resolver.set("euro", crisis=True)
    clock.wait(days=5)
    [attempt] = ledger.resolver.run().attempts
    approval = approving(ledger, attempt.proposal, policy=policy)
    found = {"service": "ecb", "result": "proposed"}
    draft, by = {
        "had opened": (Draft("criterion", {"service": "search"}, {"question": at}), 2),
        "not the resolver": (Draft("attempt", found, {"question": at}), 2),
        "no policy allows": (replace(approval, ids=approval.ids | {"policy": at}), reviewer.person),
        "a crisis": (approval, reviewer.person),
        "no reviewer": (Draft("policy", {"automatic": True}), member(ledger, "Plain").person),
    }[rule]
    position, wrong, why = forged(ledger, clock, draft, by)
    assert (wrong, rule in why) == (position, True), why
