"""The method that takes in a table of statements."""

from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

from brierbook.api.claims.intake import Intake
from brierbook.arena.claims.checks import in_force
from brierbook.arena.cuts import Cut
from brierbook.errors import UsageError
from brierbook.model.desk import TakenIn

if TYPE_CHECKING:
    from brierbook.api.claims.files import TableOptions
    from brierbook.formats.tables.loading import Data


class Importing(Intake):
    def import_(
        self,
        data: "Data",
        *,
        outcomes: "Data | None" = None,
        finished: bool = False,
        new_events: bool = False,
        coders: int | None = None,
        dry_run: bool = False,
        **options: "Unpack[TableOptions]",
    ) -> TakenIn:
        """Add what is new in a table, all or nothing. With a column of events it skips the coders.

        It may hold no outcome unless it is `finished`, and then its items are retrospective.
        Its events must be in the registry or among the `outcomes`, unless they are `new_events`.
        """
        from brierbook.api.claims.files import read_options
        from brierbook.arena.claims.importing import Sheet, bring_in
        from brierbook.formats.claims import reader

        if finished and outcomes is not None:
            raise UsageError("A finished sheet holds its own outcomes, so it takes no --outcomes.")
        with self._store.reading() as view:
            self._require(view, "coder")
            rulebook = in_force(view, Cut.of(view))
        how = read_options(options)
        if finished:
            sheet = Sheet.finished(data, rulebook, how)
        else:
            sheet = Sheet(reader.read_intake(data, rulebook, how))
        if outcomes is not None:
            found, notes = reader.read_outcome_table(outcomes, how)
            sheet = replace(sheet, outcomes=found, notes=notes)
        with self._working("coder", dry_run=dry_run) as writer:
            if sheet.skips_coders:
                self._require(writer, "admin")
            today, wanted = self._today(writer), self._coders(writer, coders)
            taken = bring_in(writer, sheet, today, coders=wanted, new_events=new_events)
            writer.abandoned = taken.position is None
        return replace(taken, position=None, dry_run=True) if dry_run else taken
