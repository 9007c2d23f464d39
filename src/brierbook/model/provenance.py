"""The record that goes with whatever a language model wrote."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass


@dataclass(frozen=True, slots=True)
class Provenance:
    model: str
    """As the endpoint named it in its reply, which is often more exact than what was asked for."""
    prompt: str
    """The prompt's name."""
    instructions: str
    """All that the model was told, but for the evidence."""
    prompt_sha256: str
    """Of the prompt's own words, without the schema, which may be made to fit the evidence."""
    evidence_sha256: str
    reply: str
    """As it was sent."""
    calls: int
    """The failed attempts count too, here and in `tokens`."""
    tokens: int


def prompts_of(records: Sequence[Provenance]) -> str | None:
    """Write down what a model was asked. Its replies would repeat words that may be erased."""
    kept = [{k: v for k, v in asdict(each).items() if k != "reply"} for each in records]
    return json.dumps(kept) if kept else None
