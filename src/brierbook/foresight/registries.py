"""The records of a registry: a table, or what ClinicalTrials.gov has for some drugs."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from brierbook.errors import ServiceError
from brierbook.foresight.names import keyed
from brierbook.formats.foresight import Rows, read_records, records_from
from brierbook.formats.options import ReadOptions
from brierbook.formats.tables.loading import Data
from brierbook.model.foresight import TRIALS
from brierbook.model.instants import DAY
from brierbook.model.intake import Note
from brierbook.model.wording import count, listing, quote

_STRANGE = (
    "No record has any of the predicted subjects. Is it the right registry, with one name in each "
    "cell?"
)


@dataclass(frozen=True, slots=True)
class Registry:
    kind: str
    rows: Rows
    failures: Mapping[str, str]
    """Why each subject that could not be looked up could not."""

    @property
    def facts(self) -> dict[str, Any]:
        return {"registry": self.kind, "records": self.rows.frame.height}

    def seen_at(self, now: int) -> "Registry":
        """A record that is here before its date would later pass for new, so it loses its date."""
        is_ahead = pl.col("earliest") > now + DAY  # Some zones are a day ahead.
        if not (ahead := self.rows.frame.filter(is_ahead).height):
            return self
        frame = self.rows.frame.with_columns(earliest=pl.when(~is_ahead).then("earliest"))
        text = f"{count(ahead, 'record is', 'records are')} dated in the future, and so undated."
        return replace(
            self, rows=Rows(self.rows.name, frame, [*self.rows.notes, Note("ahead", text)])
        )

    def knows(self, pairs: pl.DataFrame) -> bool:
        """Tell whether any record has the subject of one of some pairs."""
        return self.rows.frame["subject_key"].is_in(pairs["subject_key"].implode()).any()

    def notes_for(self, pairs: pl.DataFrame) -> list[Note]:
        is_strange = not (pairs.is_empty() or self.failures or self.knows(pairs))
        failed = [Note("failed", self._failure)] * bool(self.failures)
        return [*self.rows.notes, *[Note("strange", _STRANGE)] * is_strange, *failed]

    def whole(self) -> Rows:
        """A pair that was not looked up would pass for an open one."""
        if self.failures:
            raise ServiceError(f"{self._failure} Nothing was done.")
        return self.rows

    @property
    def _failure(self) -> str:
        names = listing(map(quote, self.failures), most=3)
        why = next(iter(self.failures.values()), "")
        return f"{count(len(self.failures), 'subject')} could not be looked up: {names}. {why}"


def is_trials(records: object) -> bool:
    return isinstance(records, str) and records.lower() == TRIALS


def from_table(data: Data, options: ReadOptions) -> Registry:
    return Registry("table", _keyed(read_records(data, options)), {})


def from_trials(subjects: Collection[str], progress: Callable[[str], object]) -> Registry:
    """One search serves every pair of a subject."""
    from brierbook.services.public import trials
    from brierbook.services.public.outside import Outside

    outside, found, failures = Outside(), [], {}
    for number, subject in enumerate(sorted(subjects), 1):
        progress(f"Looking up {number:,} of {len(subjects):,}")
        try:
            found += list(trials.records(outside, subject))
        except ServiceError as error:
            failures[subject] = str(error)
    return Registry(TRIALS, _keyed(records_from("ClinicalTrials.gov", found)), failures)


def _keyed(rows: Rows) -> Rows:
    return replace(rows, frame=keyed(rows.frame))
