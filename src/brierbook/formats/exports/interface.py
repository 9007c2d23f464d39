"""What a reader is, and what it works with. `Reader`, `FileKind` and `ExportFiles` are public."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from typing import TypeAlias

import polars as pl

from brierbook.errors import UnreadableError
from brierbook.formats.cells.text import distinct
from brierbook.formats.cells.times import TimeColumn, settle_order
from brierbook.formats.exports.frames import FILE, LINE, as_frame
from brierbook.formats.gathered import Gathered, file_names
from brierbook.formats.options import DateOrder, ReadOptions, Scale
from brierbook.formats.roles import ROLES
from brierbook.formats.tables.table import Table, spelt
from brierbook.model.intake import Note, Skipped
from brierbook.model.wording import listing

Columns: TypeAlias = Mapping[str, str | pl.Expr]
Reasons: TypeAlias = Mapping[str, pl.Expr]

_REASON = "_reason"


class MissingPartError(UnreadableError):
    """A reader needs a kind of file that was not given."""


@dataclass(frozen=True, slots=True, kw_only=True)
class FileKind:
    """One kind of file in an export, known by its columns, in any case and spacing.

    The plain fields at the top of a JSON document count as columns too.
    """

    title: str
    """What to call it when it is missing, such as "the markets (markets.json)"."""
    marks: Sequence[str] = ()
    """Columns that other tables seldom have. Any two identify the file. A kind without marks is
    only looked for beside a file that has them."""
    needs: Sequence[str] = ()
    optional: Sequence[str] = ()
    """Columns that are read as empty where they are absent."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Reader:
    """Reads one product's export. Register yours under the entry point `brierbook.readers`."""

    name: str
    """For `--from`."""
    title: str
    """Finishes "Read it as …"."""
    files: Mapping[str, FileKind]
    read: Callable[["ExportFiles"], None]
    blanks: Sequence[str] = ()
    """What the product writes in a cell that has no value."""
    scale: Scale = "fraction"
    date_order: DateOrder | None = None
    """The order of day and month, unless the dates show another."""
    zone: tzinfo | None = None
    """The zone of times that name none, where the product fixes it."""


