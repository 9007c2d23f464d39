"""The `Foresight` object: predicted pairs, what a registry shows of them, and lockboxes."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, time
from pathlib import PurePath
from typing import Unpack

import polars as pl

from brierbook.api import arguments
from brierbook.api.foresight_files import PairOptions, near_matches, read_options, registry_of
from brierbook.api.session import Branch, When
from brierbook.arena import forecasters, roles
from brierbook.arena.cuts import Cut
from brierbook.arena.foresight import lockboxes as boxes
from brierbook.arena.foresight import predictions, surveys
from brierbook.arena.wording import checked_text
from brierbook.errors import ConflictError, ServiceError, UsageError, about
from brierbook.foresight import lockboxes, matching, registries, similar, stored
from brierbook.foresight.names import KEY
from brierbook.foresight.registries import Registry
from brierbook.formats.foresight import read_predictions
from brierbook.formats.tables.loading import Data
from brierbook.ledger.view import View
from brierbook.model.foresight import TRIALS, Foreseen, ForesightCard, Lockbox, Survey
from brierbook.model.instants import instant, write_instant
from brierbook.model.intake import Note
from brierbook.proofs.entries import Draft


class Foresight(Branch):
    def predict(self, subject: str, object_: str, /, *, reasoning: str | None = None) -> Foreseen:
        """Predict that two names, such as a drug and a disease, will appear in one record."""
        return self.predict_all([(subject, object_, reasoning)])[0]

    def predict_all(self, pairs: Sequence[tuple[str, str, str | None]]) -> list[Foreseen]:
        """Record subjects and objects, each with its reasoning or `None`: all of them, or none."""
        with self._recording() as writer:
            return predictions.read(writer, predictions.record(writer, self._actor or 0, pairs))

    def import_(
        self, table: Data, **options: Unpack[PairOptions]
    ) -> tuple[list[Foreseen], list[Note]]:
        """Record a table's pairs as predicted now, whatever times it gives them."""
        rows = read_predictions(table, read_options(options, self.timezone), dated=False)
        cells = rows.frame.cast(pl.String).to_dicts()
        given = [(row["subject"], row["object"], row.get("reasoning")) for row in cells]
        return self.predict_all(given), rows.notes

    def match(
        self,
        records: Data,
        *,
        similar_names: bool = False,
        dry_run: bool = False,
        **options: Unpack[PairOptions],
    ) -> Survey:
        """Look the last 365 days' pairs up in a table or "clinicaltrials.gov". Log the news."""
        with self._store.reading() as view:
            if self._actor:  # Without one, it is a site's scheduled job.
                roles.require_of(view, self._actor, "reviewer")
            before, through, now = stored.tally(view, Cut.of(view)), view.size, view.now
        pairs = before.pairs.filter(stored.IS_NAMED)
        if pairs.is_empty():
            raise ConflictError("No pair has been predicted in the last 365 days.")
        registry = self._registry(records, pairs, options)
        found = matching.registered(pairs, registry.rows, now)
        judged = matching.judged(
            pairs.select("position", "subject", "object", "recorded_at", *KEY), found
        )
        is_earlier = (judged["earliest"].fill_null(-(2**62)) < pairs["earliest"]).fill_null(False)
        news = judged.filter(judged["has_record"] & (is_earlier | (pairs["standing"] == "open")))
        near = []
        if similar_names:
            still_open = judged.filter(pairs["standing"] == "open")
            known = {(each.subject, each.object, each.record) for each in before.similar}
            near = near_matches(still_open, registry.rows, now).to_dicts()
            near = [
                row for row in near if (row["subject"], row["object"], row["record"]) not in known
            ]
        facts = registry.facts | {"through": through, "complete": not registry.failures}
        with self._recording(dry_run=dry_run) as writer:
            name = PurePath(registry.rows.name).name
            position = surveys.record(writer, name, facts, [*news.to_dicts(), *near])
        return Survey(
            position=None if dry_run else position,
            pairs=pairs.height,
            found=matching.listed(news),
            similar=similar.listed(pl.DataFrame(near)) if near else [],
            notes=registry.notes_for(pairs),
            complete=not registry.failures,
            **registry.facts,
        )

    def score(
        self,
        *,
        forecaster: str | None = None,
        details: bool = False,
        as_of: When | None = None,
        position: int | None = None,
    ) -> ForesightCard:
        """Score the pairs of the last 365 days, by what `match` has recorded."""
        with self._store.reading() as view:
            cut = self._cut(view, position, as_of)
            return stored.tally(view, cut, _whose(view, forecaster)).card(details=details)

    def seal(
        self,
        records: Data,
        *,
        read_on: When,
        title: str | None = None,
        forecaster: str | None = None,
        stamp: bool = True,
        calendars: str | Sequence[str] | None = None,
        authority: str | None = None,
        **options: Unpack[PairOptions],
    ) -> Lockbox:
        """Seal the last 365 days' pairs that have no record yet, with a control for each.

        Unless `stamp` is false, a hash is then sent out, as `Ledger.stamp` does.
        """
        with self._store.reading() as view:
            roles.require_of(view, self._actor, "author")
            terms, texts = self._date(view, read_on), {"title": checked_text("title", title, 200)}
            predicted, whose = stored.predictions(view, Cut.of(view)), _whose(view, forecaster)
            pairs = stored.pairs(predicted, view.now, whose).filter(stored.IS_NAMED)
            seen = stored.exact(stored.sightings(view, Cut.of(view), predicted))
            seed, basis = view.checkpoint.root.hex(), {"seeded_at": view.size, "forecaster": whose}
        registry = self._registry(records, pairs, options)
        arms = lockboxes.arms_of(pairs, predicted, seen, registry.whole(), seed)
        sealed = pairs.filter(pl.col("position").is_in(arms["predictions"]))
        facts = registry.facts | basis | {"knew_subjects": registry.knows(sealed)}
        with self._recording() as writer:
            at = writer.add(Draft("lockbox", boxes.TERMS | terms | facts | arms, {}, texts))
        notes = registry.notes_for(pairs) + (self._stamp(calendars, authority) if stamp else [])
        return replace(self.lockbox(at), notes=notes)

    def read_out(
        self, lockbox: int, records: Data | None = None, **options: Unpack[PairOptions]
    ) -> Lockbox:
        """Count both arms, once, on or after the date. One sealed against a table needs a table."""
        with self._store.reading() as view:
            roles.require_of(view, self._actor, "reviewer")
            boxes.require_readable(view, box := boxes.find(view, lockbox))
            arms = lockboxes.sealed_pairs(box.value, stored.predictions(view, Cut.of(view)))
        records = TRIALS if records is None else records
        if registries.is_trials(records) != (box.value["registry"] == TRIALS):
            raise UsageError(
                "It was sealed against ClinicalTrials.gov, so leave out --records."
                if box.value["registry"] == TRIALS
                else "It was sealed against a table. Add --records FILE, with it as it is now."
            )
        registry = self._registry(records, arms.filter(stored.IS_NAMED), options)
        if registry.kind != TRIALS and registry.facts["records"] < box.value["records"]:
            raise UsageError(
                f"The table has {registry.facts['records']:,} records, and had "
                f"{box.value['records']:,} at the sealing. Give the whole registry as it is now."
            )
        is_strange = not (registry.knows(arms) or arms["erased"].any())
        if registry.kind != TRIALS and is_strange and box.value["knew_subjects"]:
            raise UsageError("The table has none of the subjects that it had at the sealing.")
        draft = lockboxes.readout(box, arms, registry.whole(), registry.facts)
        with self._recording() as writer:
            boxes.require_readable(writer, box)
            writer.add(draft)
        return replace(self.lockbox(lockbox), notes=registry.notes_for(arms))

    def lockbox(self, position: int) -> Lockbox:
        """Return one lockbox, with the pairs in both of its arms."""
        with self._store.reading() as view:
            return lockboxes.describe(view, position, with_pairs=True)

    def lockboxes(self) -> list[Lockbox]:
        """Return every lockbox that was ever sealed, whatever became of it."""
        with self._store.reading() as view:
            return lockboxes.every(view)

    def _registry(self, records: Data, pairs: pl.DataFrame, options: PairOptions) -> Registry:
        with self._store.reading() as view:
            how, now = read_options(options, self._zone(view, options.get("timezone"))), view.now
        return registry_of(records, pairs["subject_key"], how, options).seen_at(now)

    def _date(self, view: View, when: When) -> dict[str, str]:
        zone = self._zone(view)
        read = self._read_time(view, when, "--read-on", "future", zone)
        day = read.astimezone(zone).date() if isinstance(read, datetime) else read
        if (ends_at := instant(datetime.combine(day, time(), zone))) <= view.now:
            with about("read_on"):
                raise UsageError(f"The read-out must be on a later day than today, not on {day}.")
        return {"read_on": day.isoformat(), "ends_at": write_instant(ends_at)}

    def _stamp(self, calendars: str | Sequence[str] | None, authority: str | None) -> list[Note]:
        from brierbook.archive import anchoring
        from brierbook.services import stamping

        try:
            chosen = arguments.several(calendars) or stamping.CALENDARS
            stamped = anchoring.stamp_latest(self._store, chosen, authority)
        except (ServiceError, UsageError) as error:
            return [
                Note("unstamped", f"It is sealed, but not stamped. {error} Try `brierbook stamp`.")
            ]
        text = "Its stamp is pending. `brierbook stamp --upgrade` completes it in a few hours."
        return [Note("pending", text)] if stamped and not stamped.stamped_at else []


def _whose(view: View, name: str | None) -> int | None:
    return None if name is None else forecasters.find(view, name)
