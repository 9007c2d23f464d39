"""Brier scores by forecaster, domain and horizon. No figure stands without its sample size."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from brierbook.model.figures import Estimate, Group, Rank
from brierbook.model.records import Person, Population
from brierbook.reports.job import Job


@dataclass(frozen=True, slots=True, kw_only=True)
class Placing:
    """One forecaster in one cell. A `domain` or a `horizon` of null is all of them together."""

    forecaster: str
    population: Population
    operator: str | None
    cohort: str
    domain: str | None
    horizon: str | None
    window: str
    n: int
    brier: Estimate
    adjusted: Estimate | None
    rank: Rank | None
    """Within its cohort and its cell."""


def placings(job: Job, people: Mapping[int, Person], cohort: str, window: str) -> Iterator[Placing]:
    scorer, named = job.scorer, {person.name: person for person in people.values()}
    splits = [["horizon"]]
    if "domain" in scorer.book.forecasts.attributes:
        splits = [["domain"], ["horizon"], ["domain", "horizon"]]
    groups = [Group({}, scorer.cards()), *(group for by in splits for group in scorer.groups(by))]
    for group in (group for group in groups if None not in group.by.values()):
        for card in group.forecasters:
            if card.brier:
                person = named[card.name]
                yield Placing(
                    forecaster=card.name,
                    population=person.population,
                    operator=people[person.operator].name if person.operator else None,
                    cohort=cohort,
                    domain=group.by.get("domain"),
                    horizon=group.by.get("horizon"),
                    window=window,
                    n=card.n,
                    brier=card.brier,
                    adjusted=card.adjusted,
                    rank=card.rank,
                )
