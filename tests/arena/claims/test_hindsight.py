"""The thirteen controls on hindsight, as the people who do the work meet them."""

import json
from datetime import date

import pytest

import brierbook
from brierbook import BrierbookError
from brierbook.api.claims.choices import Choice
from brierbook.api.member import Member
from brierbook.arena import roles
from brierbook.arena.access import accounts
from brierbook.arena.founding import recording
from tests.claims_ledgers import BRIDGE, PAT, add, register
from tests.ledgers import everything_in, failures, read_lines, write_lines
from tests.sites import on_both


def refused(match):
    return pytest.raises(BrierbookError, match=match)


def only(claims, statement):
    [item] = claims.worksheet(statement).statement.items
    return item


def test_h1_a_coder_with_work_waiting_sees_no_outcome(room):
    room.both_admit(add(room.first), "bridge")
    room.resolver.resolve("bridge", "yes", on="2031-03-02", evidence="Planted")
    assert room.first.event("bridge").finding.evidence == "Planted"
    at = add(room.editor, "It will surely open this year.")
    assert room.first.event("bridge").finding is None
    with refused("outcomes are kept from you"):
        room.first.score()
    assert "Planted" not in repr([room.editor.worksheet(at), room.editor.events()])


def test_h1_a_first_coder_cannot_begin_again_once_the_event_is_looked_up(room):
    register(room.first, "tunnel")
    room.both_admit(add(room.first), "bridge")
    room.first.admit(at := add(room.first), "bridge")
    room.first.decline(at, "VAGUE")
    room.resolver.resolve("bridge", "no", evidence="No notice")
    for event in ("bridge", "tunnel"):
        with refused("your coding stands"):
            room.first.admit(at, event)


def test_h1_whoever_resolved_an_event_cannot_code_it(room):
    room.both_admit(add(room.first), "bridge")
    room.editor.resolve("bridge", "no", evidence="No notice")
    with refused("You resolved that event"):
        room.editor.admit(add(room.first), "bridge")


def test_h2_an_event_is_versioned_until_its_outcome_is_looked_up(desk):
    with refused("no event “brige”. Did you mean “bridge”"):
        desk.admit(add(desk), "brige")
    with refused("needs a --reason"):
        desk.register("bridge", readings="One lane is enough.")
    terms = desk.register("bridge", readings="One lane is enough.", reason="Unclear").terms
    assert (terms.version, terms.proposition) == (2, "The bridge opens.")
    desk.resolve("bridge", "no", evidence="One lane only")
    with refused("the terms are fixed"):
        desk.register("bridge", readings="Both lanes.", reason="Second thoughts")


def test_h2_an_event_that_came_by_name_alone_is_written_before_it_is_resolved(desk):
    row = {"person": PAT, "date": "2031-01-01", "event": "tunnel", "phrase": "will"}
    desk.import_([row], new_events=True)
    with refused("no criterion or source yet"):
        desk.resolve("tunnel", "no", evidence="No notice")
    register(desk, "tunnel")
    assert desk.resolve("tunnel", "no", evidence="No notice").finding.state == "not_occurred"


@on_both
def test_h3_a_resolver_sees_neither_words_nor_probability(room, ledger):
    at = add(room.first)
    room.both_admit(at, "bridge")
    room.first.price("bridge", 0.1372, on="2031-03-01", deadline="2031-12-31")
    [task] = room.resolver.due()
    assert (task.event.key, task.due_on, task.event.prices) == ("bridge", date(2031, 12, 31), ())
    for look in (room.resolver.score, room.resolver.corrections):
        with refused("You are a resolver"):
            look()
    with refused("You are a resolver"):
        room.resolver.worksheet(at)
    assert room.resolver.resolve("bridge", "no", evidence="No notice").finding.blind
    assert ledger.verify()


def test_h3_a_coder_cannot_resolve_and_an_admin_is_not_blind(room, clock):
    room.editor.admit(add(room.editor, coders=1), "bridge")
    assert room.editor.due() == []
    with refused("You coded a claim on this event"):
        room.editor.resolve("bridge", "no", evidence="No notice")
    with refused("role of resolver"):
        room.first.resolve("bridge", "no", evidence="No notice")
    entered = room.editor.for_("Resolver").resolve("bridge", "no", evidence="No notice").finding
    assert (entered.resolver, entered.blind) == ("Resolver", False)


