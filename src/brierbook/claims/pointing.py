"""The words of a statement that a language model may point to, and where it did point."""

import re
from dataclasses import dataclass
from typing import Any, Literal, Self

from pydantic import BaseModel, Field, create_model

from brierbook.claims.anchors import Setting
from brierbook.claims.clauses import conditions
from brierbook.claims.deadlines import deadlines
from brierbook.claims.lexicon import phrases
from brierbook.claims.passages import Passage
from brierbook.claims.phrases import occurrences
from brierbook.claims.readings import Words
from brierbook.claims.sentences import sentences
from brierbook.claims.stated import stated
from brierbook.claims.strength import negations
from brierbook.model.wording import quote

_MOST_CLAIMS = 6


class Marks(BaseModel):
    predictions: list[Any]
    reason: str | None


@dataclass(frozen=True, slots=True)
class Pointers:
    event: Words
    probability: Words | None
    denial: Words | None
    deadline: Words | None
    condition: Words | None


@dataclass(frozen=True, slots=True)
class Menu:
    """Only what the rulebook can read is on offer, so even a small model cannot wander off."""

    statement: Passage
    offered: dict[str, list[Words]]
    reasons: list[str]

    @classmethod
    def of(cls, statement: Passage, setting: Setting) -> Self:
        rulebook = setting.rulebook
        cues = [phrase for row in rulebook.anchors for phrase in row.phrases]
        every = [statement.only(each.start, each.end) for each in sentences(statement.source)]
        offered = {
            "probability": [each.words for each in phrases(statement, rulebook)]
            + [each.words for each in stated(statement, rulebook)],
            "denial": negations(statement),
            "deadline": [each.words for each in deadlines(statement, setting.said_on)]
            + occurrences(statement, cues),
            "condition": [words for each in every for words in conditions(each, rulebook)],
        }
        return cls(statement, offered, [each.name for each in rulebook.reasons])

    def shape(self) -> type[Marks]:
        roles: dict[str, Any] = {
            role: (_one_of([_label(role, words) for words in offered]), ...)
            for role, offered in self.offered.items()
        }
        # A statement of one clause is its own event, and there is nothing to copy.
        if joints := len(re.findall(r"\b(?:and|but)\b|[,;.!?\n]\s*\w", self.statement.text)):
            roles = {"event": (str, ...), **roles}
        claim = create_model("Prediction", **roles)
        most = Field(max_length=min(1 + joints, _MOST_CLAIMS))
        return create_model(
            "Marks",
            __base__=Marks,
            predictions=(list[claim], most),  # type: ignore[valid-type]
            reason=(_one_of(self.reasons), ...),
        )

    def pointers(self, marks: Marks) -> list[Pointers]:
        """Place a reply in the text, or raise ValueError."""
        if not (marks.predictions or marks.reason):
            raise ValueError("it has neither a prediction nor a reason")
        return list(dict.fromkeys(self._placed(dict(claim)) for claim in marks.predictions))

    def _placed(self, claim: dict[str, Any]) -> Pointers:
        event = self._copied(claim.get("event", self.statement.source))

        def nearest(role: str) -> Words | None:
            named = (words for words in self.offered[role] if _label(role, words) == claim[role])
            return min(
                named,
                key=lambda at: max(0, at.start - event.end, event.start - at.end),
                default=None,
            )

        return Pointers(event, *map(nearest, self.offered))

    def _copied(self, text: str) -> Words:
        plain = r"\s+".join(map(re.escape, Passage.of(text).text.rstrip(". ").split()))
        found = self.statement.find(re.compile(rf"(?<!\w){plain}(?!\w)", re.IGNORECASE))
        if not (plain and (words := next(found, None))):
            raise ValueError(f"the event {quote(text)} is not copied from the statement")
        return words


def _label(role: str, words: Words) -> str:
    # The schema goes among the instructions, where no free text of the speaker's belongs.
    return words.text.split()[0] if role == "condition" else " ".join(words.text.split())


def _one_of(options: list[str]) -> Any:
    return Literal[tuple(dict.fromkeys(options))] | None if options else None