@dataclass(frozen=True, slots=True)
class ExportFiles:
    """The files that a reader recognised. It takes their `rows`, and hands back ours."""

    _reader: Reader
    _files: Mapping[str, Sequence[Table]]
    _options: ReadOptions
    _into: Gathered
    _unreported: dict[str, list[Skipped]] = field(default_factory=dict)
    """By file: the lines that could not be split into cells."""

    @property
    def to_keep(self) -> bool:
        """It is read for a ledger, so outcomes may come later."""
        return self._options.to_keep

    def has(self, kind: str) -> bool:
        return kind in self._files

    def rows(self, kind: str) -> pl.LazyFrame:
        """Return the files of one kind end to end, or refuse the input if there are none.

        Every cell is text, or null if blank. `_file` and `_line` say where each row stood.
        """
        described = self._reader.files[kind]
        if not self.has(kind):
            given = file_names(t.file for tables in self._files.values() for t in tables)
            raise MissingPartError(
                f"Read {given} as {self._reader.title}, but a part is missing: {described.title}. "
                "Give all the files, or their folder."
            )
        empty = [t.file for t in self._files[kind] if t.frame.height == 0 and not t.broken]
        if len(empty) == len(self._files[kind]):
            raise UnreadableError(f"There are no rows in {file_names(empty)}.")
        if empty:
            self.note(f"There are no rows in {file_names(empty)}.")
        names = [*described.marks, *described.needs, *described.optional]
        return as_frame(self._files[kind], names, self._reader.blanks)

    def times(self, rows: pl.LazyFrame, column: str) -> pl.Expr:
        """Return a column as seconds since 1970 by the clock, for comparing. Null if no time."""
        cells = rows.select(pl.col(column).drop_nulls().unique()).collect().to_series()
        times = TimeColumn(cells, self._options.date_order)
        usual = None if times.proofs() else self._reader.date_order
        order, _ = settle_order(times, [], self._options.date_order or usual)
        seconds = pl.Series(times.read(order, UTC, deadline=False)[0]).fill_nan(None)
        return pl.col(column).replace_strict(cells, seconds, default=None, return_dtype=pl.Float64)

    def forecasts(
        self,
        rows: pl.LazyFrame,
        columns: Columns,
        *,
        ignore: Reasons | None = None,
        refuse: Reasons | None = None,
    ) -> None:
        """Hand back forecasts: for each role, the name of a column or an expression.

        A name that is no role makes a spare column, for `--by` and for a ledger to keep. The rows
        that match a condition are listed under its reason: in `ignore` those that were never
        forecasts, and in `refuse` the faulty ones, which fail `--strict`.
        """
        self._add(rows, columns, ignore or {}, refuse or {}, lists_questions=False)

    def questions(
        self,
        rows: pl.LazyFrame,
        columns: Columns,
        *,
        ignore: Reasons | None = None,
        refuse: Reasons | None = None,
    ) -> None:
        """Hand back questions, in the same way as `forecasts`."""
        self._add(rows, columns, ignore or {}, refuse or {}, lists_questions=True)

    def note(self, text: str, code: str = "format") -> None:
        """Say something that a reader of the scores should know."""
        self._into.notes.append(Note(code, text))

    def _add(
        self,
        rows: pl.LazyFrame,
        columns: Columns,
        ignore: Reasons,
        refuse: Reasons,
        *,
        lists_questions: bool,
    ) -> None:
        chosen = self._chosen(rows, columns)
        reasons = [*ignore.items(), *refuse.items()]
        matches = [pl.when(holds).then(place) for place, (_, holds) in enumerate(reasons)]
        reason = pl.coalesce(*matches, pl.lit(None, pl.Int32)).alias(_REASON)
        frame = rows.select(FILE, LINE, reason, **chosen).collect()

        files = dict.fromkeys(frame[FILE].unique(maintain_order=True))
        left_out = [row for name in files for row in self._unreported.pop(name, [])]
        if frame[_REASON].null_count() < frame.height:
            left_out += [
                Skipped(name, line, "ignored" if why < len(ignore) else "unusable", reasons[why][0])
                for name, line, why in frame.select(FILE, LINE, _REASON).drop_nulls().iter_rows()
            ]
            frame = frame.filter(pl.col(_REASON).is_null())
        self._into.leave_out(left_out, forecasts=not lists_questions)
        if frame.height == 0:
            return
        sources = [table for tables in self._files.values() for table in tables]
        # A ledger should not keep a column that this export happens not to fill.
        empty = {name for name in chosen if frame[name].null_count() == frame.height}
        unwanted = empty - set(ROLES) if self.to_keep and not self._options.keep else set()
        table = Table(
            name=listing(files, most=1),
            frame=frame.select(name for name in chosen if name not in unwanted),
            lines=frame[LINE].to_numpy(),
            lists_questions=lists_questions,
            # A product writes decimal points, unless a spreadsheet has saved its file again.
            delimiter=next((t.delimiter for t in sources if t.delimiter == ";"), None),
            format=self._reader.name,
            roles={role: [role] for role in columns if role in ROLES},
            origins={role: _origin(chosen[role]) for role in columns if role in ROLES},
            files=distinct(frame[FILE]) if len(files) > 1 else None,
            scale=self._reader.scale,
            date_order=self._reader.date_order,
            zone=self._reader.zone,
        )
        self._into.tables.append(table)

    def _chosen(self, rows: pl.LazyFrame, columns: Columns) -> dict[str, pl.Expr]:
        """Pick the roles, and whichever other columns a ledger or the user's flags ask for."""
        options = self._options
        named = [*options.keep, *options.columns.values()]
        asked = {spelt(part) for name in named for part in (name, *name.split("+"))}
        chosen = {
            name: pl.col(column) if isinstance(column, str) else column
            for name, column in columns.items()
            if name in ROLES or options.to_keep or spelt(name) in asked
        }
        asked -= set(map(spelt, chosen))
        others = [n for n in rows.collect_schema() if spelt(n) in asked and n not in (FILE, LINE)]
        return chosen | {name: pl.col(name) for name in others}


def _origin(column: pl.Expr) -> str:
    names = dict.fromkeys(column.meta.root_names())
    return "+".join("the file's name" if name == FILE else name for name in names)
