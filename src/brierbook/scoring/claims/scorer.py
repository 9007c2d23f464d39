"""Score a book of claims under a rulebook, as of a day."""

from collections.abc import Iterator, Sequence
from datetime import date
from functools import cached_property
from typing import get_args

import polars as pl
from polars import col

from brierbook.model.claim_figures import (
    Block,
    ClaimCard,
    Kappa,
    Measure,
    Pair,
    ReferenceRow,
    Skill,
)
from brierbook.model.claims import ClaimBook, State
from brierbook.model.figures import Estimate
from brierbook.rules.claims.rulebook import Bootstrap, ClaimRulebook, EvidenceTier
from brierbook.rules.rulebook import IntervalRules
from brierbook.scoring.claims import agreement, comparing, composition, headline, merging, skill
from brierbook.scoring.claims.calibration import Calibration, calibrations
from brierbook.scoring.claims.clusters import resolved
from brierbook.scoring.claims.references import with_references
from brierbook.scoring.claims.states import with_states


class ClaimScorer:
    """Holds the steps from items to `claims` to `clusters`, which every figure starts from."""

    def __init__(self, book: ClaimBook, rulebook: ClaimRulebook, as_of: date) -> None:
        self.book, self.rulebook, self.as_of = book, rulebook, as_of
        by_then = (col("said_on") <= as_of).fill_null(True)
        self._rejections = book.rejections.filter(by_then)
        said = with_references(book.items.filter(by_then), book.prices, rulebook)
        self.items = merging.weighed(said, rulebook.windows.undated_months)
        self.claims = self._claims(self.items)
        self.clusters = resolved(self.claims)

    @cached_property
    def names(self) -> list[str]:
        tables = (self.book.people, self.items, self._rejections)
        return pl.concat([table["person"] for table in tables]).unique().sort().to_list()

    @property
    def said_after_the_event(self) -> pl.DataFrame:
        """The items whose outcome may have been known. They are scored, but should be reviewed."""
        days = self.book.outcomes.select("event", "happened_on")
        items = self.items.join(days, on="event", maintain_order="left")
        return items.filter(col("happened_on") < col("said_on"))

    def cards(self, default: IntervalRules) -> list[ClaimCard]:
        """Return everyone's card, in an order that says no more than the ranking rule allows."""
        rulebook, claims, clusters = self.rulebook, self.claims, self.clusters
        blocks = headline.blocks(clusters, rulebook)
        coverage = dict(self.book.people.iter_rows())
        ranks = comparing.places({name: own.brier for name, own in blocks.items()}, coverage)
        other_intervals = headline.other_intervals(clusters, default)
        variants = {name: headline.briers(rows, rulebook) for name, rows in self._variants()}
        undated = headline.briers(resolved(claims.filter(~col("dated"))), rulebook)
        areas, quarters = (
            headline.by_area(clusters, rulebook),
            headline.by_quarter(clusters, rulebook),
        )
        base_rate, market = (skill.skills(clusters, *each) for each in self._references)
        unaffiliated = headline.non_affiliated(clusters, rulebook)
        calibrated = calibrations(claims, rulebook)
        states, timings = composition.tally(claims, "state"), composition.timings(claims)
        reports = composition.confirmations(self._rejections, rulebook)
        made_of = composition.compositions(
            self.names,
            items=self.items,
            rejections=self._rejections,
            claims=claims,
            clusters=clusters,
            rulebook=rulebook,
        )

        def card(name: str) -> ClaimCard:
            block = blocks.get(name, Block(Measure(), 0, Measure()))
            mean, calibration = block.brier, calibrated.get(name, Calibration())
            brier = None if mean.value is None else Estimate(mean.value, mean.low, mean.high)
            return ClaimCard(
                name=name,
                coverage=coverage.get(name),
                tier=_tier(mean.n, rulebook.evidence_tiers),
                n=mean.n,
                brier=brier,
                default_interval=other_intervals[name] if brier else None,
                leave_one_out=block.leave_one_out if brier else None,
                hit_rate=block.hit_rate,
                rank=ranks.get(name),
                states={state: states[name][state] for state in get_args(State)},
                variants={key: own.get(name, Measure()) for key, own in variants.items()},
                undated_only=undated.get(name, Measure()),
                areas=areas[name],
                quarters=tuple(quarters[name]),
                base_rate=base_rate.get(name, Skill()),
                market=market.get(name, Skill()),
                calibration=calibration.bins,
                decomposition=calibration.decomposition,
                non_affiliated=unaffiliated.get(name),
                composition=made_of[name],
                timing=timings.get(name),
                reports=reports.get(name, Measure()),
            )

        return sorted(map(card, self.names), key=_order)

    def reference_rows(self) -> dict[str, ReferenceRow]:
        base_rate, market = (skill.reference_row(self.clusters, *each) for each in self._references)
        return {"base_rate": base_rate, "market": market}

    def pairs(self, of: str | None = None) -> list[Pair]:
        return comparing.pairs(self.clusters, self.rulebook, of)

    def kappas(self) -> dict[str, Kappa]:
        return agreement.kappas(self.book.decisions, self.rulebook)

    @property
    def _references(self) -> list[tuple[str, int, Bootstrap]]:
        rulebook = self.rulebook
        return [
            ("base_rate", rulebook.least_clusters, rulebook.bootstrap),
            ("market_price", rulebook.minimums.market, rulebook.bootstrap),
        ]

    def _claims(self, items: pl.DataFrame, lexicon: Sequence[float] | None = None) -> pl.DataFrame:
        claims = merging.merged(items, merging.probability(self.rulebook, lexicon), self.rulebook)
        return with_states(claims, self.book.outcomes, self.as_of)

    def _variants(self) -> Iterator[tuple[str, pl.DataFrame]]:
        """Yield the clusters under each rule of the sensitivity panel."""
        for other in self.rulebook.maps:
            yield other.name, resolved(self._claims(self.items, other.probabilities))
        yield "non_affiliated", self.clusters.filter(~col("affiliated"))
        yield "prospective_only", self.clusters.filter("prospective")
        yield "dated_only", resolved(self.claims.filter("dated"))
        months = self.rulebook.windows.other_undated_months
        yield f"undated_{months}", resolved(self._claims(merging.weighed(self.items, months)))


def _tier(n: int, tiers: Sequence[EvidenceTier]) -> str:
    return next(tier.name for tier in reversed(tiers) if n >= tier.clusters)


def _order(card: ClaimCard) -> tuple[object, ...]:
    rank = card.rank
    middle = (rank.best + rank.worst) / (rank.of + 1) if rank else 1
    return card.brier is None, card.coverage is None, card.coverage, middle, card.name.casefold()
