"""Public claims through the API, under the same blinds as on the site."""

import io
import json
import zipfile
from types import SimpleNamespace

import pytest
from pytest import approx

import brierbook
from tests.claims_ledgers import COLUMN, PAT, add, register
from tests.sites import Caller, on_both

SAID = {"person": PAT, "quote": "The bridge will open by February.", "said_on": "2031-01-10"}
BRIDGE = {"items": [{"event": "bridge"}]}


@pytest.fixture
def staff(site):
    roles = {"first": "coder", "second": "coder", "resolver": "resolver", "reader": "author"}
    people = {name: site.token(site.person(name, role)) for name, role in roles.items()}
    return SimpleNamespace(**people, admin=site.token(site.admin))


@on_both
def test_from_a_statement_to_its_score(site, staff):
    terms = {"proposition": "It opens.", "area": "society", "template": "milestone"}
    event = staff.first.post("/desk/events", {"key": "bridge", **terms})["position"]
    said = staff.first.post("/desk/statements", SAID | {"sha256": "ab" * 32})["position"]
    at = f"/desk/statements/{said}"
    assert staff.second.get(at)["proposal"]["deadline"] == "2031-02-28"
    for coder in (staff.first, staff.second):
        assert [each["position"] for each in coder.get("/desk/queue")["items"]] == [said]
        coder.post(f"{at}/admit", BRIDGE)

    [task] = staff.resolver.get("/desk/outcomes")["items"]
    assert (task["status"], PAT in json.dumps(task)) == ("due", False)
    found = staff.resolver.post(
        f"/desk/events/{event}/findings", {"answer": "no", "evidence": "No"}
    )
    assert found["findings"][0]["blind"]
    for path in ("/claims/scores", f"/claims/statements/{said}", "/export.zip", at):
        assert staff.resolver.request("GET", path).status_code == 403

    scores = staff.reader.get("/claims/scores")
    printed = site.ledger.claims.score().to_dict()
    assert (scores["people"][0].keys(), scores.keys()) == (
        printed["people"][0].keys(),
        printed.keys() - {"details"},
    )
    assert scores["people"][0]["states"]["false"] == 1
    assert site.ledger.claims.score(details=True).details["brier"][0] == approx(0.81)
    [listed] = staff.reader.get("/claims/statements", show="scored", event=event)["items"]
    assert (listed["sha256"], listed["coded_by"]) == ("ab" * 32, "two_coders")
    assert staff.reader.get("/claims/statements", show="open")["items"] == []


def test_a_trial_does_not_show_the_second_coder_the_first_coding(site, staff):
    register(site.ledger.claims)
    at = f"/desk/statements/{add(site.ledger.claims)}"
    staff.first.post(f"{at}/admit", BRIDGE | {"note": "Planted"})
    trials = {"admit": BRIDGE, "decline": {"reason": "VAGUE"}, "replies": {"text": "Well"}}
    for action, body in trials.items():
        tried = staff.second.post(f"{at}/{action}?validate_only=true", body, 200)
        assert (tried["valid"], "Planted" in json.dumps(tried)) == (True, False)
    assert "Planted" in json.dumps(staff.second.post(f"{at}/admit", BRIDGE))


def test_an_agent_is_as_blind_as_its_operator(site, staff):
    register(site.ledger.claims)
    site.ledger.claims.admit(add(site.ledger.claims, coders=1), "bridge")
    add(site.ledger.claims)
    statuses = {}
    for name in ("reader", "resolver", "first"):
        made = getattr(staff, name).post("/agents", {"name": f"Bot of {name}"})
        statuses[name] = (
            Caller(site.url, made["token"]).request("GET", "/claims/scores").status_code
        )
    assert statuses == {"reader": 200, "resolver": 403, "first": 403}


def test_the_queues_cursor_skips_nothing_as_the_work_is_done(site, staff):
    waiting = [add(site.ledger.claims, f"It will open {n} times.") for n in range(4)]
    page = staff.first.get("/desk/queue", limit=2)
    for each in page["items"]:
        staff.first.post(f"/desk/statements/{each['position']}/decline", {"reason": "VAGUE"})
    rest = staff.first.get("/desk/queue", limit=2, cursor=page["next"])
    assert ([each["position"] for each in rest["items"]], rest["next"]) == (waiting[2:], None)


def test_a_scan_lists_what_it_flags(site, staff):
    register(claims := site.ledger.claims)
    claims.admit(add(claims, coders=1), "bridge")
    claims.admit(at := add(claims, coders=1), "bridge", note="It turned out well")
    assert [each["position"] for each in staff.first.post("/desk/scans", status=200)["items"]] == [
        at
    ]


def test_a_statement_has_no_place_for_an_outcome(staff):
    problem = staff.first.post("/desk/statements", SAID | {"happened": "yes"}, 400)
    assert [fault["field"] for fault in problem["errors"]] == ["happened"]
    problem = staff.first.post("/desk/statements", SAID | {"sha256": "short"}, 400)
    assert [fault["field"] for fault in problem["errors"]] == ["sha256"]


def test_tables_texts_and_rules_are_uploaded(site, staff, tmp_path):
    table = {"files": ("t.csv", f"Speaker,Date,Quote,Happened\n{PAT},2031-01-02,It will open,no\n")}
    refused = staff.first.post("/desk/imports", status=400, files=table)
    assert refused["detail"].startswith("t.csv, line 2")
    sent = {"files": table, "data": {"columns": ["happened="]}}
    staff.first.post("/desk/imports?validate_only=true", status=400, **sent)
    assert [staff.first.post("/desk/imports", status=200, **sent)["known"] for _ in "12"] == [0, 1]
    texts = {"files": {"files": ("a.md", COLUMN)}, "data": {"person": PAT}}
    assert staff.first.post("/desk/texts", status=200, **texts)["texts"][0]["proposed"] == 1

    rules = {"files": ("r.toml", 'name = "quay"\nversion = "1"\n')}
    staff.admin.post("/desk/rules", status=409, files=rules, data={"reason": "Ours"})
    rules = {"files": ("r.toml", rules["files"][1] + "[windows]\nundated_months = 18\n")}
    staff.admin.post("/desk/rules", status=200, files=rules, data={"reason": "Ours"})
    assert "undated_months = 18" in staff.reader.request("GET", "/claims/rulebook").text

    release = staff.admin.request("POST", "/desk/releases", {"name": "first"}).content
    zipfile.ZipFile(io.BytesIO(release)).extractall(tmp_path)
    assert brierbook.verify(tmp_path / "release", key=site.ledger.key)


def test_a_duplicate_event_is_named(staff):
    terms = {"proposition": "It opens.", "area": "society", "template": "milestone"}
    assert staff.first.post("/desk/events", {"key": "bridge", **terms})["notes"] == []
    [note] = staff.first.post("/desk/events", {"key": "span", **terms})["notes"]
    assert (note["code"], "“bridge”" in note["text"]) == ("duplicate_event", True)


def test_a_person_has_search_strings(staff):
    body = {"name": PAT, "searches": ["Pat predicts"]}
    assert staff.first.request("PUT", "/desk/people", body).json()["searches"] == ["Pat predicts"]
