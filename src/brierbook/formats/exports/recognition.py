"""Tell which tables belong to which product, and run that product's reader on them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from brierbook.errors import AmbiguousError, BrierbookError, UnreadableError
from brierbook.formats.exports import registry
from brierbook.formats.exports.interface import ExportFiles, FileKind, MissingPartError, Reader
from brierbook.formats.gathered import Gathered, file_names
from brierbook.formats.options import ReadOptions
from brierbook.formats.roles import FORECAST_ROLES, ROLES, assign_roles
from brierbook.formats.tables.table import Table, spelt
from brierbook.model.intake import Note, Skipped
from brierbook.model.wording import listing, quote

_MARKS_NEEDED = 2
_OUR_NAMES = frozenset(map(spelt, ROLES))


@dataclass(frozen=True, slots=True)
class _Match:
    """How well a table fits one kind of file."""

    table: Table
    reader: Reader
    kind: str
    marks: int
    missing: list[str]

    @property
    def described(self) -> FileKind:
        return self.reader.files[self.kind]

    @property
    def is_marked(self) -> bool:
        return self.marks >= min(_MARKS_NEEDED, max(len(self.described.marks), 1))

    @property
    def merit(self) -> tuple[bool, bool, int]:
        found = self.marks + len(self.described.needs) - len(self.missing)
        return self.is_marked, not self.missing, found - len(self.missing)


def read_exports(tables: list[Table], options: ReadOptions, into: Gathered) -> list[Table]:
    """Read the tables that are exports `into` ours, and return the rest."""
    if options.from_format == registry.PLAIN:
        return tables
    if options.from_format:
        readers = [registry.named(options.from_format)]
    elif all(_OUR_NAMES.issuperset(map(spelt, table.frame.columns)) for table in tables):
        return tables  # Which spares our own format the search for installed readers.
    else:
        readers, notes = registry.installed()
        into.notes += notes

    for reader in readers:
        tables = _read_with(reader, tables, options, into)
    return tables


def _read_with(
    reader: Reader, tables: list[Table], options: ReadOptions, into: Gathered
) -> list[Table]:
    forced = bool(options.from_format)
    if not (matches := _claimed(tables, reader, forced=forced)):
        return tables
    taken = {id(match.table) for match in matches}
    rest = [table for table in tables if id(table) not in taken]
    named = [table for table in rest if not table.in_bundle]
    if forced or not (why := _why_plain(matches, named, options)):
        try:
            into.add(_run(reader, matches, options))
        except MissingPartError:
            # A product's list of questions may be the answer key to a sheet of one's own.
            if forced or not _roles(named, options) & FORECAST_ROLES:
                raise
            why = "the rest of that export was not given"
        else:
            return rest
    text = f"{matches[0].table.file} looks like {reader.title}, but was read as a plain table"
    into.notes.append(Note("format", f"{text}, since {why}."))
    return tables


def _fits(table: Table, reader: Reader) -> list[_Match]:
    names = {spelt(name) for name in (*table.frame.columns, *table.about)}
    return [
        _Match(
            table,
            reader,
            kind,
            marks=sum(spelt(name) in names for name in described.marks),
            missing=[name for name in described.needs if spelt(name) not in names],
        )
        for kind, described in reader.files.items()
    ]


def _claimed(tables: Sequence[Table], reader: Reader, *, forced: bool) -> list[_Match]:
    """Pick a reader's tables: those with its marks and, beside them, those that just fit."""
    found = []
    for table in tables:
        fits = _fits(table, reader)
        sure = [m for m in fits if m.is_marked or not (m.described.marks or m.missing)]
        if forced and not (sure or table.in_bundle or table.lists_questions):
            sure = fits
        if sure:
            found.append(max(sure, key=lambda match: match.merit))
    if forced and not found:
        given = file_names(table.file for table in tables)
        parts = listing((kind.title for kind in reader.files.values()), last="or")
        raise UnreadableError(f"Cannot read {given} as {reader.title}: none is {parts}.")
    return found if forced or any(match.is_marked for match in found) else []


def _why_plain(matches: Sequence[_Match], others: Sequence[Table], options: ReadOptions) -> str:
    """Say why to leave alone an export that its owner has reshaped, or described by hand."""
    tables = [match.table for match in matches]
    if options.columns and _roles([*tables, *others], options) & FORECAST_ROLES:
        return f"--column was given without --from {matches[0].reader.name}"
    for match in matches:
        theirs = {spelt(name) for name in (*match.described.needs, *match.described.optional)}
        if added := FORECAST_ROLES & set(map(spelt, match.table.frame.columns)) - theirs:
            return f"it has a column {quote(min(added))}"
    if missing := [name for match in matches for name in match.missing]:
        roles = _roles(tables, options)
        # Without a forecaster, a damaged export would credit everybody's forecasts to one person.
        if roles & FORECAST_ROLES and {"outcome", "forecaster"} <= roles:
            return f"it has no {listing(map(quote, missing), last='or')}"
    return ""


def _roles(tables: Sequence[Table], options: ReadOptions) -> set[str]:
    """Return the roles that some tables have, if they are read as plain ones."""
    roles: set[str] = set()
    for table in tables:
        with suppress(AmbiguousError):
            roles.update(assign_roles(table, options.columns))
    return roles


def _run(reader: Reader, matches: Sequence[_Match], options: ReadOptions) -> Gathered:
    into = Gathered()
    files: dict[str, list[Table]] = {}
    broken: dict[str, list[Skipped]] = {}
    for match in matches:
        if match.missing:
            raise UnreadableError(
                f"Read {match.table.file} as {reader.title}, but it has no "
                f"{listing(map(quote, match.missing), last='or')}, which "
                f"{match.described.title} must have. If it is something else, say what with "
                f"--from, such as --from {registry.PLAIN}."
            )
        table = _whole_rows(match)
        files.setdefault(match.kind, []).append(table)
        broken.setdefault(table.file, []).extend(
            Skipped(table.file, line, "unusable", why) for line, why in table.broken
        )
    names = list(broken)
    into.sources += names
    into.notes.append(Note("format", f"Read {file_names(names)} as {reader.title}."))
    into.notes += [
        Note(note.code, f"{match.table.file}: {note.text}")
        for match in matches
        for note in match.table.notes
    ]
    try:
        reader.read(ExportFiles(reader, files, options, into, broken))
    except BrierbookError:
        raise
    except Exception as error:  # The reader may be another package's.
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise UnreadableError(
            f"Cannot read {file_names(names)} as {reader.title}: {cause}."
        ) from error
    into.leave_out([row for rows in broken.values() for row in rows], forecasts=False)
    return into


def _whole_rows(match: _Match) -> Table:
    """Set aside a last row that stops before the columns that the reader uses."""
    table, described = match.table, match.described
    used = set(map(spelt, [*described.needs, *described.optional]))
    cut = table.frame.columns[table.cut_at :] if table.cut_at is not None else []
    if table.frame.height == 0 or used.isdisjoint(map(spelt, cut)):
        return table
    why = f"the file stops in the middle of this row, at {quote(cut[0])}"
    return replace(
        table,
        frame=table.frame.head(-1),
        lines=table.lines[:-1],
        broken=[*table.broken, (int(table.lines[-1]), why)],
    )
