"""Read a rulebook from TOML, over the default one, and check every field."""

import tomllib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Any

from brierbook.errors import RulebookError, UsageError
from brierbook.rules.checking import checked, from_file, marked_if_edited, overlaid
from brierbook.rules.rulebook import Missing, Rulebook
from brierbook.rules.writing import as_toml

BUILT_IN = ("default", "forecastbench")


def default_text(name: str = "default") -> str:
    return (files("brierbook.rules") / f"{name}.toml").read_text("utf-8")


@cache
def default_rulebook(name: str = "default") -> Rulebook:
    return _rulebook({} if name == "default" else tomllib.loads(default_text(name)))


def load_rulebook(path: str | PathLike[str] | None) -> Rulebook:
    """Return the rulebook in a file, or a built-in one. Fields left out keep their defaults."""
    if path is None:
        return default_rulebook()
    if isinstance(path, str) and path in BUILT_IN and not Path(path).is_file():
        return default_rulebook(path)
    rulebook = from_file(path, _rulebook)
    published = default_rulebook(rulebook.name if rulebook.name in BUILT_IN else "default")
    return marked_if_edited(rulebook, published)


@lru_cache(maxsize=32)
def read_rulebook(text: str) -> Rulebook:
    """Return a rulebook that was written out in full. Fields added since keep their defaults."""
    return _rulebook(tomllib.loads(text))


def read_changes(pairs: Iterable[str]) -> dict[str, Any]:
    """Read changes that are each written like `forecasts.rule=last`."""
    changes = {}
    for pair in pairs:
        field, equals, text = map(str.strip, pair.partition("="))
        if not equals:
            raise UsageError(
                f"“{pair[:80]}” needs the form FIELD=VALUE, such as forecasts.rule=last."
            )
        changes[field] = text
        if field not in ("name", "version"):
            with suppress(tomllib.TOMLDecodeError, RecursionError):
                changes[field] = tomllib.loads(f"v = {text}")["v"]
    return changes


def amended(rulebook: Rulebook, changes: Mapping[str, Any]) -> Rulebook:
    """Return a rulebook with some fields changed, each named like `forecasts.rule`."""
    fields = tomllib.loads(as_toml(rulebook))
    for name, value in changes.items():
        section, dot, field = name.partition(".")
        value = list(value) if isinstance(value, tuple) else value
        fields = overlaid(fields, {section: {field: value} if dot else value})
    try:
        return _rulebook(fields)
    except RulebookError as error:
        raise RulebookError(f"Cannot change the rules: {error}.") from None


def with_missing(rulebook: Rulebook, policy: Missing | None, limit: float | None) -> Rulebook:
    """Apply `--missing` and `--impute-limit`, where they were given."""
    rules = replace(rulebook.missing, policy=policy or rulebook.missing.policy)
    if limit is not None:
        if rules.policy != "impute":
            raise UsageError("--impute-limit needs --missing impute.")
        if not (isinstance(limit, int | float) and 0 <= limit <= 1):
            raise UsageError(f"--impute-limit must be a share from 0 to 1, not {limit!r}.")
        rules = replace(rules, limit=limit)
    return replace(rulebook, missing=rules)


def _rulebook(changes: dict[str, Any]) -> Rulebook:
    rulebook: Rulebook = checked(overlaid(tomllib.loads(default_text()), changes), Rulebook, "")
    return rulebook