def test_h3_a_resolver_is_blind_only_if_they_never_could_read_the_claims(room, ledger, clock):
    def resolved_by(who):
        return Member(ledger._store, who).claims.resolve("bridge", "no", evidence="No").finding

    def given(who, *granted):
        with recording(ledger._store) as writer:
            roles.grant(writer, who, granted)

    with recording(ledger._store) as writer:
        early, late, lapsed = (accounts.enrol(writer, name) for name in ("A", "B", "C"))
    given(early, "resolver")
    given(lapsed, "resolver")
    room.both_admit(add(room.first), "bridge")
    given(early, "resolver", "author")
    given(late, "resolver")
    given(lapsed)
    given(lapsed, "resolver")
    with recording(ledger._store) as writer:
        hired = accounts.enrol(writer, "D", ["resolver"])
    blind = []
    for who in (early, late, lapsed, hired):
        clock.wait(days=1)
        blind.append(resolved_by(who).blind)
    assert blind == [True, False, False, True]
    assert ledger.verify()


def test_h3_a_lone_journalist_does_both_and_it_is_marked(desk):
    coded = desk.admit(add(desk), "bridge")
    found = desk.resolve("bridge", "no", evidence="No notice").finding
    assert (coded.coded_by, found.blind) == ("one_coder", False)


@pytest.mark.parametrize(
    ("quote", "chosen", "expected"),
    [
        (BRIDGE, {}, date(2031, 12, 31)),
        (BRIDGE, {"deadline_words": ""}, None),
        (BRIDGE, {"date": "2031-06-30"}, "anchor table gives 2031-12-31"),
        (BRIDGE, {"deadline_words": "by June"}, "not in the quote"),
        ("It will open soon.", {}, None),
        ("It will open soon.", {"date": "2031-06-30", "anchor": "meeting"}, "gives none"),
        ("It will open.", {"date": "2031-06-30", "anchor": "meeting"}, "gives none"),
        ("It will open at the summit.", {}, "last day of that meeting"),
        ("It will open at the summit.", {"date": "2031-05-09"}, date(2031, 5, 9)),
        ("It will open at the summit.", {"date": "2031-01-09"}, "before the statement"),
        ("It will open at Regatta.", {"deadline_words": "at Regatta"}, "reads no date"),
        (
            "It will open at Regatta.",
            {"deadline_words": "at Regatta", "anchor": "meeting", "date": "2031-07-04"},
            date(2031, 7, 4),
        ),
    ],
)
def test_h4_only_the_words_set_a_deadline(desk, quote, chosen, expected):
    at = add(desk, quote)
    if isinstance(expected, str):
        with refused(expected):
            desk.admit(at, Choice("bridge", **chosen))
    else:
        assert desk.admit(at, Choice("bridge", **chosen)).items[0].deadline == expected


def test_h5_only_the_words_set_a_probability(desk):
    def coded(quote, **chosen):
        [item] = desk.admit(add(desk, quote), Choice("bridge", **chosen)).items
        return item.bin, item.stated_probability, item.probability_words

    assert coded(BRIDGE) == ("A", None, "will")
    assert coded("There is a 35% chance that it opens.")[:2] == (None, 0.35)
    assert coded("It is a safe wager.", probability_words="safe wager", bin="B")[0] == "B"
    for chosen in ({"bin": "C"}, {"probability": 0.5}, {"probability_words": "", "bin": "C"}):
        with refused("“will” gives bin A"):
            coded(BRIDGE, **chosen)
    with refused("needs its words"):
        coded("It is a safe wager.", probability=0.99)


def test_h6_a_statement_after_its_event_is_flagged_and_can_be_taken_out(desk):
    coding = desk.admit(at := add(desk), "bridge").codings[0].position
    desk.resolve("bridge", "yes", on="2031-02-27", evidence="A notice")
    assert [each.position for each in desk.flagged()] == [at]
    desk.decline(at, "KNOWN", corrects=coding, note="It was in the paper")
    assert desk.flagged() == []
    assert desk.corrections()[0].after == "not admitted (KNOWN)"


