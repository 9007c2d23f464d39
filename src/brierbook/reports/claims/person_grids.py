"""Tables about one person's claims, for the terminal and their page."""

from brierbook.model.claim_figures import ClaimCard, Measure
from brierbook.model.wording import count
from brierbook.reports.claims.grids import REFERENCES, briers, span, variant_labels
from brierbook.reports.grids import Column, Grid, cells
from brierbook.reports.numerals import percent, score
from brierbook.rules.claims.rulebook import ClaimRulebook, by_name


def of_card(card: ClaimCard, rulebook: ClaimRulebook) -> list[Grid]:
    """Return them all. One that has nothing to show yet has no rows."""
    return [
        sensitivity(card, rulebook),
        skills(card, rulebook),
        areas(card, rulebook),
        calibration(card, rulebook),
        composition(card, rulebook),
    ]


def sensitivity(card: ClaimCard, rulebook: ClaimRulebook) -> Grid:
    labels = variant_labels(rulebook)
    rows = {labels[name]: measure for name, measure in card.variants.items()}
    rows["Undated only"] = card.undated_only
    caption = (
        f"The score under other rules, each from {rulebook.least_clusters} events up. Dropping any "
        f"one event moves the headline by at most {score(card.leave_one_out)}."
    )
    if block := card.non_affiliated:
        caption += (
            f" Without affiliated events that is {score(block.leave_one_out)}, and the hit rate is "
            f"{percent(block.hit_rate.value)}."
        )
    return Grid(briers("rule", rows if card.brier else {}), "Sensitivity", caption)


def areas(card: ClaimCard, rulebook: ClaimRulebook) -> Grid:
    labels = {area.name: area.label for area in rulebook.areas}
    rows = {labels.get(name, name): measure for name, measure in card.areas.items()}
    caption = f"A score needs {rulebook.least_clusters} events in the area."
    return Grid(briers("area", rows), "By area", caption)


def skills(card: ClaimCard, rulebook: ClaimRulebook) -> Grid:
    both = zip(REFERENCES.values(), (card.base_rate, card.market), strict=True)
    rows = {label: skill for label, skill in both if skill.n}
    columns = [
        Column("reference", list(rows), "name"),
        Column("events", cells(rows.values(), lambda skill: f"{skill.n:,}")),
        Column("its Brier", cells(rows.values(), lambda skill: score(skill.reference))),
        Column("theirs", cells(rows.values(), lambda skill: score(skill.brier))),
        Column("skill", cells(rows.values(), lambda skill: score(skill.value))),
        Column("", cells(rows.values(), span), "aside"),
    ]
    caption = (
        f"Skill above 0 beats the reference on the same events. It needs {rulebook.least_clusters} "
        f"with a base rate, or {rulebook.minimums.market} with a market."
    )
    return Grid(columns, "Against the references", caption)


def calibration(card: ClaimCard, rulebook: ClaimRulebook) -> Grid:
    words, bins = by_name(rulebook.bins), card.calibration
    columns = [
        Column("words", cells(bins, lambda b: ", ".join(words[n].label for n in b.bins)), "name"),
        Column("events", cells(bins, lambda b: f"{b.n:,}")),
        Column("said", cells(bins, lambda b: percent(b.forecast))),
        Column("happened", cells(bins, lambda b: percent(b.observed))),
        Column("", cells(bins, lambda b: f"{percent(b.low)}–{percent(b.high)}"), "aside"),
    ]
    caption = f"Words with fewer than {rulebook.minimums.bin} events join their neighbours."
    if parts := card.decomposition:
        caption += (
            f" The score is reliability {score(parts.reliability)} (lower is better), less "
            f"resolution {score(parts.resolution)} (higher is better), plus the events' own "
            f"uncertainty {score(parts.uncertainty)} and a remainder of {score(parts.remainder)}."
        )
    return Grid(columns, "Calibration", caption)


def composition(card: ClaimCard, rulebook: ClaimRulebook) -> Grid:
    made, reasons = card.composition, by_name(rulebook.reasons)
    rows = {}
    if made.scoreable.n:
        rows["Could be checked"] = _share(made.scoreable, "sincere statement")
    if made.claims:
        rows |= {
            "Undated": f"{percent(made.undated)} of {count(made.claims, 'claim')}",
            "Affiliated": f"{percent(made.affiliated)} of the claims",
            "Near certain": f"{percent(made.extreme)} of the claims",
            "Median time allowed": f"{made.median_lead_months:g} months",
            "Most deadlines for one event": f"{made.most_deadlines:,}",
        }
    if card.n:
        rows["Prospective"] = f"{percent(made.prospective)} of {count(card.n, 'resolved event')}"
        rows["On the biggest event"] = f"{percent(made.concentration)} of the scored claims"
    if late := card.timing:
        rows["Happened late"] = (
            f"{count(late.n, 'claim')}, by a median of {late.median:g} months "
            f"(quartiles {late.first_quartile:g} and {late.third_quartile:g})"
        )
    if card.reports.n:
        rows["Reports confirmed"] = _share(card.reports, "checked report")
    for name, n in made.not_admitted.items():
        rows[f"Not admitted: {reasons[name].label if name in reasons else name}"] = f"{n:,}"
    columns = [Column("measure", list(rows), "name"), Column("value", list(rows.values()), "prose")]
    return Grid(columns, "What the record is made of")


def _share(measure: Measure, noun: str) -> str:
    return f"{percent(measure.value)} of {count(measure.n, noun)} ({span(measure, percent)})"
