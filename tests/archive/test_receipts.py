import json
from copy import deepcopy

import pytest

import brierbook
from brierbook import BrierbookError
from tests.ledgers import failures, fill, rehash, statuses


def test_a_receipt_proves_who_forecast_what_without_the_ledger(ledger, clock, file):
    fill(ledger, clock)
    receipt = ledger.receipt("ship", forecaster="B")
    assert [item["entry"]["kind"] for item in receipt["entries"]] == [
        "forecast",
        "question",
        "forecaster",
    ]
    found = brierbook.verify(file(json.dumps(receipt), "receipt.json"), key=ledger.key)
    assert found.ok
    assert "forecast of 0.4 by “B” on “Will we ship by Friday?”" in found.checks[0].text
    assert "entered by somebody else" in found.checks[0].text
    assert "blue" not in json.dumps(ledger.receipt("q1", forecaster="B"))


def test_a_changed_receipt_fails(ledger, new_ledger):
    receipt = ledger.receipt(ledger.predict("Will it rain tomorrow? 20%").slug)
    changed, careful = deepcopy(receipt), deepcopy(receipt)
    for each in (changed, careful):
        each["entries"][0]["entry"]["value"]["probability"] = "0.9"
    rehash(careful["entries"][0]["entry"])
    assert "does not match" in failures(brierbook.verify(changed))["entries"]
    assert "signed root" in failures(brierbook.verify(careful))["entries"]
    assert "malformed" in failures(brierbook.verify(receipt | {"entries": [{}]}))["entries"]
    assert list(failures(brierbook.verify(receipt, key=new_ledger().key))) == ["key"]


def test_consistency_can_be_proven_without_showing_an_entry(ledger, new_ledger, clock):
    ledger.predict("Will it hail tomorrow? 20%")
    earlier = ledger.checkpoint()
    proof = fill(ledger, clock).receipt(since=earlier)
    assert proof["entries"] == []
    assert statuses(brierbook.verify(proof, since=earlier), "history") == ["passed"]
    proof["since"]["proof"][0] = "00" * 32
    assert not brierbook.verify(proof, since=earlier)
    unbridged = brierbook.verify(ledger.receipt("ship"), since=earlier)
    assert "Ask for one made with --since" in failures(unbridged)["history"]

    (other := new_ledger()).predict("Will it hail tomorrow? 90%")
    with pytest.raises(BrierbookError, match="does not begin with"):
        ledger.receipt(since=other.checkpoint())


def test_a_receipt_gives_the_wording_that_was_forecast(ledger):
    question = ledger.ask("Will A win?", closes="2031-04-01")
    ledger.revise(question, title="Will A lose?", reason="A slip")
    receipt = ledger.receipt(ledger.forecast(question, 0.9))
    assert "on “Will A lose?”" in brierbook.verify(receipt).checks[0].text
    assert "proves nothing" in failures(brierbook.verify(receipt | {"entries": []}))["entries"]