def test_h7_a_release_is_hashed_and_its_scores_are_recomputed(desk, ledger, clock, tmp_path):
    desk.admit(add(desk), "bridge")
    clock.wait(days=400)
    desk.resolve("bridge", "no", evidence="No notice")
    ledger.freeze("first", folder := tmp_path / "first", public=True)
    assert brierbook.verify(folder)
    scores = json.loads((folder / "scores.json").read_text())
    states = scores["claims"]["people"][0]["states"]
    assert (states["false"], states["true"]) == (1, 0)
    states |= {"false": 0, "true": 1}
    (folder / "scores.json").write_text(json.dumps(scores))
    found = failures(brierbook.verify(folder))
    assert ("claims.people[0].states" in found["scores"], "release" in found) == (True, True)


@pytest.mark.parametrize(
    ("quote", "happened_on", "tag"),
    [
        (BRIDGE, None, "prospective"),
        (BRIDGE, "2031-03-04", "prospective"),
        (BRIDGE, "2031-03-03", "retrospective"),
        ("It will open by 2031-03-03.", None, "retrospective"),
        ("It will open by 2031-03-04.", None, "prospective"),
    ],
)
def test_h8_the_logs_own_times_decide_what_is_prospective(desk, clock, quote, happened_on, tag):
    desk.admit(at := add(desk, quote), "bridge")  # On 3 March.
    clock.wait(days=400)
    desk.resolve("bridge", "yes" if happened_on else "no", on=happened_on, evidence="The notices")
    assert only(desk, at).tags == (tag,)


@pytest.mark.parametrize("late", ["second coding", "correction", "event"])
def test_h8_anything_fixed_after_the_deadline_makes_it_retrospective(room, clock, late):
    room.first.admit(at := add(room.first), "bridge")
    if late != "second coding":
        coding = room.second.admit(at, "bridge").codings[1].position
    clock.wait(days=400)
    if late == "second coding":
        room.second.admit(at, "bridge")
    elif late == "correction":
        room.second.admit(at, Choice("bridge", denies=True), corrects=coding, note="Misread")
    else:
        room.first.register("bridge", readings="One lane is enough.", reason="Unclear")
    assert "retrospective" in only(room.editor, at).tags


def test_h9_the_scan_flags_outcome_words_until_somebody_reviews_them(desk):
    desk.admit(clean := add(desk), "bridge", note="The road bridge")
    desk.admit(tainted := add(desk), "bridge", note="It turned out to be late")
    assert [each.position for each in desk.scan()] == [tainted]
    assert [each.position for each in desk.scan()] == [tainted]
    desk.review(tainted, note="That is about the last bridge")
    verdicts = {each.position: each.scan.verdict for each in desk.statements()}
    assert (desk.scan(), verdicts) == ([], {clean: "clean", tainted: "reviewed"})


def test_h9_a_coding_that_is_corrected_during_the_scan_is_read_again(desk, ledger, monkeypatch):
    coding = desk.admit(at := add(desk), "bridge").codings[0].position
    working = desk._working

    def after_a_correction(role):
        monkeypatch.undo()
        ledger.claims.admit(at, "bridge", corrects=coding, note="It turned out to be late")
        return working(role)

    monkeypatch.setattr(desk, "_working", after_a_correction)
    assert [each.position for each in desk.scan()] == [at]


@on_both
def test_h10_a_first_coding_is_hidden_until_the_second_is_in(room, ledger, tmp_path):
    room.first.admit(at := add(room.first), "bridge", note="Planted")
    assert (room.first.queue(), len(room.second.queue())) == ([], 1)
    assert ledger.log(kinds="coding")[0].withheld == "hidden"
    ledger.export(out := tmp_path / "out", public=True)
    assert b"Planted" not in everything_in(out) + repr(room.second.worksheet(at)).encode()
    assert brierbook.verify(out).hidden == 1
    assert room.first.admit(at, "bridge", note="Planted").status == "waiting"

    assert room.second.admit(at, "bridge").codings[0].note == "Planted"
    with refused("has been coded"):
        room.editor.admit(at, "bridge")
    ledger.export(out, public=True)
    assert brierbook.verify(out).hidden == 0


@pytest.mark.parametrize("coders", [1, 2])
def test_h10_an_export_cannot_pass_a_coded_statement_off_as_waiting(room, ledger, tmp_path, coders):
    at = add(room.first, coders=coders)
    for coder in (room.first, room.second)[:coders]:
        coder.admit(at, "bridge")
    ledger.export(out := tmp_path / "out", public=True)
    lines = read_lines(out)
    write_lines(out, [e | {"value": None} if "coding" in e["kind"] else e for e in lines])
    assert "is withheld, but is not" in failures(brierbook.verify(out))["withheld"]


