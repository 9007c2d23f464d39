"""How counts, lists and users' own text are put into messages."""

from collections.abc import Iterable

_LONGEST_QUOTE = 60

ERASED = "[erased]"


def count(number: int, noun: str, plural: str | None = None) -> str:
    """Join a number and its noun.

    >>> count(1, "row"), count(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def shorten(text: str, width: int) -> str:
    """Cut from the middle, since long names often differ only at the end.

    >>> shorten("model-2024 (with news)", 12)
    'model-…news)'
    """
    head = width // 2
    return text if len(text) <= width else f"{text[:head]}…{text[head + 1 - width :]}"


def quote(value: object) -> str:
    return f"“{shorten(str(value).strip(), _LONGEST_QUOTE)}”"


def listing(items: Iterable[str], *, most: int = 12, last: str = "and") -> str:
    """Join items as a sentence does.

    >>> listing("abc"), listing("abcde", most=2)
    ('a, b and c', 'a, b and 3 more')
    """
    words = list(items)
    if len(words) > most + 1:
        words[most:] = [f"{len(words) - most:,} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def well_formed(text: str) -> str:
    """Replace each half of a character, which JSON can hold and UTF-8 cannot."""
    return text.encode(errors="replace").decode()
