"""What a coder makes of some words, with the words behind each part of it."""

from dataclasses import dataclass
from datetime import date
from typing import Literal, TypeAlias

from brierbook.model.dossiers import Bounds
from brierbook.model.provenance import Provenance

Label: TypeAlias = Literal["rule-based", "model-labelled"]


@dataclass(frozen=True, slots=True)
class Words:
    """Some of a text, exactly as it stands there at `[start:end]`."""

    text: str
    start: int
    end: int

    def overlaps(self, other: "Words") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True, slots=True)
class Question:
    """Something that the words leave open, and that the coder will not guess."""

    about: Literal["probability", "deadline"]
    asks: str
    words: Words | None = None
    fact: str | None = None
    """The name under which to give the answer, if it is an outside date."""


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A reason not to admit a statement, for a person to weigh."""

    reason: str
    words: Words | None


@dataclass(frozen=True, slots=True)
class Threshold(Bounds):
    """The values that make a claim about a number true, with the words that set them."""

    words: Words


@dataclass(frozen=True, slots=True, kw_only=True)
class Reading:
    claim: str
    bin: str | None
    """`None` if a number was stated, or if no phrase was found."""
    probability: float | None
    """That of the event, so a denial has been applied."""
    stated_probability: float | None
    asserts: bool
    deadline: date | None
    """`None` if it is undated, or waits on a question."""
    anchor: str | None
    """The row of the anchor table."""
    tags: tuple[str, ...]
    probability_words: Words | None
    denial_words: Words | None
    deadline_words: Words | None
    condition_words: Words | None
    threshold: Threshold | None = None
    reasons: tuple[Suggestion, ...] = ()
    questions: tuple[Question, ...] = ()
    parts: tuple["Reading", ...] = ()
    """A proposed split. The reading itself is then that of the strongest part."""
    label: Label = "rule-based"
    provenance: Provenance | None = None
