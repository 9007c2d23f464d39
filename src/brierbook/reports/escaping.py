"""Keep users' text from acting as anything but text."""

import re

# Control characters, which can drive a terminal, and those that reorder or break a line.
_ACTIVE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")


def printable(text: str) -> str:
    r"""Spell out the characters that a terminal would obey.

    >>> print(printable("\x1b[2Jhello"))
    \x1b[2Jhello
    """
    return _ACTIVE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def inert(text: str) -> str:
    """Keep a spreadsheet from running a cell as a formula.

    >>> inert("=1+1"), inert("-1")
    ("'=1+1", '-1')
    """
    risky = _FORMULA.match(text) and not _NUMBER.fullmatch(text)
    return printable(f"'{text}" if risky else text)
