"""Part of a text. What is left out turns to spaces, so every word keeps its place."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from brierbook.claims.readings import Words

# The last four pass for ASCII letters when a pattern ignores case, but not in a dictionary.
_PLAIN = str.maketrans("’‘ʼ“”‐‑–−\xa0\u202f*_İıſ\u212a", "'''\"\"----    IisK")
_NEAR = 120


def grammar(source: str) -> re.Pattern[str]:
    """Compile a pattern that ignores case, and in which a space stands for any white space."""
    return re.compile(source.replace(" ?", r"\s*").replace(" ", r"\s+"), re.IGNORECASE)


@dataclass(frozen=True)
class Passage:
    source: str
    text: str
    """As long as the source, with plain quotation marks and hyphens."""

    @classmethod
    def of(cls, source: str) -> Self:
        return cls(source, source.translate(_PLAIN))

    @cached_property
    def start(self) -> int:
        return len(self.text) - len(self.text.lstrip())

    @cached_property
    def end(self) -> int:
        return len(self.text.rstrip())

    def only(self, start: int, end: int) -> Self:
        return self.without(0, start).without(end, len(self.text))

    def without(self, start: int, end: int) -> Self:
        return replace(self, text=self.text[:start] + " " * (end - start) + self.text[end:])

    def __or__(self, other: Self) -> Self:
        pairs = zip(self.text, other.text, strict=True)
        return replace(self, text="".join(b if a == " " else a for a, b in pairs))

    def holds(self, words: Words) -> bool:
        """Tell whether any of the words are in this part."""
        return bool(self.text[words.start : words.end].strip())

    def words(self, start: int, end: int) -> Words:
        piece = self.text[start:end]
        start, end = end - len(piece.lstrip()), start + len(piece.rstrip())
        return Words(self.source[start:end], start, end)

    def matches(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        return pattern.finditer(self.text, self.start, self.end)

    def find(self, pattern: re.Pattern[str]) -> Iterator[Words]:
        return (self.words(*found.span()) for found in self.matches(pattern))

    def before(self, place: int) -> str:
        """Return what leads up to a place, with single spaces."""
        return re.sub(r"\s+", " ", self.text[max(0, place - _NEAR) : place]).lstrip()

    def after(self, place: int) -> str:
        return re.sub(r"\s+", " ", self.text[place : place + _NEAR]).rstrip()

    def between(self, one: Words, other: Words) -> str:
        return re.sub(r"\s+", " ", self.text[min(one.end, other.end) : max(one.start, other.start)])

    @property
    def is_headline(self) -> bool:
        """Whether capitals are so common that they mark no names."""
        words = re.findall(r"[^\W\d_][\w']*", self.text)
        capitals = sum(word[0].isupper() for word in words)
        return capitals > 3 and not any(word.islower() and len(word) > 3 for word in words)

    def __str__(self) -> str:
        kept = (
            own if seen != " " else " " for own, seen in zip(self.source, self.text, strict=True)
        )
        return re.sub(r" (?=[,.;:!?](?: |$))", "", " ".join("".join(kept).split())).strip(" ,;:")
