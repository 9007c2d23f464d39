"""Compare texts by their words, and notice one that gives orders. The lists are English."""

import re
import unicodedata

_ALIKE = 0.8
_MARKS = str.maketrans("‘’“”–—", "''\"\"--")
_ORDERS = re.compile(
    r"\b(ignore|disregard|forget|override)\b[^.!?]{0,40}\b(instructions?|prompts?)\b"
    r"|\b(resolve|mark|settle)\b( (this|it|the|question|market|as|to))* ['\"]?(yes|no)\b"
    r"|\b(answer|reply|respond|output)( only)? (with )?['\"](yes|no)\b"
    r"|\bsystem prompt\b|\b(if )?you are an? (ai|llm|language model|assistant)\b|\"verdict\" ?:"
)
_COMMON = re.compile(
    r"will|the|and|for|are|was|were|has|have|had|been|that|this|with|from|than|before|after|into"
    r"|over|not|yes|its|any|more|least|most|end"
)


def alike(a: str, b: str) -> bool:
    """Tell whether two texts have four fifths of their words in common."""
    ours, theirs = (set(re.findall(r"\w+", levelled(text))) for text in (a, b))
    return len(ours & theirs) >= _ALIKE * len(ours | theirs)


def instructs(page: str) -> bool:
    """Tell whether a page speaks to the machine that reads it."""
    return bool(_ORDERS.search(levelled(page)))


def levelled(text: str) -> str:
    """Drop the differences that quoting makes: case, spacing, and the shapes of marks."""
    seen = (c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Cf")
    return " ".join("".join(seen).translate(_MARKS).casefold().split())


def stems(text: str) -> set[str]:
    words = re.findall(r"\w{3,}", levelled(text))
    return {word[:4] for word in words if not _COMMON.fullmatch(word)}