@pytest.mark.parametrize(
    "other",
    [Choice("tunnel"), Choice("bridge", deadline_words=""), Choice("bridge", condition="tunnel")],
    ids=["event", "deadline", "condition"],
)
def test_h10_a_disagreement_voids_and_is_never_settled(room, other):
    register(room.first, "tunnel")
    room.first.admit(at := add(room.first), "bridge")
    coded = room.second.admit(at, other)
    assert [item.void for item in coded.items] == ["AMBIGUOUS"]
    with refused("never settled"):
        room.editor.admit(at, "bridge", corrects=coded.codings[1].position, note="I agree now")
    assert room.editor.score()[PAT].states["void"] == 1


def test_h10_bins_are_averaged_and_admission_takes_both(room):
    at = add(room.first, "It will open this year, perhaps.")
    room.first.admit(at, Choice("bridge", probability_words="will"))
    room.second.admit(at, Choice("bridge", probability_words="perhaps"))
    room.first.admit(doubted := add(room.first, person="Other"), "bridge")
    assert room.second.decline(doubted, "SATIRE").reason == "SATIRE"
    scores = room.editor.score(details=True)
    assert scores.details["probability"].to_list() == [pytest.approx(0.7)]
    assert (scores.agreement["admit"].n, scores.agreement["event"].n) == (2, 1)


@on_both
def test_h11_only_a_recheck_can_contradict_an_outcome(room, clock):
    room.both_admit(add(room.first), "bridge")
    resolver = room.resolver
    resolver.resolve("bridge", "no", evidence="No notice")
    clock.wait(days=9)
    resolver.resolve("bridge", "no", evidence="Still none")
    with refused("only a recheck"):
        resolver.resolve("bridge", "yes", on="2031-03-05", evidence="Page 4")

    idle = room.first.challenge("bridge", "evidence", note="Which notices?")
    resolver.recheck(idle.position, "upheld", note="All of them")
    with refused("only a recheck"):
        resolver.resolve("bridge", "yes", on="2031-03-05", evidence="Page 4")
    sound = room.first.challenge("bridge", "state", note="See page 4")
    assert [task.status for task in resolver.due()] == ["challenged"]
    assert not resolver.recheck(sound.position, "overturned", note="So it is").applied
    with refused("not a challenge that waits"):
        resolver.recheck(sound.position, "upheld", note="Or not")
    event = resolver.resolve("bridge", "yes", on="2031-03-05", evidence="Page 4")
    verdicts = [(each.verdict, each.applied) for each in event.rechecks]
    assert (verdicts, resolver.due()) == ([("upheld", False), ("overturned", True)], [])
    [logged] = room.editor.corrections()
    assert logged.before == "bridge had not occurred by 2031-03-12"
    assert logged.after == "bridge occurred on 2031-03-05"


def test_h12_a_change_of_rules_rescores_and_is_logged(desk, ledger, clock, file, tmp_path):
    desk.admit(add(desk, "It will open."), "bridge")
    ledger.freeze("first", tmp_path / "first")
    rules, before = file('version = "1"\n[windows]\nundated_months = 6', "r.toml"), len(ledger)
    with refused("needs a reason"):
        desk.adopt(rules)
    desk.adopt(rules, reason="A quick beat")
    ledger.freeze("second", tmp_path / "second")
    due = [desk.score(details=True, position=at).details["deadline"][0] for at in (before, None)]
    assert due == [date(2033, 3, 1), date(2031, 9, 1)]
    [logged] = desk.corrections()
    assert (logged.before, logged.after, logged.reason) == (
        "general 1.0.0",
        "r 1",
        "A quick beat",
    )
    assert (logged.from_release, logged.to_release) == ("first", "second")
    with refused("“society”, which its areas lack"):
        desk.adopt("psychiatry", reason="Another beat")


def test_h13_an_event_outside_the_areas_gets_no_entry(desk, ledger):
    before = len(ledger)
    with refused("decline its statement as OUT_OF_AREA"):
        register(desk, "comet", area="astrology")
    assert len(ledger) == before
