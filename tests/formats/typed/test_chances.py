from decimal import Decimal

import pytest

from brierbook.errors import UsageError
from brierbook.formats.typed.chances import read_chance

CHANCES = {
    0.7: ["70%", " 70 % ", "70 Percent", "70 per cent", "0.7", ".7", "0,7", 0.7, Decimal("0.70")],
    0.333: ["33.3%", "33,3 %"],
    0.007: ["0.7%"],
    1 / 3: ["1/3"],
    0.25: ["1 in 4", "25 out of 100"],
    0.0: ["0", "0%", 0, -0.0],
    1.0: ["1", "100%", 1, "4 in 4"],
}


@pytest.mark.parametrize(("said", "meant"), [(s, m) for m, ways in CHANCES.items() for s in ways])
def test_spellings(said, meant):
    assert repr(read_chance(said)) == repr(meant)


@pytest.mark.parametrize("said", ["70", 70, 70.0])
def test_a_bare_percentage_gets_a_hint(said):
    with pytest.raises(UsageError, match=r"Write 70% or 0\.7\."):
        read_chance(said)


@pytest.mark.parametrize(
    "said",
    [
        *["", "likely", "nan", "inf", "-5%", "150%", "5/4", "1/0", "0/0", "3:1", "60-70%"],
        *[True, False, -0.1, 101, float("nan"), float("inf"), Decimal("sNaN"), Decimal("1e999")],
        pytest.param("9" * 10_000, id="long text"),
        pytest.param(10**5000, id="long number"),
    ],
)
def test_refusals(said):
    with pytest.raises(UsageError, match="not a probability"):
        read_chance(said)
