"""The forward-skill scorecard."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from brierbook.foresight import matching
from brierbook.model.foresight import WINDOW, ForesightCard, NearMatch
from brierbook.model.instants import moment
from brierbook.model.intake import Note
from brierbook.model.wording import count
from brierbook.rules.rulebook import IntervalRules
from brierbook.scoring.intervals import share_with_interval


@dataclass(frozen=True, slots=True)
class Tally:
    pairs: pl.DataFrame
    """As `matching.judged` gives them."""
    until: int
    rules: IntervalRules
    similar: Sequence[NearMatch] = ()
    unchecked: int = 0
    notes: Sequence[Note] = ()

    @property
    def ranked(self) -> pl.DataFrame:
        """Hits, open pairs and saturated ones, and of each the newest first."""
        return self.pairs.sort("standing", "recorded_at", descending=[False, True])

    def card(self, *, details: bool = False) -> ForesightCard:
        """Count the pairs.

        The hit rate is hits / (hits + open pairs), from 0 to 1, and higher is better. The open
        share is (hits + open pairs) / all pairs: the part in which foresight could be shown.
        """
        standing = self.pairs["standing"]
        hits, open_, saturated = (int((standing == s).sum()) for s in ("hit", "open", "saturated"))
        eligible, total = hits + open_, len(standing)
        rate = share_with_interval(hits, eligible, self.rules)
        return ForesightCard(
            unmatched_count=open_,
            prospective_hits=hits,
            prospective_eligible=eligible,
            retrospective_ineligible=saturated,
            hit_rate=rate.value if rate else None,
            hit_rate_interval=rate,
            open_share=eligible / total if total else None,
            saturated_share=saturated / total if total else None,
            since=moment(self.until - WINDOW),
            until=moment(self.until),
            unchecked=self.unchecked,
            similar=self.similar,
            pairs=matching.listed(self.pairs) if details else None,
            notes=[*self.notes, *self._caveats()],
        )

    def _caveats(self) -> list[Note]:
        undated = self.pairs.filter(pl.col("has_record"), pl.col("earliest").is_null()).height
        notes = {
            Note(
                "undated",
                f"{count(undated, 'pair has', 'pairs have')} a record without a date, which "
                "counts as there already.",
            ): undated,
            Note(
                "unchecked",
                f"{count(self.unchecked, 'open pair has', 'open pairs have')} not been looked up "
                "in a registry yet.",
            ): self.unchecked,
        }
        return [note for note, holds in notes.items() if holds]
