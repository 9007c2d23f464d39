"""The rest of the work: sources, compounds, references, quantities, reports and models."""

import json
from datetime import date
from hashlib import sha256

import pytest
from pytest import approx

from brierbook import BrierbookError
from brierbook.api.claims.choices import Choice
from brierbook.claims import finder
from tests.claims_ledgers import COLUMN, OLD_SHEET, PAT, add, register
from tests.language_models import completion, evidence, scripted_model


def test_a_statement_keeps_the_hash_of_its_source_and_only_a_safe_link(desk, file):
    saved = file(b"<p>The page</p>", "page.html")
    at = add(desk, saved=saved, link="https://example.org/a")
    assert desk.worksheet(at).statement.sha256 == sha256(b"<p>The page</p>").hexdigest()
    for bad, fault in [
        ({"link": "javascript:alert(1)"}, "not a link"),
        ({"saved": saved.with_name("absent")}, "Cannot read"),
        ({"said_on": "2031-03-04"}, "in the future"),
        ({"coders": 0}, "one coder or two"),
        ({"quote": " "}, "no words"),
    ]:
        with pytest.raises(BrierbookError, match=fault):
            add(desk, **bad)


def test_a_compound_claim_is_two_items_and_coders_may_differ_on_one(room):
    for key in ("tunnel", "pier"):
        register(room.first, key)
    at = add(room.first, "The bridge will open by June and the tunnel may open next year.")
    room.first.admit(at, "bridge", "tunnel")
    items = room.second.admit(at, Choice("pier", part=1), Choice("bridge", part=0)).items
    assert [(each.event, each.bin, str(each.deadline), each.void) for each in items] == [
        ("bridge", "A", "2031-06-30", None),
        ("tunnel", "C", "2032-12-31", "AMBIGUOUS"),
    ]


def test_a_condition_cannot_be_dropped_by_oversight(desk):
    register(desk, "loan")
    at = add(desk, "If the loan comes, the bridge will open this year.")
    with pytest.raises(BrierbookError, match="Name that event with --condition"):
        desk.admit(at, "bridge")
    desk.admit(at, Choice("bridge", condition="loan"))
    assert {task.event.key for task in desk.due()} == {"bridge", "loan"}


def test_a_base_rate_and_a_price_reach_the_claim(ledger):
    desk = ledger.claims
    desk.adopt("psychiatry")
    register(desk, "drug", area="regulatory", template="drug_approval")
    desk.price("drug", 0.3, on="2031-02-20", deadline="2031-12-31")  # It is too old.
    desk.price("drug", 0.4, on="2031-02-25", deadline="2031-12-31")
    desk.admit(add(desk), Choice("drug", base_class="phase3_to_approval_psychiatry"))
    [row] = desk.score(details=True).details.select("base_rate", "market_price").rows()
    assert row == (approx(0.563 / 2), 0.4)


@pytest.mark.parametrize(
    ("figure", "published", "state"),
    [
        ("120", "2031-04-10", "occurred"),
        ("120.00000000000000001", "2031-04-10", "not_occurred"),
        ("120.1", "2031-04-10", "not_occurred"),
        ("100", "2032-04-01", "unresolvable"),
    ],
)
def test_a_figure_decides_a_quantity_and_is_kept(desk, clock, figure, published, state):
    register(desk, "sales", "Sales are 100.", template="quantity_threshold", source="The till")
    clock.wait(days=400)
    dates = {"on": "2031-03-31", "published": published, "evidence": "Table 2"}
    for answer, more, fault in [
        ("yes", {}, "give the figure"),
        (1, {"series": "A poll"}, "stand in"),
    ]:
        with pytest.raises(BrierbookError, match=fault):
            desk.resolve("sales", answer, **dates, **more)
    found = desk.resolve("sales", figure, **dates).finding
    assert (found.state, found.value) == (state, figure)


def test_a_claim_with_another_threshold_than_its_events_needs_its_side(desk):
    register(desk, "prices", "Inflation is below 2%.", template="quantity_threshold")
    assert desk.admit(add(desk, "Inflation will fall below 2% by June."), "prices").items
    at = add(desk, "Inflation will rise above 5% by June.")
    with pytest.raises(BrierbookError, match="“rise above 5%”, which is not the event's"):
        desk.admit(at, "prices")
    assert not desk.admit(at, Choice("prices", denies=True)).items[0].asserts


def test_a_source_has_twelve_months_to_publish(desk, clock):
    desk.admit(add(desk, "It will open by 2031-03-05."), "bridge")
    clock.wait(days=368)
    with pytest.raises(BrierbookError, match="has until 2032-03-05"):
        desk.resolve("bridge", "unresolvable", evidence="Silence")
    clock.wait(days=1)
    desk.resolve("bridge", "unresolvable", evidence="Silence")
    assert desk.score()[PAT].states["void"] == 1


