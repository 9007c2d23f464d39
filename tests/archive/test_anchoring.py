import subprocess
from datetime import UTC, datetime

import pytest

import brierbook
from brierbook import BrierbookError
from tests import stand_ins
from tests.ledgers import failures, statuses

MINED, MINED_LATER = (datetime(2031, 3, day, tzinfo=UTC) for day in (4, 5))


def test_a_forecast_shows_its_earliest_bitcoin_stamp(ledger, new_ledger, tmp_path):
    with stand_ins.calendar() as calendar:

        def stamp(**more):
            found = ledger.stamp(calendars=calendar.url, explorer=calendar.url, **more)
            return [(each.entries, each.stamped_at) for each in found]

        ledger.predict("Will we ship by Friday? 70%", slug="ship")
        assert stamp() == stamp() == [(5, None)]
        assert ledger.show("ship").mine.stamped_at is None
        assert statuses(ledger.verify(), "stamps") == ["unchecked", "unchecked"]
        calendar.mine(MINED)
        ledger.forecast("ship", 0.8)
        assert stamp() == [(5, MINED), (6, None)]
        calendar.mine(MINED_LATER)
        ledger.forecast("ship", 0.9)
        assert stamp(upgrade_only=True) == [(6, MINED_LATER)]

        ledger.export(out := tmp_path / "out")
        (restored := new_ledger()).import_(out)
        for each in (ledger, restored):
            stamps = [event.stamped_at for event in each.show("ship").history[1:]]
            assert stamps == [MINED, MINED_LATER, None]
        assert statuses(brierbook.verify(out), "stamps") == ["unchecked"] * 3
        trusted = brierbook.verify(out, explorer=calendar.url)
        assert statuses(trusted, "stamps") == ["passed", "passed", "unchecked"]
        receipt = brierbook.verify(ledger.receipt("@5"), explorer=calendar.url)
        assert (receipt.entries, statuses(receipt, "stamps")) == (5, ["passed"])

    first, second = sorted((out / "stamps").glob("*.ots"))
    first.write_bytes(second.read_bytes())
    assert list(failures(brierbook.verify(out))) == ["stamps"]


def test_an_authoritys_stamp_is_one_that_openssl_accepts(ledger, new_ledger, tmp_path):
    (tmp_path / "tsa").mkdir()
    other = new_ledger()
    with stand_ins.authority(tmp_path / "tsa") as authority:
        for each in (ledger, other):
            each.predict("Will we ship by Friday? 70%", slug="ship")
            [stamp] = each.stamp(authority=authority.url)
    assert other.show("ship").mine.stamped_at == stamp.stamped_at
    ledger.export(out := tmp_path / "out")
    assert statuses(brierbook.verify(out, ca=authority.root), "stamps") == ["passed"]
    [token] = (out / "stamps").glob("*.tsr")
    line = ["openssl", "ts", "-verify", "-data", token.with_suffix(""), "-in", token]
    assert subprocess.run([*line, "-CAfile", authority.root], capture_output=True).returncode == 0

    other.export(tmp_path / "other")
    for path in (tmp_path / "other" / "stamps").iterdir():
        path.replace(out / "stamps" / path.name)
    assert "not the ones that were stamped" in failures(brierbook.verify(out))["stamps"]


def test_a_calendar_that_fails_costs_nothing(ledger):
    with stand_ins.calendar() as calendar:
        services = {"calendars": calendar.url, "explorer": calendar.url}
        with pytest.raises(BrierbookError, match="no entries"):
            ledger.stamp(**services)
        ledger.predict("Will we ship by Friday? 70%")
        ledger.stamp(**services)
        calendar.mine(MINED)
        calendar.faults["/timestamp"] = stand_ins.Answer(200, b"nonsense")
        [stamp] = ledger.stamp(**services)
        assert (stamp.stamped_at, bool(stamp.problem)) == (None, True)
        calendar.faults.clear()
        assert ledger.stamp(**services)[0].stamped_at == MINED
