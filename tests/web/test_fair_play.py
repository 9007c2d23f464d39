"""What one person with a role might try, to see what is hidden or to bend a score."""

import pytest
from pytest import approx

from brierbook import BrierbookError
from tests.sites import PASSWORD, Client


def reasons(imported):
    return {row.reason for row in imported.rows.skipped}


def test_previewing_guesses_tells_an_admin_nothing(site):
    question = site.ledger.ask("Q?", closes="2031-04-01", slug="q", blind=True)
    made = site.ledger.forecast(question, 0.37, forecaster="Proxy").made_at
    for at in (made, made.replace(hour=made.hour + 1)):
        row = {"forecaster": "Proxy", "question": "q", "made_at": at.isoformat()}
        right, wrong = (
            site.ledger.import_([row | {"probability": p}], dry_run=True) for p in (0.37, 0.5)
        )
        assert right == wrong


def test_an_admin_cannot_import_into_a_live_contest(site, clock):
    person, question = site.person("A"), site.ledger.ask("Q?", closes="2031-04-01", slug="q")
    row = {"question": "q", "probability": 0.99, "made_at": clock().isoformat()}
    own = site.ledger.import_([row | {"forecaster": name} for name in ("A", "Owner")])
    assert (own.forecasts, len(own.rows.skipped)) == (0, 2)
    site.ledger.approve(person.acts.resolve(question, "yes"))
    late = site.ledger.import_([row | {"forecaster": "Friend"}])
    assert reasons(late) == {"the question was asked here, and has its outcome"}


def test_an_author_cannot_lift_the_veil(site, clock):
    author, person = site.person("Author", "author"), site.person("A")
    question = author.ask(blind="yes")
    person.forecast(question, 37, reasoning="Secret")
    author.acts.revise(question, closes="2031-03-03T13:00Z", reason="Sooner")
    clock.wait(hours=2)
    assert "Secret" not in author.get(f"/questions/{question}").text
    clock.wait(days=12)
    with pytest.raises(BrierbookError, match="have been shown"):
        author.acts.revise(question, closes="2031-06-01", reason="Later")


def test_entered_forecasts_do_not_make_up_the_five(site):
    question = site.admin.ask(blind="yes")
    site.person("A").forecast(question, 37)
    for n, said in enumerate([0.01, 0.01, 0.99, 0.99]):
        site.ledger.forecast(question, said, forecaster=f"Proxy {n}")
    site.admin.forecast(question, 50)
    assert site.admin.submit(f"/questions/{question}", "/reveal").status == 409


def test_a_private_question_cannot_be_passed_on_or_guessed(site):
    author = site.person("Author", "author")
    club = site.admin.submit("/tournaments/new", name="Club", private="yes").number
    question = site.admin.ask("Will we merge?", tournament=str(club))
    assert author.json(f"/questions/{author.ask('Will we merge?')}")["slug"] == "we-merge"
    site.admin.submit(f"/tournaments/{club}/manage", "/members", member="Author")
    own = author.submit("/tournaments/new", name="Mine", private="yes").number
    assert author.submit(f"/tournaments/{own}/manage", "/add", question=str(question)).status == 403


def test_what_an_organiser_changes_late_is_seen_and_a_frozen_board_lets_none_of_it_in(site):
    a, b = site.person("A"), site.person("B")
    at = f"/tournaments/{site.admin.submit('/tournaments/new', name='Cup').number}"
    question, manage = site.admin.ask(), f"{at}/manage"
    a.forecast(question, 90)
    b.forecast(question, 60)
    site.ledger.approve(a.acts.resolve(question, "yes"))
    assert "reason" in site.admin.submit(manage, "/add", question=str(question)).errors
    site.admin.submit(manage, "/add", question=str(question), reason="Forgotten")
    assert "team" in b.submit(at, "/join", team="Winners").errors
    site.admin.submit(manage, "/freeze")
    assert "reason" in site.admin.submit(manage, "/members", member="A", out="yes").errors
    site.admin.submit(manage, "/members", member="A", out="yes", reason="Late fee")
    assert a.post(f"{at}/join").status == 403
    site.admin.submit(manage, "/terms", score="baseline", reason="A typo")
    site.admin.submit(f"/admin/people/{b.id}", "/password")
    listed = b.get("/corrections").text
    assert all(
        words in listed for words in ("Forgotten", "Late fee", "A typo", "in to their account")
    )
    assert "tournament.score: peer → baseline" in b.get(at).text

    site.ledger.approve(a.acts.correct(question, "no"))
    standings = b.json(at, "standings")
    assert [row["name"] for row in standings] == ["B", "A"]
    assert sum(row["score"] for row in standings) == approx(0, abs=1e-6)
    assert site.ledger.verify()


def test_an_organisers_link_does_not_get_round_single_sign_on(site):
    site.choose(joining="provider")
    author = site.person("Author", "author")
    cup = author.submit("/tournaments/new", name="Cup").number
    link = author.submit(f"/tournaments/{cup}/manage", "/link").link
    assert "for people who have an account" in site.visitor.get(link).text
    assert Client(site.url).post(link, {"name": "Puppet", "password": PASSWORD}).status == 403


def test_an_organiser_can_stand_aside_and_only_the_standings_pay(site):
    author, person = site.person("Author", "author"), site.person("A")
    club = author.submit("/tournaments/new", name="Club", private="yes", prize_pool="100").number
    at, question = f"/tournaments/{club}", author.ask(tournament=str(club), round="One")
    author.submit(f"{at}/manage", "/members", member="A")
    assert (
        author.submit(f"{at}/manage", "/members", member="Author", out="yes", reason="Staff").path
        == at
    )
    for each in (author, person):
        each.forecast(question, 70)
    site.ledger.approve(person.acts.resolve(question, "yes"))
    assert [(row["name"], row["prize"]) for row in author.json(at, "standings")] == [("A", 0)]
    assert [row["prize"] for row in author.json(f"{at}?round=One", "standings")] == [None]


def test_erasing_one_spelling_of_a_later_name_erases_the_others(site):
    person = site.person("A")
    for name in ("Later", "later"):
        person.submit("/account", name=name)
    site.ledger.erase(site.ledger.log(kinds="renaming")[0].position)
    site.person("LATER")
    site.ledger.rebuild()
    assert site.ledger.verify()
