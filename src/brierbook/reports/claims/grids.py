"""Tables that set people side by side, for the terminal and the pages."""

from collections.abc import Callable, Mapping, Sequence

import polars as pl

from brierbook.model.claim_figures import ClaimCard, Kappa, Measure, Pair, Places, ReferenceRow
from brierbook.model.claims import State
from brierbook.model.figures import Estimate
from brierbook.reports import numerals
from brierbook.reports.claims.sentences import confidence
from brierbook.reports.grids import BOARD_ROWS, Column, Grid, cells, filled, first_of
from brierbook.reports.numerals import ABSENT, percent, score
from brierbook.rules.claims.rulebook import ClaimRulebook, by_name

STATES: dict[State, str] = {
    "true": "happened",
    "false": "did not happen",
    "pending": "pending",
    "known_true": "happened, not due",
    "void": "void",
    "unresolved": "unchecked",
}
"""A state is of the event, so a denial is right when its claim is false."""
REFERENCES = {"base_rate": "Base rate", "market": "Market"}
_FIELDS = {"admit": "admission", "bin_weighted": "bin, weighted by distance", "asserts": "denial"}


def has_rows(grid: Grid) -> bool:
    return bool(grid.columns and grid.columns[0].cells)


def span(measure: Measure, write: Callable[[float | None], str] = score) -> str:
    if measure.value is None:
        return ""
    return numerals.span(Estimate(measure.value, measure.low, measure.high), write)


def variant_labels(rulebook: ClaimRulebook) -> dict[str, str]:
    months = rulebook.windows.other_undated_months
    return {other.name: other.label for other in rulebook.maps} | {
        "non_affiliated": "Not affiliated",
        "prospective_only": "Prospective only",
        "dated_only": "Dated only",
        f"undated_{months}": f"Undated at {months} months",
    }


def scores(people: Sequence[ClaimCard], rulebook: ClaimRulebook, most: int = BOARD_ROWS) -> Grid:
    scored = [card for card in people if card.brier]
    cards, tiers = scored[:most], by_name(rulebook.evidence_tiers)
    columns = [
        Column("name", cells(cards, lambda c: c.name), "name"),
        Column("rank", cells(cards, lambda c: _places(c.rank))),
        Column("events", cells(cards, lambda c: f"{c.n:,}")),
        Column("Brier", cells(cards, lambda c: numerals.value(c.brier))),
        Column("bootstrap", cells(cards, lambda c: numerals.span(c.brier)), "aside"),
        Column("default interval", cells(cards, lambda c: numerals.span(c.default_interval))),
        Column("hit rate", cells(cards, lambda c: percent(c.hit_rate.value))),
        Column("", cells(cards, lambda c: span(c.hit_rate, percent)), "aside", spare=True),
        Column("base rate", cells(cards, _base_rate), spare=True),
        Column("uncheckable", cells(cards, _uncheckable), spare=True),
        Column(
            "prospective", cells(cards, lambda c: percent(c.composition.prospective)), spare=True
        ),
        Column("evidence", cells(cards, lambda c: tiers[c.tier].label), "prose"),
        Column("coverage", cells(cards, lambda c: c.coverage or ABSENT), "prose", spare=True),
    ]
    key = {
        "Brier": f"The {confidence(rulebook)} bootstrap interval is the method's own.",
        "default interval": "It is too narrow on short records, so the interval that Brierbook "
        "gives any other forecaster stands beside it.",
        "hit rate": "Hit rate: how often they were on the right side of 50%.",
        "base rate": "Base rate: its Brier score on those of their events that have one, "
        "which are counted in brackets.",
        "uncheckable": "Uncheckable: the share of their sincere statements that were not admitted, "
        "such as vague ones and commitments.",
        "prospective": "Prospective: the events on which all was coded before the outcome.",
        "rank": "Rank: the places that the intervals leave open, within a coverage tier.",
    }
    return Grid(filled(columns), key=key, caption=first_of(len(scored), most))


def states(people: Sequence[ClaimCard], most: int = BOARD_ROWS) -> Grid:
    cards = people[:most]
    counts = {label: [card.states[state] for card in cards] for state, label in STATES.items()}
    counts["not admitted"] = [sum(card.composition.not_admitted.values()) for card in cards]
    always = list(STATES.values())[:3]
    columns = [
        Column("name", cells(cards, lambda c: c.name), "name"),
        *(
            Column(label, cells(own, "{:,}".format))
            for label, own in counts.items()
            if any(own) or label in always
        ),
    ]
    caption = (
        "Only the first two are scored. Someone who said “never” is right if it did not happen."
    )
    return Grid(
        columns, "Claims, by what became of the event", caption + first_of(len(people), most)
    )


