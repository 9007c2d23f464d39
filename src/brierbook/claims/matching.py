"""A language model picks the registered event that a claim is about. It is shown no outcome."""

import re
from collections.abc import Mapping

from pydantic import BaseModel

from brierbook.model.provenance import Provenance
from brierbook.services.language import LanguageModel, Prompt

_SHOWN = 20


class _Match(BaseModel):
    event: int | None
    opposite: bool


_MATCHING = Prompt(
    "claims_matcher",
    "You are given a statement, some words from it, and numbered events. Give the number of the "
    "event that those words are about, or null if none is. Set opposite only if the event is "
    "worded as the reverse of what they name, as a ban is of a permission. Ignore how likely the "
    "speaker finds it, and use nothing that you know of later events.",
    _Match,
    most_tokens=50,
)


def match(
    statement: str, words: str, propositions: Mapping[str, str], model: LanguageModel
) -> tuple[str | None, bool, Provenance]:
    """Return the key of the event if one fits, whether it is worded in reverse, and the record.

    A long registry would not fit a small model, so it sees the events with most words in common.
    """
    own = _words(statement)
    keys = sorted(propositions, key=lambda key: -len(own & _words(propositions[key])))[:_SHOWN]

    def check(found: _Match) -> None:
        if found.event is not None and not 1 <= found.event <= len(keys):
            raise ValueError(f"the events are numbered from 1 to {len(keys)}")

    events = {number: propositions[key] for number, key in enumerate(keys, 1)}
    shown = {"statement": statement, "words": words, "events": events}
    answer = model.ask(_MATCHING, shown, check=check)
    number = answer.value.event
    return keys[number - 1] if number else None, answer.value.opposite, answer.provenance


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{4,}", text.casefold()))
