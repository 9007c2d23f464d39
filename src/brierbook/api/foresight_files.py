"""Score predictions of pairs that are in a file, or in a frame or a list in memory."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date, tzinfo
from typing import Unpack, cast

import polars as pl

from brierbook.api import arguments
from brierbook.foresight import matching, registries, similar
from brierbook.foresight.names import keyed
from brierbook.foresight.registries import Registry
from brierbook.foresight.scorecard import Tally
from brierbook.formats.foresight import Rows, read_predictions
from brierbook.formats.options import DateOrder, ReadOptions
from brierbook.formats.tables.loading import Data
from brierbook.model.foresight import ForesightCard
from brierbook.model.instants import read_zone
from brierbook.rules.loading import default_rulebook


class PairOptions(arguments.Common, total=False):
    """How to read tables of predictions and records. Each mirrors a flag of the command."""

    columns: Mapping[str, str]
    """Role to column name, such as `{"subject": "Molecule", "record_object": "Illness"}`."""
    date_order: DateOrder | None
    sheets: str | Sequence[str]


def score_foresight(
    predictions: Data,
    records: Data,
    *,
    as_of: str | date | None = None,
    details: bool = False,
    similar_names: bool = False,
    **options: Unpack[PairOptions],
) -> ForesightCard:
    """Score the pairs that were predicted in the 365 days up to `as_of`, which is now by default.

    `records` is a table, or "clinicaltrials.gov". `details` gives every pair, and `similar_names`
    also lists the records that come close.

    >>> said = [{"subject": "A", "object": "B", "recorded_at": "2030-01-05"}]
    >>> seen = [{"subject": "a", "object": "b", "registered_at": "2030-02-01"}]
    >>> score_foresight(said, seen, as_of="2030-06-01").prospective_hits
    1
    """
    zone = read_zone(options.get("timezone"))
    until, how = arguments.instant_until(as_of, zone), read_options(options, zone)
    said = read_predictions(predictions, how, dated=True)
    pairs = matching.pairs_in(keyed(said.frame), until)
    registry = registry_of(records, pairs["subject_key"], how, options)
    judged = matching.judged(pairs, matching.registered(pairs, registry.whole(), until))
    near = similar.listed(near_matches(judged, registry.rows, until)) if similar_names else ()
    notes = [*said.notes, *registry.notes_for(pairs)]
    return Tally(judged, until, default_rulebook().intervals, near, notes=notes).card(
        details=details
    )


def read_options(options: PairOptions, zone: tzinfo) -> ReadOptions:
    arguments.check_keywords(options, PairOptions)
    return arguments.read_options(cast("arguments.InputOptions", options), zone)


def registry_of(
    records: Data, subjects: Collection[str] | pl.Series, how: ReadOptions, options: PairOptions
) -> Registry:
    if registries.is_trials(records):
        return registries.from_trials(set(subjects), arguments.progress_of(options))
    return registries.from_table(records, how)


def near_matches(judged: pl.DataFrame, records: Rows, until: int) -> pl.DataFrame:
    from brierbook.services.embeddings import Embedder

    known = records.frame.filter(matching.existing(until))
    return similar.near(judged.filter(standing="open"), known, Embedder())
