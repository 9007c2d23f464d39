"""A language model as coder or finder.

It only points: to words that are in the text, or to sentences by number. The rulebook then reads
those words, so a model can set no probability and no date of its own.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date

from pydantic import BaseModel

from brierbook.claims.anchors import NO_FACTS, Dating, Setting, dated
from brierbook.claims.coder import coded, prepared, strongest
from brierbook.claims.finder import Sifted
from brierbook.claims.passages import Passage
from brierbook.claims.pointing import Menu, Pointers
from brierbook.claims.readings import Reading, Suggestion, Words
from brierbook.claims.sentences import sentences
from brierbook.claims.strength import Strength, weigh
from brierbook.formats.texts.documents import Document
from brierbook.rules.claims.rulebook import ClaimRulebook
from brierbook.services.language import LanguageModel, Prompt

_BATCH = 3_000  # Characters. Small servers have a context of 4,096 tokens, and some cut silently.
_CODING = """\
Mark up a public statement for a record of predictions. Use nothing that you know of later events.
"A and B" is two predictions, and "A or B" is one. For each, give:
- event, if the schema has it: what is predicted, copied exactly from the statement
- probability: the words for how likely it is
- denial: a word that negates it, besides those
- deadline: the words for when it is due
- condition: the word that opens a clause on which it depends
Give null where nothing fits. The reason is null too, unless one of these rules the statement out:
"""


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

    menu = Menu.of(statement, setting)
    reasons = "\n".join(f"- {each.name}: {each.meaning}" for each in rulebook.reasons)
    prompt = Prompt("claims_coder", _CODING + reasons, menu.shape(), 200 + len(text) // 2)
    answer = model.ask(prompt, {"statement": text}, check=menu.pointers)
    claims = [_read(statement, each, setting) for each in menu.pointers(answer.value)]
    nothing = Strength(), coded(str(statement), Strength(), Dating(), None)
    reading = strongest(claims or [nothing])
    return replace(
        reading,
        reasons=(Suggestion(answer.value.reason, None),) if answer.value.reason else (),
        parts=tuple(replace(part, label="model-labelled") for part in reading.parts),
        label="model-labelled",
        provenance=answer.provenance,
    )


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


def _read(statement: Passage, claim: Pointers, setting: Setting) -> tuple[Strength, Reading]:
    def at(words: Words | None) -> Passage:
        return statement.only(words.start, words.end) if words else statement.only(0, 0)

    strength = weigh(statement, setting.rulebook, at(claim.probability) | at(claim.denial))
    dating = dated(statement, setting, negative=strength.is_negative, pointed=at(claim.deadline))
    return strength, coded(claim.event.text, strength, dating, claim.condition)


def _batches(text: str) -> Iterator[list[Words]]:
    batch: list[Words] = []
    for sentence in sentences(text):
        if batch and sentence.end - batch[0].start > _BATCH:
            yield batch
            batch = []
        batch.append(sentence)
    if batch:
        yield batch
