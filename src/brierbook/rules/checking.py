"""Turn TOML into the dataclasses of a rulebook, and say which field is wrong and why."""

import tomllib
from collections.abc import Callable
from dataclasses import MISSING, fields, is_dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from brierbook.errors import RulebookError
from brierbook.rules.claims.rulebook import ClaimRulebook
from brierbook.rules.rulebook import Rulebook

_T = TypeVar("_T")
_Book = TypeVar("_Book", Rulebook, ClaimRulebook)

_MOST_BYTES = 1 << 20
_PLAIN_TYPES = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text in quotes",
}


def from_file(path: str | PathLike[str], build: Callable[[dict[str, Any]], _Book]) -> _Book:
    def named(changes: dict[str, Any]) -> _Book:
        if "version" not in changes:
            raise RulebookError('it needs a version for results to name, such as version = "1"')
        return build({"name": Path(path).stem, **changes})

    return from_toml(path, "rulebook", named)


def from_toml(path: str | PathLike[str], what: str, build: Callable[[dict[str, Any]], _T]) -> _T:
    if not isinstance(path, str | PathLike):
        raise RulebookError(f"A {what} is given as the path of a TOML file.")
    try:
        with Path(path).open("rb") as file:
            raw = file.read(_MOST_BYTES + 1)
        if len(raw) > _MOST_BYTES:
            raise RulebookError("it is larger than 1 MiB")
        return build(tomllib.loads(raw.decode("utf-8-sig")))
    except OSError as error:
        raise RulebookError(f"Cannot read the {what} {path}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise RulebookError(f"The {what} {path} is not valid TOML: {error}.") from error
    except RulebookError as error:
        raise RulebookError(f"Cannot use the {what} {path}: {error}.") from None


def marked_if_edited(rulebook: _Book, published: _Book) -> _Book:
    """Keep a changed copy from passing for the published rules."""
    same_name = (rulebook.name, rulebook.version) == (published.name, published.version)
    if same_name and rulebook != published:
        return replace(rulebook, version=f"{rulebook.version}+edited")
    return rulebook


def overlaid(base: Any, changes: Any) -> Any:
    if isinstance(base, dict) and isinstance(changes, dict):
        return base | {key: overlaid(base.get(key), value) for key, value in changes.items()}
    return changes


def checked(value: Any, kind: Any, field: str) -> Any:
    """Convert a TOML value to the annotated type `kind`, or say what it should have been."""

    def require(holds: bool, be: str) -> None:
        if not holds:
            raise RulebookError(f"{field} must be {be}, and is {value!r:.60}")

    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Union:  # TOML has no null, so a value that is there is of the other type.
        return checked(value, arguments[0], field)
    if origin is Annotated:
        converted = checked(value, arguments[0], field)
        for must in arguments[1:]:
            require(must.holds(converted), must.be)
        return converted
    if origin is Literal:
        require(value in arguments, "one of " + ", ".join(map(repr, arguments)))
        return value
    if origin is tuple:
        require(isinstance(value, list) and bool(value), "a list with at least one item")
        if is_dataclass(row := arguments[0]):
            return tuple(checked(item, row, f"{field}[{n}]") for n, item in enumerate(value, 1))
        return tuple(checked(item, row, f"each of {field}") for item in value)
    if is_dataclass(kind):
        require(isinstance(value, dict), f"a section, written [{field}]")
        return _section(value, kind, f"{field}." if field else "")
    require(type(value) is kind or (kind is float and type(value) is int), _PLAIN_TYPES[kind])
    return value


def _section(values: dict[str, Any], kind: Any, prefix: str) -> Any:
    """A field with a default may be left out, and a list whose default is empty may be empty."""
    kinds = get_type_hints(kind, include_extras=True)
    if unknown := sorted(values.keys() - kinds.keys()):
        raise RulebookError(f"{prefix}{unknown[0]} is not a field; there are {', '.join(kinds)}")
    given = {}
    for field in fields(kind):
        value = values.get(field.name)
        if value is None and field.default is MISSING:
            raise RulebookError(f"{prefix}{field.name} is missing")
        if value is not None and (value, field.default) != ([], ()):
            given[field.name] = checked(value, kinds[field.name], prefix + field.name)
    return kind(**given)
