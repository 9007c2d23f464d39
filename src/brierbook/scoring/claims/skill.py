"""People against base rates and markets, always on the same clusters (M4, M5)."""

from dataclasses import astuple

import polars as pl
from polars import col

from brierbook.model.claim_figures import Measure, ReferenceRow, Skill
from brierbook.model.columns import Floats
from brierbook.rules.claims.rulebook import Bootstrap
from brierbook.scoring.claims.means import Records
from brierbook.scoring.runs import ratio


def skills(
    clusters: pl.DataFrame, reference: str, least: int, rules: Bootstrap
) -> dict[str, Skill]:
    """1 − a person's Brier score / the reference's. At most 1, and above 0 beats the reference.

    The interval comes from resamples of all their clusters, as the headline's does, of which each
    keeps those that have the reference.
    """
    records, has = Records(clusters, "person"), col(reference).is_not_null()
    own, theirs, n = col("brier") * has, col(reference).fill_null(0), records.sum(has)
    found = records.measures(own, theirs, least=least, rules=rules, statistic=_skill, n=n)
    means = zip(*(ratio(records.sum(part), n).tolist() for part in (own, theirs)), strict=True)
    return {
        name: Skill(*astuple(skill), *pair) if skill.n >= least else Skill(skill.n)
        for (name, skill), pair in zip(found.items(), means, strict=True)
    }


def reference_row(
    clusters: pl.DataFrame, reference: str, least: int, rules: Bootstrap
) -> ReferenceRow:
    """The reference's mean over everyone's clusters that have it.

    Clusters on one event share its outcome, so the interval resamples whole events.
    """
    having = clusters.drop_nulls(reference)
    if having.height < least:
        return ReferenceRow(having.height)
    events = (
        having.group_by("event")
        .agg(col(reference).sum(), clusters=pl.len())
        .sort("event")
        .with_columns(everyone=True)
    )
    pooled: Measure = Records(events, "everyone").measures(
        reference, "clusters", least=1, rules=rules, statistic=ratio
    )[True]
    people = float(having["brier"].to_numpy().mean())
    return ReferenceRow(having.height, pooled.value, pooled.low, pooled.high, people)


def _skill(own: Floats, reference: Floats) -> Floats:
    return 1 - ratio(own, reference)
