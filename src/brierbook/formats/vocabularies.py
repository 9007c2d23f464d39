"""Find a table's columns by their names."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

import polars as pl

from brierbook.errors import AmbiguousError, UsageError
from brierbook.formats.cells.text import as_text, fold, is_coded
from brierbook.formats.options import ReadOptions
from brierbook.formats.tables.loading import Data, Loader
from brierbook.formats.tables.table import Table, plain, spelt
from brierbook.model.wording import listing, quote

Looks: TypeAlias = Callable[[pl.Series], bool]
_SAMPLE_ROWS = 200


@dataclass(frozen=True)
class Vocabulary:
    synonyms: Mapping[str, str]
    """By role. Its own name is its best match, and "|" parts a better group from a worse."""
    mark: str
    """The role that picks the table out among a workbook's sheets."""
    unread: Collection[str] = ()
    """Roles that are only noticed, so that it does not matter if two columns could play one."""
    looks: Mapping[tuple[str, str], Looks] = field(default_factory=dict)
    """By role and name: what a column must look like before a doubtful name is believed."""

    @cached_property
    def groups(self) -> dict[str, list[list[str]]]:
        return {
            role: [list(map(plain, group.split())) for group in (role, *names.split("|"))]
            for role, names in self.synonyms.items()
        }

    def assign(self, table: Table, settled: Collection[str], free: list[str]) -> dict[str, str]:
        """Give each role that is not `settled` its best column, which is then no longer `free`."""
        roles = {}
        for role in self.synonyms:
            if role not in settled and (best := self._best(table, role, free)):
                roles[role] = best
                free.remove(best)
        return roles

    def _best(self, table: Table, role: str, free: list[str]) -> str | None:
        def looks_right(column: str) -> bool:
            looks = self.looks.get((role, plain(column)))
            return looks is None or looks_like(table.frame[column], looks)

        for group in self.groups[role]:
            found = [column for column in free if plain(column) in group and looks_right(column)]
            if len(found) > 1 and role not in self.unread:
                raise AmbiguousError(
                    f"{table.name}: {listing(map(quote, found))} could each be the {role}. "
                    f'Say which with --column "{role}={found[0]}".'
                )
            if found:
                return found[0]
        return None


def header_names(pinned: Mapping[str, str], *vocabularies: Vocabulary) -> set[str]:
    """Return every name that marks a row as a header."""
    roles = dict.fromkeys(role for each in vocabularies for role in each.synonyms)
    if unknown := [role for role in pinned if role not in roles]:
        raise UsageError(f"{quote(unknown[0])} is not a role. There are {', '.join(roles)}.")
    if not all(isinstance(name, str) for name in pinned.values()):
        raise UsageError('Name each column as text, and join several as "A+B".')
    groups = (group for own in vocabularies for each in own.groups.values() for group in each)
    parts = (part for name in pinned.values() for part in (name, *name.split("+")))
    return {*(name for group in groups for name in group), *map(plain, parts)} - {""}


def find_columns(table: Table, name: str) -> list[str] | None:
    """Return the column that a user means by `name`, or the several that `A+B` joins."""

    def one(wanted: str) -> str | None:
        columns = table.frame.columns
        if wanted.strip() in columns:
            return wanted.strip()
        # A unit in brackets may be left out, but one that is given must match.
        found = [c for c in columns if spelt(c) == spelt(wanted)] or [
            c for c in columns if plain(c) == spelt(wanted)
        ]
        if len(found) > 1:
            raise AmbiguousError(
                f"{table.name}: {quote(wanted)} could be {listing(map(quote, found), last='or')}. "
                "Give the whole name."
            )
        return next(iter(found), None)

    if name.strip() in table.frame.columns:
        return [name.strip()]
    found = [column for part in name.split("+") if (column := one(part))]
    return found if len(found) == name.count("+") + 1 else None


def looks_like(column: pl.Series, looks: Looks) -> bool:
    cells = column.drop_nulls().head(_SAMPLE_ROWS)
    cells = cells.cast(pl.String) if is_coded(cells) else cells
    cells = cells.filter(fold(as_text(cells)) != "")
    return len(cells) > 0 and looks(cells)


def columns_in_words(table: Table) -> str:
    return f"{table.name} has {listing(map(quote, table.frame.columns), most=30)}."


def missing(table: Table, *wanted: Sequence[str], more: str = "") -> AmbiguousError:
    """Each of `wanted` lists roles of which any one would do."""
    what = listing(f"no {listing(roles, last='or')} column" for roles in wanted)
    flags = " ".join(f"--column {roles[0]}=NAME" for roles in wanted)
    which = "it is" if len(wanted) == 1 else "they are"
    return AmbiguousError(
        f"There is {what}. {columns_in_words(table)} Say which {which} with {flags}.{more}"
    )


def require(table: Table, roles: Collection[str], *wanted: str) -> None:
    """Insist on a column for each role that is `wanted`. "a|b" takes either."""
    choices = (each.split("|") for each in wanted)
    if absent := [each for each in choices if set(roles).isdisjoint(each)]:
        raise missing(table, *absent)


def read_table(
    data: Data,
    own: Vocabulary,
    beside: Vocabulary,
    options: ReadOptions,
    elsewhere: Collection[str] = (),
) -> tuple[Table, dict[str, str]]:
    """Return the table, and the column that plays each role.

    `options` may also name columns of a table `beside` this one. A column that they name must be
    there, unless its role may be played `elsewhere`.
    """
    tables = Loader(header_names(options.columns, own, beside), options.sheets).load(
        data, "the table"
    )
    read = [(table, _assign(table, own, options.columns)) for table in tables]
    (table, roles), *others = [pair for pair in read if own.mark in pair[1]] or read[:1]
    if others:
        names = listing(quote(each.sheet or each.name) for each in (table, *(t for t, _ in others)))
        raise AmbiguousError(f"{names} could each be the table. Give one file, or one --sheet.")
    for role, name in options.columns.items():
        meant = name and role in own.synonyms and role not in elsewhere
        if meant and find_columns(table, name) != [roles.get(role)]:
            raise UsageError(f"{table.name} has no column {quote(name)}.")
    return table, roles


def _assign(table: Table, vocabulary: Vocabulary, pinned: Mapping[str, str]) -> dict[str, str]:
    """A role that is pinned to "" is left out."""
    roles = {
        role: found[0]
        for role, name in pinned.items()
        if role in vocabulary.synonyms
        and name
        and len(found := find_columns(table, name) or []) == 1
    }
    free = [column for column in table.frame.columns if column not in roles.values()]
    settled = [*roles, *(role for role, name in pinned.items() if name == "")]
    return roles | vocabulary.assign(table, settled, free)
