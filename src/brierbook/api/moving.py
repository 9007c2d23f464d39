"""The methods of a `Ledger` that bring records in, and take them out."""

import os
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Unpack, get_args

from brierbook.api import arguments
from brierbook.api.arguments import InputOptions
from brierbook.api.session import Session
from brierbook.arena import proposals, retractions, tournaments
from brierbook.arena.founding import key_of
from brierbook.arena.wording import checked_name
from brierbook.errors import UsageError
from brierbook.ledger import formats
from brierbook.ledger.erasure import HOLDING_TEXT
from brierbook.ledger.locations import Location, database_at
from brierbook.model.lookup import check_choice
from brierbook.model.records import AccountKind, Event, Imported, Saved

if TYPE_CHECKING:
    from brierbook.formats.tables.loading import Data


class Moving(Session):
    def import_(
        self,
        data: "Data",
        *,
        dry_run: bool = False,
        accept_changes: bool = False,
        private: bool = False,
        population: AccountKind = "unstated",
        tournament: int | None = None,
        **options: Unpack[InputOptions],
    ) -> Imported:
        """Add what is new in anything that `score` reads, all or nothing, or take over an export.

        An outcome that differs from the ledger's is reported, and with `accept_changes` corrected.
        `population` is that of the forecasters who are new.
        """
        from brierbook.arena.importing.batch import Manner, bring_in
        from brierbook.formats.reader import read_book

        arguments.check_keywords(options, InputOptions)
        check_choice("population", population, get_args(AccountKind))
        progress, strict = arguments.progress_of(options), options.get("strict", False)
        if folder := _export_in(data):
            from brierbook.archive.restore import restore

            if private:
                raise UsageError("An export is taken over unchanged, so it cannot be made private.")
            progress("Checking and copying the entries")
            return restore(self._store, folder, dry_run=dry_run)
        with self._store.reading() as view:
            zone = self._zone(view, options.get("timezone"))
        progress("Reading")
        how = arguments.read_options(options, zone, to_keep=True)
        reading = read_book(data, options.get("questions"), how, strict=strict)
        progress(f"Recording {len(reading.book.forecasts):,} forecasts")
        with self._recording(dry_run=dry_run) as writer:
            manner = Manner(
                private=private,
                strict=strict,
                accept_changes=accept_changes,
                kind=population,
                tournament=tournaments.find(self._gate(writer), tournament) if tournament else None,
            )
            found = bring_in(writer, reading, zone, manner)
            writer.abandoned = found.position is None
        return replace(found, position=None, dry_run=True) if dry_run else found

    def retract(self, position: int, *, reason: str | None = None) -> Event:
        """Take back the import at a position. Its entries stay in the log, and stop counting."""
        with self._recording() as writer:
            draft = retractions.retract(writer, position, reason)
            if retractions.takes_outcomes(writer, position):
                return self._event(writer, proposals.submit(writer, [draft])[0])
            return self._event(writer, writer.add(draft))

    def export(self, folder: str | PathLike[str], *, public: bool = False) -> Saved:
        """Write everything but the signing key or, if `public`, what anyone may see."""
        from brierbook.archive.export import export

        return export(self._store, _folder(folder), public=public)

    def freeze(self, name: str, folder: str | PathLike[str], *, public: bool = False) -> Saved:
        """Export a named release, and log the SHA-256 of each of its files."""
        from brierbook.archive.export import freeze

        name = checked_name("name", name)
        return freeze(self._store, name, _folder(folder), public=public, by=self._actor)

    def copy_to(self, location: Location) -> Saved:
        """Copy the ledger with its signing key, to a file or to PostgreSQL. Writes may go on."""
        target = database_at(location)
        with self._store.reading() as view:
            formats.copy(self._store.database, view.connection, target)
            root, key = view.checkpoint.root.hex(), str(key_of(view))
        return Saved(location=target.name, entries=view.size, root=root, key=key)

    def rebuild(self) -> None:
        """Fill the tables that queries use afresh from the log, and compact the database."""
        with self._store.writing() as writer:
            writer.rebuild()
        self._store.database.scrub(HOLDING_TEXT)


def _folder(name: str | PathLike[str]) -> Path:
    if not os.fspath(name):
        raise UsageError("The folder's name is empty.")
    return Path(name)


def _export_in(data: object) -> Path | None:
    """Return the folder of an export, if that or its file of entries is all the input."""
    from brierbook.archive import layout

    only = data[0] if isinstance(data, list | tuple) and len(data) == 1 else data
    if not isinstance(only, str | PathLike) or not os.path.exists(only):  # noqa: PTH110 (never raises)
        return None
    path = Path(only)
    folder = path.parent if path.name == layout.ENTRIES else path
    return folder if layout.is_export(folder) else None
