"""The record that goes with whatever a language model wrote."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Provenance:
    model: str
    """As the endpoint named it in its reply, which is often more exact than what was asked for."""
    prompt: str
    """The prompt's name."""
    instructions: str
    """All that the model was told, but for the evidence."""
    prompt_sha256: str
    """Of the instructions alone, so it changes with the prompt and not with the evidence."""
    evidence_sha256: str
    reply: str
    """As it was sent."""
    calls: int
    """The failed attempts count too, here and in `tokens`."""
    tokens: int
