"""How numbers, forecasts and outcomes are written in an entry, and read back."""

import math
import struct
from collections.abc import Mapping, Sequence
from decimal import Decimal
from enum import IntFlag
from typing import Any

from brierbook.model.instants import SECOND, read_instant, write_instant

ANNULLED = "annulled"
_WORDS = {"yes": 1.0, "no": 0.0, "below_lower_bound": -math.inf, "above_upper_bound": math.inf}
_IN_WORDS = {meaning: word for word, meaning in _WORDS.items()}


class Mark(IntFlag):
    """The bits of a forecast's `marks`."""

    NONE = 0
    CLAIMED = 1
    PROXY = 2
    OUT_OF_POOL = 4
    OPTED_OUT = 8
    QUANTILES = 16
    """Its numbers are levels and then their values, not probabilities or a CDF."""
    PRICE = 32
    BLIND = 64
    REVEALED = 128
    """It was made after asking to see the consensus of a question that was still hidden."""
    ASSISTED = 256


def write_number(number: float, *, is_date: bool = False) -> str:
    """Write the shortest decimal that reads back exactly or, on a date question, a time.

    >>> write_number(0.7), write_number(1e-5), write_number(12.0), write_number(0, is_date=True)
    ('0.7', '0.00001', '12', '1970-01-01T00:00:00Z')
    """
    if is_date:
        return write_instant(round(number * SECOND))
    text = repr(float(number) + 0.0)
    return format(Decimal(text), "f") if "e" in text else text.removesuffix(".0")


def read_number(text: str) -> float:
    number = read_instant(text) / SECOND if text.endswith("Z") else float(text)
    if not math.isfinite(number):
        raise ValueError(f"{text} is not a number")
    return number


def read_time(text: str | None) -> int | None:
    return None if text is None else read_instant(text)


def numbers_of(value: Mapping[str, Any]) -> bytes:
    """Pack a forecast's list as little-endian doubles, with NaN for an option not yet offered."""
    texts = value.get("probabilities") or value.get("cdf")
    if texts is None:
        levels = sorted(value["quantiles"], key=float)
        texts = [*levels, *map(value["quantiles"].get, levels)]
    numbers = [math.nan if text is None else read_number(text) for text in texts]
    if "quantiles" not in value:
        given = [number for number in numbers if not math.isnan(number)]
        adds_up = given == sorted(given) if "cdf" in value else abs(sum(given) - 1) < 1e-6
        if not (adds_up and min(given) >= 0 and max(given) <= 1):
            raise ValueError("its probabilities do not add up")
    return struct.pack(f"<{len(numbers)}d", *numbers)


def write_outcome(outcome: float, question_type: str) -> dict[str, Any]:
    """Write the outcome of a book. An option goes by its place, since its name can be erased."""
    if question_type == "choice":
        return {"option": int(outcome)}
    if question_type == "binary" or math.isinf(outcome):
        return {"outcome": _IN_WORDS[outcome]}
    return {"outcome": write_number(outcome, is_date=question_type == "date")}


def read_outcome(value: Mapping[str, Any]) -> float | None:
    if "option" in value:
        return float(value["option"])
    text = value.get("outcome", ANNULLED)
    if text == ANNULLED:
        return None
    return _WORDS[text] if text in _WORDS else read_number(text)


def outcome_in_words(value: Mapping[str, Any], options: Sequence[str]) -> str:
    return options[value["option"]] if "option" in value else str(value["outcome"])
