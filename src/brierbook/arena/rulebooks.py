"""The rulebooks that a ledger has adopted. Each entry holds a whole one."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from sqlalchemy import func, select

from brierbook.arena import roles, tables
from brierbook.arena.cuts import Cut, provenance_of
from brierbook.arena.wording import checked_name
from brierbook.errors import ConflictError
from brierbook.ledger.view import View, remembered
from brierbook.ledger.writer import Kind, Writer
from brierbook.proofs.entries import Draft, Entry
from brierbook.rules.claims.rulebook import ClaimRulebook
from brierbook.rules.loading import default_rulebook, read_rulebook
from brierbook.rules.rulebook import Rulebook
from brierbook.rules.writing import as_toml

_R = TypeVar("_R", Rulebook, ClaimRulebook)


def draft(rulebook: Rulebook, reason: str | None) -> Draft:
    value = {"name": rulebook.name, "version": rulebook.version, "toml": as_toml(rulebook)}
    return Draft("rulebook", value, {}, {"reason": reason})


def adopted(view: View) -> list[Entry]:
    return list(view.entries(view.connection.scalars(select(tables.rulebooks.c.position)).all()))


@remembered
def in_force(view: View, cut: Cut) -> Rulebook:
    """Return the last rulebook at a cut or, for a time before the ledger began, its first."""
    position = tables.rulebooks.c.position
    found = view.connection.scalar(select(func.max(position)).where(cut.keeps(tables.rulebooks)))
    found = found or view.connection.scalar(select(func.min(position)))
    return read_rulebook(view.entry(found).value["toml"]) if found else default_rulebook()


def adopt(writer: Writer, rulebook: Rulebook, *, reason: str) -> int:
    """Put a rulebook in force, under a name and version that the ledger has not used."""
    roles.require(writer, "admin")
    default = default_rulebook()
    published = default if rulebook.name == default.name else None
    rulebook = named(rulebook, in_force(writer, Cut.of(writer)), adopted(writer), published)
    return writer.add(draft(rulebook, checked_name("reason", reason)))


def named(rulebook: _R, present: _R | None, earlier: Sequence[Entry], published: _R | None) -> _R:
    """Give new rules a name and version that no `earlier` entry has.

    `published` is the built-in rulebook of the same name, if there is one.
    """
    if present and replace(rulebook, name=present.name, version=present.version) == present:
        raise ConflictError("Those rules are in force already.")
    name, version = rulebook.name, rulebook.version.removesuffix("+edited")
    used = {(entry.value["name"], entry.value["version"]) for entry in earlier}
    if published and (rulebook != published or (name, version) in used):
        name, version = "house", bumped(version)  # It must not pass for the published rules.
    while (name, version) in used:
        version = bumped(version)
    return replace(rulebook, name=name, version=version)


def bumped(version: str) -> str:
    """Return the next version.

    >>> [bumped(version) for version in ("1.0.0", "1.9.3", "7", "spring")]
    ['1.1.0', '1.10.0', '8', 'spring-2']
    """
    if found := re.fullmatch(r"([0-9]+)\.([0-9]+)\.[0-9]+", version):
        return f"{found[1]}.{int(found[2]) + 1}.0"
    stem = version.rstrip("0123456789")
    return (
        f"{stem[:70]}-2" if stem == version else f"{stem[:70]}{int(version[len(stem) :][:9]) + 1}"
    )


def _project(writer: Writer, entries: Sequence[Entry]) -> None:
    writer.insert(tables.rulebooks, list(map(provenance_of, entries)))


KINDS = (Kind("rulebook", _project),)
