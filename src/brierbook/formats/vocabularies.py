"""Read a table whose columns are known by their names alone."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from brierbook.errors import AmbiguousError, UsageError
from brierbook.formats.options import ReadOptions
from brierbook.formats.roles import find_columns
from brierbook.formats.tables.loading import Data, Loader
from brierbook.formats.tables.table import Table, plain
from brierbook.model.wording import listing, quote


@dataclass(frozen=True, slots=True)
class Vocabulary:
    synonyms: Mapping[str, str]
    """By role. Its own name is its best match, and "|" parts a better group from a worse."""
    mark: str
    """The role that picks the table out among a workbook's sheets."""
    unread: Collection[str] = ()
    """Roles that are only noticed, so that it does not matter if two columns could play one."""

    def groups(self, role: str) -> Iterator[list[str]]:
        return (list(map(plain, own.split())) for own in (role, *self.synonyms[role].split("|")))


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
    tables = Loader(_known_names(options.columns, own, beside), options.sheets).load(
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


def require(table: Table, roles: Collection[str], *wanted: str) -> None:
    """Insist on a column for one of the roles that are `wanted`."""
    if set(roles).isdisjoint(wanted):
        raise AmbiguousError(
            f"There is no {listing(wanted, last='or')} column. {table.name} has "
            f"{listing(map(quote, table.frame.columns))}. "
            f"Say which it is with --column {wanted[0]}=NAME."
        )


def _known_names(pinned: Mapping[str, str], *vocabularies: Vocabulary) -> set[str]:
    """Return every name that marks a row as a header."""
    roles = {role: each for each in vocabularies for role in each.synonyms}
    if unknown := [role for role in pinned if role not in roles]:
        raise UsageError(f"{quote(unknown[0])} is not a role. There are {', '.join(roles)}.")
    groups = (group for own in vocabularies for role in own.synonyms for group in own.groups(role))
    return {name for group in groups for name in group} | {plain(n) for n in pinned.values() if n}


def _assign(table: Table, vocabulary: Vocabulary, pinned: Mapping[str, str]) -> dict[str, str]:
    """A role that is pinned to "" is left out."""
    roles = {
        role: found[0]
        for role, name in pinned.items()
        if role in vocabulary.synonyms
        and name
        and len(found := find_columns(table, name) or []) == 1
    }
    for role in vocabulary.synonyms:
        if role in roles or pinned.get(role) == "":
            continue
        free = [column for column in table.frame.columns if column not in roles.values()]
        matches = ([c for c in free if plain(c) in group] for group in vocabulary.groups(role))
        best = next(filter(None, matches), [])
        if len(best) > 1 and role not in vocabulary.unread:
            raise AmbiguousError(
                f"{table.name}: {listing(map(quote, best))} could each be the {role}. "
                f'Say which with --column "{role}={best[0]}".'
            )
        if best:
            roles[role] = best[0]
    return roles
