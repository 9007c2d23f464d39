"""Public claims through the API, under the same blinds as on the site."""

import io
import json
import zipfile
from types import SimpleNamespace

import pytest
from pytest import approx

import brierbook
from tests.claims_ledgers import COLUMN, PAT, add, register
from tests.sites import on_both

SAID = {"person": PAT, "quote": "The bridge will open by February.", "said_on": "2031-01-10"}
BRIDGE = {"items": [{"event": "bridge"}]}


@pytest.fixture
def staff(site):
    roles = {"first": "coder", "second": "coder", "resolver": "resolver", "reader": "author"}
    people = {name: site.token(site.person(name, role)) for name, role in roles.items()}
    return SimpleNamespace(**people, admin=site.token(site.admin))


@on_both
def test_from_a_statement_to_its_score(site, staff, command):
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
    printed = command("--ledger", site.ledger.location, "claims", "score", "--format", "json").json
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
