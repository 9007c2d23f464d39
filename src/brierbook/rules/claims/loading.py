"""Read a rulebook for claims from TOML, over the general one, and check every field."""

import tomllib
from functools import cache
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Any

from brierbook.errors import RulebookError
from brierbook.rules.checking import checked, from_file, marked_if_edited, overlaid
from brierbook.rules.claims.rulebook import ClaimRulebook

BUILT_IN = ("general", "psychiatry")
_OTHER_VARIANTS = ("non_affiliated", "prospective_only", "dated_only")


def built_in_text(name: str = "general") -> str:
    """Return a built-in rulebook with its comments, for a user to copy and edit."""
    if name not in BUILT_IN:
        raise RulebookError(f"The built-in rulebooks for claims are {' and '.join(BUILT_IN)}.")
    return (files("brierbook.rules.claims") / f"{name}.toml").read_text("utf-8")


@cache
def built_in(name: str = "general") -> ClaimRulebook:
    return read_claim_rulebook(built_in_text(name))


def load_claim_rulebook(path: str | PathLike[str] | None) -> ClaimRulebook:
    """Return the rulebook in a file, or a built-in one. What is left out is as in `general`."""
    if path is None:
        return built_in()
    if isinstance(path, str) and path in BUILT_IN and not Path(path).is_file():
        return built_in(path)
    rulebook = from_file(path, _rulebook)
    return marked_if_edited(
        rulebook, built_in(rulebook.name if rulebook.name in BUILT_IN else "general")
    )


def read_claim_rulebook(text: str) -> ClaimRulebook:
    """Return a rulebook that `rules.writing.as_toml` wrote out."""
    return _rulebook(tomllib.loads(text))


def _rulebook(changes: dict[str, Any]) -> ClaimRulebook:
    fields = overlaid(tomllib.loads(built_in_text()), changes)
    rulebook: ClaimRulebook = checked(fields, ClaimRulebook, "")
    for other in rulebook.maps:
        if len(other.probabilities) != len(rulebook.bins):
            raise RulebookError(f"the map {other.name} needs one probability for each bin")
        if other.name in _OTHER_VARIANTS or other.name.startswith("undated_"):
            raise RulebookError(f"the map {other.name} has the name of another variant")
    for anchor in rulebook.anchors:
        if anchor.kind == "outside" and not (anchor.asks and anchor.phrases):
            raise RulebookError(f"the anchor {anchor.name} needs `phrases` and `asks`")
    bin_of: dict[str, str] = {}
    for step in rulebook.bins:
        for phrase in step.phrases:
            if bin_of.setdefault(phrase.casefold(), step.name) != step.name:
                raise RulebookError(f"the phrase “{phrase}” is in two bins")
    return rulebook