def sensitivity(
    people: Sequence[ClaimCard], rulebook: ClaimRulebook, most: int = BOARD_ROWS
) -> Grid:
    """Give a few people a column each, and more a row each."""
    cards = [card for card in people if card.brier][:most]
    labels = variant_labels(rulebook)
    rules = ["Headline", *labels.values(), "Undated only", "Leave one out"]
    figures = [
        [
            f"{numerals.value(card.brier)} ({card.n})",
            *(f"{score(m.value)} ({m.n})" for m in (*card.variants.values(), card.undated_only)),
            f"±{score(card.leave_one_out)}",
        ]
        for card in cards
    ]
    names = [card.name for card in cards]
    if len(cards) <= 5:
        columns = [Column("rule", rules if cards else [], "name"), *map(Column, names, figures)]
    else:
        across = zip(rules, zip(*figures, strict=True), strict=True)
        columns = [Column("name", names, "name"), *(Column(r, [*c], spare=True) for r, c in across)]
    caption = (
        "The Brier score under other rules, with its events in brackets. Leave one out is the most "
        "that dropping a single event moves it."
    )
    return Grid(columns, "Sensitivity", caption)


def in_area(people: Sequence[ClaimCard], area: str, rulebook: ClaimRulebook) -> Grid:
    rows = {card.name: card.areas[area] for card in people if area in card.areas}
    caption = (
        f"Lower is better. A score needs {rulebook.least_clusters} resolved events in the area."
    )
    return Grid(briers("name", rows), "Scores", caption)


def briers(heading: str, rows: Mapping[str, Measure]) -> list[Column]:
    return [
        Column(heading, list(rows), "name"),
        Column("events", cells(rows.values(), lambda measure: f"{measure.n:,}")),
        Column("Brier", cells(rows.values(), lambda measure: score(measure.value))),
        Column("", cells(rows.values(), span), "aside"),
    ]


def references(rows: Mapping[str, ReferenceRow], rulebook: ClaimRulebook) -> Grid:
    shown = {REFERENCES[name]: row for name, row in rows.items() if row.n}
    columns = [
        Column("reference", list(shown), "name"),
        Column("events", cells(shown.values(), lambda row: f"{row.n:,}")),
        Column("Brier", cells(shown.values(), lambda row: score(row.value))),
        Column("", cells(shown.values(), span), "aside"),
        Column("the people", cells(shown.values(), lambda row: score(row.people))),
    ]
    caption = (
        "Each is scored in place of the people, on the events that have one, counted once for each "
        f"person. A base rate needs {rulebook.least_clusters} and a market "
        f"{rulebook.minimums.market}."
    )
    return Grid(columns, "References", caption)


def pairs(found: Sequence[Pair], most: int = BOARD_ROWS) -> Grid:
    shown = found[:most]
    columns = [
        Column("first", cells(shown, lambda pair: pair.a), "name"),
        Column("second", cells(shown, lambda pair: pair.b), "name"),
        Column("events", cells(shown, lambda pair: f"{pair.difference.n:,}")),
        Column("difference", cells(shown, lambda pair: score(pair.difference.value))),
        Column("", cells(shown, lambda pair: span(pair.difference)), "aside"),
        Column("won, tied, lost", cells(shown, lambda p: f"{p.wins}, {p.ties}, {p.losses}")),
    ]
    caption = f"A difference below 0 favours the first.{first_of(len(found), most)}"
    return Grid(columns, "On the same events", caption)


def agreement(kappas: Mapping[str, Kappa]) -> Grid:
    shown = {_FIELDS.get(name, name): kappa for name, kappa in kappas.items() if kappa.n}
    columns = [
        Column("decision", list(shown), "name"),
        Column("pairs", cells(shown.values(), lambda kappa: f"{kappa.n:,}")),
        Column("kappa", cells(shown.values(), lambda kappa: score(kappa.value))),
    ]
    caption = (
        "1 is full agreement and 0 is chance. Disagreements are counted before they void an item. "
        "There is no kappa where both coders always gave one and the same answer."
    )
    return Grid(columns, "Agreement between the coders", caption)


def claims(details: pl.DataFrame, most: int = 4 * BOARD_ROWS) -> Grid:
    rows = details.head(most).to_dicts()
    columns = [
        Column("person", cells(rows, lambda row: row["person"]), "name"),
        Column("event", cells(rows, lambda row: row["event"]), "name"),
        Column("deadline", cells(rows, lambda r: f"{r['deadline']}{' ' if r['dated'] else '*'}")),
        Column("said", cells(rows, lambda row: percent(row["probability"]))),
        Column("state", cells(rows, lambda row: row["void"] or STATES[row["state"]]), "prose"),
        Column("Brier", cells(rows, lambda row: score(row["brier"]))),
        Column("of the event", cells(rows, lambda row: score(row["cluster_brier"]))),
    ]
    return Grid(columns, "Claims", f"A * marks an undated claim.{first_of(len(details), most)}")


def _base_rate(card: ClaimCard) -> str:
    skill = card.base_rate
    return ABSENT if skill.reference is None else f"{score(skill.reference)} ({skill.n:,})"


def _uncheckable(card: ClaimCard) -> str:
    share = card.composition.scoreable.value
    return percent(None if share is None else 1 - share)


def _places(rank: Places | None) -> str:
    if rank is None:
        return ABSENT
    return f"{rank.best}{f'–{rank.worst}' if rank.worst > rank.best else ''} of {rank.of}"
