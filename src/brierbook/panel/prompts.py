"""What each seat is asked to do, and the shape of its reply. Who it is comes from the roster.

Numbers are whole, or from a list, since not every endpoint keeps a fraction within its bounds.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Literal, TypeAlias, TypeVar

from pydantic import AfterValidator, BaseModel, Field

from brierbook.model.attempts import Confidence
from brierbook.model.panel import Clipping, Part, Stance
from brierbook.services.language import Prompt

_Shape = TypeVar("_Shape", bound=BaseModel)


def _said(text: str) -> str:
    if not (words := " ".join(text.split())):
        raise ValueError("it is empty")
    return words


_Words: TypeAlias = Annotated[str, Field(min_length=1, max_length=600), AfterValidator(_said)]
_Line: TypeAlias = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(_said)]
Ratio: TypeAlias = Literal["0.1", "0.2", "0.33", "0.5", "0.67", "1", "1.5", "2", "3", "5", "10"]


class Estimated(BaseModel):
    reasoning: _Words
    percent: Annotated[int, Field(ge=1, le=99)]


class Challenged(BaseModel):
    challenge: _Words
    soundness: Annotated[int, Field(ge=0, le=100)]


class Ruled(BaseModel):
    reasoning: _Words
    percent: Annotated[int, Field(ge=5, le=95)]


class Weighed(BaseModel):
    trigger: _Words
    likelihood_ratio: Ratio
    confidence: Confidence


class Interpreted(BaseModel):
    summary: _Words
    ratios: Annotated[list[Ratio], Field(min_length=2, max_length=4)]


class Question(BaseModel):
    title: _Line
    criteria: _Words
    source: _Line
    days: Annotated[int, Field(ge=2, le=365)]


class Drafted(BaseModel):
    questions: Annotated[list[Question], Field(max_length=2)]


FORECAST = Prompt(
    "forecast",
    "Forecast the question, whatever its field. In at most 80 words, say how often such things "
    "happen in the time that is left, and what the evidence changes. Then give the chance, in "
    "percent, that it resolves yes by its criteria. Your outlook tells you where to look, but you "
    "are scored on accuracy alone.",
    Estimated,
    most_tokens=300,
)
CHALLENGE = Prompt(
    "challenge",
    "In at most 80 words, give the strongest objection to the analysts' case, and say in which "
    "direction it points. Then mark the case for soundness, from 0 (worthless) to 100.",
    Challenged,
    most_tokens=300,
)
RULE = Prompt(
    "ruling",
    "Commit the forecast. In at most 80 words give your reasoning, with your answer to the "
    "skeptic. Then give the chance, in percent, that the question resolves yes by its criteria.",
    Ruled,
    most_tokens=300,
)
WEIGH = Prompt(
    "likelihood",
    "This evidence is new since your forecast. As the trigger, name in one sentence the piece that "
    "matters most. The likelihood ratio is how many times likelier this evidence is if the "
    "question resolves yes than if it resolves no. Give 1 if it is beside the point or only "
    "repeats what was known. Confidence is how far the evidence can be trusted.",
    Weighed,
    most_tokens=300,
)
INTERPRET = Prompt(
    "interpretations",
    "This is no forecast. Sum up in one sentence what the evidence adds to the storyline. Then "
    "give one ratio for each interpretation, in their order: above 1 if it leads one to expect "
    "this evidence, below 1 if it makes it surprising, and otherwise 1.",
    Interpreted,
    most_tokens=300,
)
DRAFT = Prompt(
    "drafts",
    "Draft up to two questions of yes or no that this evidence raises in your own field, or none "
    "if it raises none. Each must be in real doubt today. Give its title, criteria that a stranger "
    "could apply, the public source that will settle it, and the days until it closes.",
    Drafted,
    most_tokens=700,
)
VET = Prompt(
    "vetting",
    "An analyst has drafted this question. In at most 80 words give your strongest objection. "
    "Then mark it for soundness from 0 to 100: below 50 if it is vague, cannot be checked, rests "
    "on something false, or has been settled already.",
    Challenged,
    most_tokens=300,
)
TASKS: Mapping[Part, Sequence[str]] = {
    "analyst": [FORECAST.instructions, WEIGH.instructions, DRAFT.instructions],
    "skeptic": [CHALLENGE.instructions, VET.instructions],
    "arbiter": [RULE.instructions, INTERPRET.instructions],
}
GUIDANCE: Mapping[Stance, str] = {
    "commit": "One interpretation of the storyline has won. Commit to what it implies.",
    "hedge": "The storyline has rival interpretations. Hedge between what they imply.",
    "doubt": "Nobody knows what the storyline means. Say so, and keep near the base rate.",
}


def spoken(task: Prompt[_Shape], *parts: str) -> Prompt[_Shape]:
    """Put who a seat is, and what it should bear in mind, before its task."""
    return replace(task, instructions="\n\n".join(filter(None, [*parts, task.instructions])))


def listed(evidence: Sequence[Clipping]) -> list[dict[str, str]]:
    return [{"date": str(e.published), "title": e.title, "text": e.excerpt} for e in evidence]
