"""A language model as coder or finder.

It only points: to words that must be in the text, or to sentences by number. The rulebook then
reads those words, so a model can set no probability and no date of its own.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date
from functools import reduce
from operator import or_

from pydantic import BaseModel, Field

from brierbook.claims.anchors import NO_FACTS, Dating, Setting, dated
from brierbook.claims.coder import coded, prepared, strongest
from brierbook.claims.finder import Sifted
from brierbook.claims.passages import Passage, grammar
from brierbook.claims.readings import Reading, Suggestion, Words
from brierbook.claims.sentences import sentences
from brierbook.claims.strength import Strength, weigh
from brierbook.formats.texts.documents import Document
from brierbook.model.wording import quote
from brierbook.rules.claims.rulebook import ClaimRulebook, by_name
from brierbook.services.language import LanguageModel, Prompt

_BATCH = 3_000  # Characters. Small servers have a context of 4,096 tokens, and some cut silently.
_CODING = """\
You mark up a public statement for a record of predictions. Use nothing that you know of later \
events. For each prediction in it, copy words from the statement exactly, or give null:
- event: what is predicted. "A and B" is two predictions, and "A or B" is one.
- probability: the strongest phrase or number for how likely it is, with any word that negates it.
- denial: any other word that negates the event.
- deadline: the words that say by when.
- condition: the clause that it depends on, from "if" or "unless".
The lexicon's phrases are: {phrases}.
Give as reason null, or the code of one of these that rules the statement out:
{reasons}"""


class _Claim(BaseModel):
    event: str
    probability: str | None
    denial: str | None
    deadline: str | None
    condition: str | None


class _Coding(BaseModel):
    predictions: list[_Claim] = Field(max_length=6)
    reason: str | None


class _Found(BaseModel):
    predictions: list[int]


_FINDING = Prompt(
    "claims_finder",
    "You are given numbered sentences from one text. List the number of each sentence that says, "
    "however vaguely, what will or may happen after the text was written. If in doubt, list it.",
    _Found,
)


def read(
    text: str,
    said_on: date,
    rulebook: ClaimRulebook,
    model: LanguageModel,
    *,
    facts: Mapping[str, date] = NO_FACTS,
    annual_list: bool = False,
) -> Reading:
    statement, setting = prepared(text, said_on, rulebook, facts, annual_list)

    def check(coding: _Coding) -> None:
        if coding.reason is not None and coding.reason not in by_name(rulebook.reasons):
            raise ValueError(f"{quote(coding.reason)} is not one of the codes")
        if not (coding.predictions or coding.reason):
            raise ValueError("it has neither a prediction nor a reason")
        for claim in coding.predictions:
            _pointed(statement, claim)

    answer = model.ask(_coding_prompt(rulebook), {"statement": text}, check=check)
    claims = [_read(statement, claim, setting) for claim in answer.value.predictions]
    nothing = Strength(), coded(str(statement), Strength(), Dating(), None)
    reasons = (Suggestion(answer.value.reason, None),) if answer.value.reason else ()
    reading = replace(strongest(claims or [nothing]), reasons=reasons)
    parts = tuple(replace(part, label="model-labelled") for part in reading.parts)
    return replace(reading, parts=parts, label="model-labelled", provenance=answer.provenance)


def sift(document: Document, model: LanguageModel) -> Sifted:
    candidates: list[Words] = []
    set_aside: list[Words] = []
    records = []
    for batch in _batches(document.text):
        numbered = dict(enumerate(batch, start=1))

        def check(found: _Found, most: int = len(batch)) -> None:
            if not all(1 <= number <= most for number in found.predictions):
                raise ValueError(f"the sentences are numbered from 1 to {most}")

        shown = {number: sentence.text for number, sentence in numbered.items()}
        answer = model.ask(_FINDING, {"title": document.title, "sentences": shown}, check=check)
        for number, sentence in numbered.items():
            (candidates if number in answer.value.predictions else set_aside).append(sentence)
        records.append(answer.provenance)
    return Sifted(document, tuple(candidates), tuple(set_aside), "model-labelled", tuple(records))


def _coding_prompt(rulebook: ClaimRulebook) -> Prompt[_Coding]:
    instructions = _CODING.format(
        phrases=", ".join(phrase for step in rulebook.bins for phrase in step.phrases),
        reasons="\n".join(f"- {each.name}: {each.meaning}" for each in rulebook.reasons),
    )
    return Prompt("claims_coder", instructions, _Coding)


def _pointed(statement: Passage, claim: _Claim) -> dict[str, Words]:
    """Find each of a claim's quotations. Of several places, it is the nearest to the event."""
    found: dict[str, Words] = {}
    for role, copied in claim:
        if role != "event" and not copied:
            continue
        plain = " ".join(map(re.escape, Passage.of(copied).text.split()))
        places = (
            list(statement.find(grammar(rf"(?:(?<!\w)|(?='|n't)){plain}(?!\w)"))) if plain else []
        )
        if not places:
            raise ValueError(f"the {role} {quote(copied)} is not copied from the statement")
        event = found.get("event", places[0])
        found[role] = min(places, key=lambda at: max(0, at.start - event.end, event.start - at.end))
    return found


def _read(statement: Passage, claim: _Claim, setting: Setting) -> tuple[Strength, Reading]:
    found = _pointed(statement, claim)

    def at(*roles: str) -> Passage:
        parts = [statement.only(found[r].start, found[r].end) for r in roles if r in found]
        return reduce(or_, parts, statement.only(0, 0))

    strength = weigh(statement, setting.rulebook, at("probability", "denial"))
    dating = dated(statement, setting, negative=strength.is_negative, pointed=at("deadline"))
    return strength, coded(found["event"].text, strength, dating, found.get("condition"))


def _batches(text: str) -> Iterator[list[Words]]:
    batch: list[Words] = []
    for sentence in sentences(text):
        if batch and sentence.end - batch[0].start > _BATCH:
            yield batch
            batch = []
        batch.append(sentence)
    if batch:
        yield batch