def test_only_a_report_is_confirmed_and_a_reply_stands_beside_any(desk):
    desk.decline(plan := add(desk, "We will hire ten."), "control")
    desk.decline(report := add(desk, "I am told that ten go."), "REPORT")
    with pytest.raises(BrierbookError, match="coded as a REPORT"):
        desk.confirm(plan, True, evidence="They did")
    assert desk.confirm(report, False, evidence="None went").confirmation.verdict == "refuted"
    assert [each.text for each in desk.reply(plan, "We did.").replies] == ["We did."]


def test_the_finder_sends_a_seeded_sample_of_the_rest_to_the_coders(desk, file):
    plain = [f"Boat {number} was late." for number in range(10)]
    folder = file(
        COLUMN.replace("The ferry was late again. Nobody was surprised.", " ".join(plain)), "a.md"
    ).parent
    file("It will rain.", "undated.txt")
    found = desk.find(PAT, folder, sample=0.3)
    [text] = found.texts
    assert (text.proposed, text.set_aside, text.sampled, text.reread) == (1, 10, 3, 0)
    assert "undated.txt needs --said-on" in found.notes[-1].text
    *sample, candidate = desk.queue()
    assert [each.quote for each in sample] == finder.sample(plain, seed=20260913, share=0.3)
    assert (candidate.said_on, candidate.sha256) == (date(2031, 2, 1), text.sha256)

    desk.decline(sample[0].position, "NOT_FORECAST")
    desk.admit(sample[1].position, Choice("bridge", bin="C"))
    assert [(each.reread, each.admitted) for each in desk.coverage()] == [(2, 1)]
    assert desk.find(PAT, folder).known == 1


def said(**fields):
    return completion(json.dumps(fields))


def test_a_model_is_a_second_coder_whose_work_is_hidden_marked_and_recorded(desk, ledger):
    at, unmatched = add(desk, coders=2), add(desk, "The pier will open this year.", coders=2)
    words = {"probability": "will", "denial": None, "deadline": "this year", "condition": None}
    reading = said(predictions=[{"event": "open"} | words], reason=None)
    script = reading, said(event=1, opposite=False), reading, said(event=None, opposite=False)
    with scripted_model(*script) as (model, server):
        done = desk.assist(model)
    assert evidence(server.asked[1])["events"] == {"1": "The bridge opens."}
    assert (done.coded, f"{unmatched} is left" in done.notes[0].text) == ((at,), True)
    assert [(each.position, each.codings) for each in desk.queue()] == [(at, ()), (unmatched, ())]

    coded = desk.admit(at, "bridge")
    assert (coded.model_labelled, coded.items[0].void) == (True, None)
    [entry] = ledger.log(kinds="coding")
    prompts = json.loads(entry.texts["prompts"])
    assert [each["prompt"] for each in prompts] == ["claims_coder", "claims_matcher"]
    assert prompts[0]["model"] == coded.codings[0].model == entry.value["model"]
    assert ledger.verify()


def test_a_model_as_finder_is_named_on_the_coverage_list(desk, file):
    with scripted_model(said(predictions=[2])) as (model, _):
        [text] = desk.find(PAT, file(COLUMN, "a.md"), model=model, sample=0).texts
    assert [each.quote for each in desk.queue()] == ["Nobody was surprised."]
    assert text.model is not None


def test_an_event_that_is_nearly_another_is_registered_with_a_warning(desk):
    [note] = register(desk, "span", "The BRIDGE opens!").notes
    assert (note.code, "nearly that of “bridge”." in note.text) == ("duplicate_event", True)
    assert desk.register("span", "The footbridge is painted.", reason="Another").notes == ()
    assert desk.register("span", readings="Any colour", reason="Unclear").notes == ()
    assert [event.key for event in desk.events()] == ["bridge", "span"]


def test_another_threshold_is_no_duplicate(desk):
    def notes(key, figure):
        words = f"The yearly rise in consumer prices in our town is above {figure}%."
        return register(desk, key, words, template="quantity_threshold").notes

    assert [len(notes(*each)) for each in [("a", 4), ("b", 5), ("c", 4)]] == [0, 0, 1]


def test_an_imported_event_is_compared_by_its_key_until_it_is_retracted(desk, ledger):
    taken = desk.import_(OLD_SHEET, finished=True)
    assert "“tram-strike”" in register(desk, "strike", "Tram strike.").notes[0].text
    ledger.retract(taken.position, reason="A trial")
    assert desk.register("strike", readings="Any line", reason="Unclear").notes == ()
