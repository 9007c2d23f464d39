"""Read a rulebook from TOML, over the default one, and check every field."""

import tomllib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import is_dataclass, replace
from functools import cache
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

from brierbook.errors import RulebookError, UsageError
from brierbook.rules.rulebook import Missing, Rulebook
from brierbook.rules.writing import as_toml

BUILT_IN = ("default", "forecastbench")
_MOST_BYTES = 1 << 20
_PLAIN_TYPES = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text in quotes",
}


def default_text(name: str = "default") -> str:
    return (files("brierbook.rules") / f"{name}.toml").read_text("utf-8")


@cache
def default_rulebook(name: str = "default") -> Rulebook:
    return _rulebook({} if name == "default" else tomllib.loads(default_text(name)))


def load_rulebook(path: str | PathLike[str] | None) -> Rulebook:
    """Return the rulebook in a file, or a built-in one. Fields left out keep their defaults."""
    if path is None:
        return default_rulebook()
    if not isinstance(path, str | PathLike):
        raise RulebookError("A rulebook is given as the path of a TOML file.")
    if isinstance(path, str) and path in BUILT_IN and not Path(path).is_file():
        return default_rulebook(path)
    try:
        with Path(path).open("rb") as file:
            raw = file.read(_MOST_BYTES + 1)
        if len(raw) > _MOST_BYTES:
            raise RulebookError("it is larger than 1 MiB")
        changes = tomllib.loads(raw.decode("utf-8-sig"))
        if "version" not in changes:
            raise RulebookError('it needs a version for results to name, such as version = "1"')
        rulebook = _rulebook({"name": Path(path).stem, **changes})
    except OSError as error:
        raise RulebookError(f"Cannot read the rulebook {path}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise RulebookError(f"The rulebook {path} is not valid TOML: {error}.") from error
    except RulebookError as error:
        raise RulebookError(f"Cannot use the rulebook {path}: {error}.") from None

    default = default_rulebook(rulebook.name if rulebook.name in BUILT_IN else "default")
    if (rulebook.name, rulebook.version) == (default.name, default.version) and rulebook != default:
        # A changed copy must not pass for the published rules.
        return replace(rulebook, version=f"{rulebook.version}+edited")
    return rulebook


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
        fields = _overlaid(fields, {section: {field: value} if dot else value})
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
    rulebook: Rulebook = _checked(_overlaid(tomllib.loads(default_text()), changes), Rulebook, "")
    return rulebook


def _overlaid(base: Any, changes: Any) -> Any:
    if isinstance(base, dict) and isinstance(changes, dict):
        return base | {key: _overlaid(base.get(key), value) for key, value in changes.items()}
    return changes


def _checked(value: Any, kind: Any, field: str) -> Any:
    """Convert a TOML value to the annotated type `kind`, or say what it should have been."""

    def require(holds: bool, be: str) -> None:
        if not holds:
            raise RulebookError(f"{field} must be {be}, and is {value!r:.60}")

    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        converted = _checked(value, arguments[0], field)
        for must in arguments[1:]:
            require(must.holds(converted), must.be)
        return converted
    if origin is Literal:
        require(value in arguments, "one of " + ", ".join(map(repr, arguments)))
        return value
    if origin is tuple:
        require(isinstance(value, list) and bool(value), "a list with at least one item")
        return tuple(_checked(item, arguments[0], f"each of {field}") for item in value)
    if is_dataclass(kind):
        require(isinstance(value, dict), f"a section, written [{field}]")
        return _section(value, kind, f"{field}." if field else "")
    require(type(value) is kind or (kind is float and type(value) is int), _PLAIN_TYPES[kind])
    return value


def _section(values: dict[str, Any], kind: Any, prefix: str) -> Any:
    fields = get_type_hints(kind, include_extras=True)
    if unknown := sorted(values.keys() - fields.keys()):
        raise RulebookError(f"{prefix}{unknown[0]} is not a field; there are {', '.join(fields)}")
    return kind(**{key: _checked(values[key], fields[key], prefix + key) for key in fields})
