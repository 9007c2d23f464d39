"""One typed probability."""

import re
from decimal import Decimal

from brierbook.errors import UsageError
from brierbook.model.wording import quote

NUMBER = r"(?:[0-9]{1,30}(?:[.,][0-9]{1,30})?|[.,][0-9]{1,30})"
PERCENT = r" ?(?:%|per ?cent)"
OUT_OF = r"(?: ?/ ?| in | out of )"
_CHANCE = re.compile(rf"({NUMBER})(?:({PERCENT})|{OUT_OF}({NUMBER}))?")


def read_chance(said: str | float | Decimal) -> float:
    """Return a probability from 0 to 1.

    >>> read_chance("33.3%"), read_chance("0,7"), read_chance("1 in 4")
    (0.333, 0.7, 0.25)
    """
    part, whole = Decimal("NaN"), Decimal(1)
    if isinstance(said, str):
        if match := _CHANCE.fullmatch(" ".join(said.lower().split())):
            part = Decimal(match[1].replace(",", "."))
            whole = Decimal(100 if match[2] else (match[3] or "1").replace(",", "."))
    elif not isinstance(said, bool):
        said = part = Decimal(said if isinstance(said, int) else str(said))

    if part.is_finite() and whole:
        if 0 <= part <= whole:
            return abs(float(part / whole))  # Without abs, -0.0 would keep its sign.
        if whole == 1 and 1 < part <= 100:
            raise UsageError(
                f"The probability {quote(said)} is above 1. "
                f"Write {part.normalize():f}% or {(part / 100).normalize():f}."
            )
    raise UsageError(
        f"{quote(said)} is not a probability from 0 to 100%. Write it like 70%, 0.7 or 1 in 4."
    )
