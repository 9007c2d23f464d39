"""Numbers in figures or in English words."""

import re
from decimal import Decimal

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_SMALL.split())}
_VALUES |= {word: 10 * value for value, word in enumerate(_TENS.split(), start=2)}

NUMERAL = (
    r"(?:(?:[0-9]{1,3}(?:,[0-9]{3}){1,5}|[0-9]{1,18})(?:\.[0-9]{1,9})?(?![0-9])"
    rf"|(?:(?:a|one)[-\s])?hundred\b"
    rf"|(?:{_TENS.replace(' ', '|')})(?:[-\s](?:{'|'.join(_SMALL.split()[1:10])}))?\b"
    rf"|(?:{_SMALL.replace(' ', '|')})\b)"
)
# The hyphen of “twenty-four” makes no range.
THROUGH = r"(?:(?<=[0-9%kmbn]) ?-(?![a-z]) ?| (?:to|or|and) )"


def read_numeral(text: str) -> Decimal:
    """Read what matches NUMERAL.

    >>> read_numeral("Twenty-four"), read_numeral("1,200.5")
    (Decimal('24'), Decimal('1200.5'))
    """
    if text[0].isdigit():
        return Decimal(text.replace(",", ""))
    words = re.split(r"[-\s]", text.casefold())
    return Decimal(100 if "hundred" in words else sum(_VALUES[word] for word in words))
