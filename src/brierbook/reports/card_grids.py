"""Scorecards and comparisons as tables."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from brierbook.model.figures import CalibrationBin, Estimate, Group, HeadToHead, Rank, Scorecard
from brierbook.model.wording import shorten
from brierbook.reports.grids import BOARD_ROWS, Column, Grid, cells, filled, first_of
from brierbook.reports.numerals import ABSENT, confidence, percent, quantity, score, span, value
from brierbook.rules.rulebook import Rulebook

_TIERS = {"few": "few", "provisional": "prov.", "full": ""}


def of_cards(cards: Sequence[Scorecard], rulebook: Rulebook, *, brief: bool) -> list[Grid]:
    """Return the tables for some scorecards. `brief` leaves out a lone forecaster's calibration."""
    found = []
    if len(cards) == 1 and cards[0].brier:
        found.append(scorecard(cards[0], rulebook))
        found += [] if brief else [calibration(cards[0].calibration, rulebook)]
    elif any(card.brier for card in cards):
        found.append(board(cards, rulebook))
    if measured := by_wis(cards):
        found.append(
            replace(numeric(measured, rulebook), title="Numbers and dates" if found else "")
        )
    return found


def of_groups(groups: Sequence[Group], forecasters: int, rulebook: Rulebook) -> list[Grid]:
    """Return boards for each group or, for a lone forecaster, one table with a row for each."""
    if forecasters == 1 and groups:
        return [_one_by_group(groups)]
    found = []
    for group in groups:
        tables = [board(group.forecasters, rulebook, key=False)] * any(
            c.brier for c in group.forecasters
        )
        if measured := by_wis(group.forecasters):
            tables.append(numeric(measured, rulebook, key=False))
        suffixes = ["", ", numbers and dates"]
        found += [
            replace(t, title=_group_title(group) + s)
            for t, s in zip(tables, suffixes, strict=False)
        ]
    return found


def by_wis(cards: Sequence[Scorecard]) -> list[Scorecard]:
    """Pick those who forecast numbers or dates, the best first."""

    def place(card: Scorecard) -> tuple[float, float]:
        league = card.wis_rank.league if card.wis_rank else math.inf
        return league, card.relative_wis.value if card.relative_wis else math.inf

    return sorted((card for card in cards if card.numeric_n), key=place)


def numeric(
    cards: Sequence[Scorecard], rulebook: Rulebook, *, most: int = BOARD_ROWS, key: bool = True
) -> Grid:
    shown = cards[:most]
    columns = [
        *_ranks([card.wis_rank for card in shown]),
        Column("Forecaster", [card.name for card in shown], "name", of="person"),
        Column("Relative WIS", cells(shown, lambda card: value(card.relative_wis))),
        Column("interval", cells(shown, lambda card: span(card.relative_wis)), "aside"),
        *_measures(shown, "n"),
        *_doubts(shown),
    ]
    return Grid(
        filled(columns), caption=first_of(len(cards), most), key=_key(rulebook) if key else {}
    )


def _measures(cards: Sequence[Scorecard], n: str) -> list[Column]:
    held = [card.interval_coverage or {} for card in cards]
    stated = Counter(nominal for shares in held for nominal in shares)
    usual = sorted(stated, key=lambda nominal: (-stated[nominal], nominal not in ("0.5", "0.9")))[
        :2
    ]
    return [
        Column("WIS", cells(cards, lambda card: quantity(card.wis))),
        Column(n, cells(cards, lambda card: f"{card.numeric_n:,}" if card.numeric_n else "")),
        *(
            Column(
                f"In {float(nominal) * 100:g}%", [percent(shares.get(nominal)) for shares in held]
            )
            for nominal in sorted(usual, key=float)
        ),
        Column("CRPS", cells(cards, lambda card: quantity(card.crps)), spare=True),
    ]


def _ranks(ranks: Sequence[Rank | None]) -> list[Column]:
    several = any(rank and rank.league > 1 for rank in ranks)
    return [
        Column("League", [str(rank.league) if rank and several else "" for rank in ranks]),
        Column("Rank", [str(rank.position) if rank else ABSENT for rank in ranks]),
        Column(
            "range",
            [f"{r.best}–{r.worst}" if r and r.best < r.worst else "" for r in ranks],
            "aside",
        ),
    ]


def _group_title(group: Group) -> str:
    return ", ".join(f"{name}: {label or '(blank)'}" for name, label in group.by.items())


def board(
    cards: Sequence[Scorecard], rulebook: Rulebook, *, most: int = BOARD_ROWS, key: bool = True
) -> Grid:
    cards = [card for card in cards if card.brier or not card.numeric_n]
    shown = cards[:most]
    adjusted = [card.adjusted if card.rank else None for card in shown]
    columns = filled(
        [
            *_ranks([card.rank for card in shown]),
            Column("Forecaster", [card.name for card in shown], "name", of="person"),
            Column("Adjusted", cells(adjusted, value)),
            Column("interval", cells(adjusted, span), "aside"),
            Column("Index", cells(shown, lambda card: value(card.brier_index, _points))),
            *_record(shown, spare_interval=any(adjusted)),
        ]
    )
    return Grid(columns, caption=first_of(len(cards), most), key=_key(rulebook) if key else {})


def _one_by_group(groups: Sequence[Group]) -> Grid:
    keys = [
        Column(name, [group.by[name] or "(blank)" for group in groups], "name")
        for name in groups[0].by
    ]
    cards = [group.forecasters[0] for group in groups]
    record = _record(cards) if any(card.brier for card in cards) else []
    return Grid(keys + filled(record + _measures(cards, "numeric n" if record else "n")))


def scorecard(card: Scorecard, rulebook: Rulebook) -> Grid:
    lines = [
        ("Brier score", value(card.brier), span(card.brier), "0 is perfect, 1 is the worst"),
        ("Log loss", score(card.log_loss), "", "lower is better; hard on sure misses"),
        ("Skill", percent(card.skill), "", "gain on always guessing the base rate"),
        (
            "Hit rate",
            value(card.hit_rate, percent),
            span(card.hit_rate, percent),
            "how often the favourite came true",
        ),
        ("Coverage", percent(card.coverage), "", "share of the time with a forecast"),
    ]
    if index := card.brier_index:
        lines[1:1] = [
            ("Adjusted", value(card.adjusted), span(card.adjusted), "each kind of question alike"),
            ("Brier Index", value(index, _points), span(index, _points), "100 is perfect, 50 even"),
        ]
    if card.imputed:
        lines.append(("Imputed", f"{card.imputed:,}", "", "left out, and scored as even odds"))
    if parts := card.decomposition:
        lines += [
            ("Miscalibration", score(parts.miscalibration), "", "lost by odds too bold or too shy"),
            ("Discrimination", score(parts.discrimination), "", "won by telling yes from no"),
            ("Uncertainty", score(parts.uncertainty), "", "what the base rate would score"),
        ]
    sizes = {"few": "too few to judge by", "provisional": "provisional", "full": "a full record"}
    lines.append(("n", f"{card.n:,}", "", f"independent questions: {sizes[card.tier]}"))
    if card.overdue:
        lines.append(("Overdue", f"{card.overdue:,}", "", "past their close, with no outcome"))
    if card.erased:
        lines.append(("Erased", f"{card.erased:,}", "", "scored, but their wording is gone"))
    return _listed([line for line in lines if line[1] != ABSENT], rulebook)


def calibration(bins: Sequence[CalibrationBin], rulebook: Rulebook) -> Grid:
    observed = [Estimate(bin_.observed, bin_.low, bin_.high) for bin_ in bins]
    columns = [
        Column("Said", cells(bins, lambda b: f"{b.from_ * 100:.3g}–{b.to * 100:.3g}%"), "name"),
        Column("Forecasts", cells(bins, lambda b: f"{b.n:,}")),
        Column("On average", cells(bins, lambda b: percent(b.forecast))),
        Column("Happened", [value(share, percent) for share in observed]),
        Column(f"{confidence(rulebook)} interval", [span(o, percent) for o in observed], "aside"),
    ]
    return Grid(columns, title="Calibration: did things happen as often as was said?")


def head_to_head(result: HeadToHead, rulebook: Rulebook) -> Grid:
    a, b = shorten(result.a, 30), shorten(result.b, 30)
    favoured = f"for {shorten(result.evidence_for, 20)}; " if result.evidence_for else ""
    needed = rulebook.verdict.threshold
    evidence = f"{result.evidence:,.1f}" if result.evidence < 1e6 else "over 1,000,000"
    lines = [
        (a, score(result.brier_a), "", "Brier score; lower is better"),
        (b, score(result.brier_b), "", "on the same questions"),
        ("Difference", value(result.difference), span(result.difference), f"below 0 favours {a}"),
        ("Wins", f"{result.wins:,}", "", f"where {a} did better"),
        ("Ties", f"{result.ties:,}", "", ""),
        ("Losses", f"{result.losses:,}", "", f"where {b} did better"),
        (
            "Evidence",
            evidence,
            "",
            f"{favoured}a verdict is at {needed:g}",
        ),
    ]
    return _listed(lines, rulebook)


def _listed(lines: Sequence[tuple[str, str, str, str]], rulebook: Rulebook) -> Grid:
    names, values, spans, meanings = map(list, zip(*lines, strict=True))
    columns = [
        Column("Figure", names, "name"),
        Column("Value", values),
        Column(f"{confidence(rulebook)} interval", spans, "aside"),
        Column("Meaning", meanings, "prose"),
    ]
    return Grid(filled(columns))


def _record(cards: Sequence[Scorecard], *, spare_interval: bool = False) -> list[Column]:
    reference = next((card.reference.name for card in cards if card.reference), "")
    against = [percent(card.reference.skill if card.reference else None) for card in cards]
    return [
        Column("Brier", cells(cards, lambda card: value(card.brier))),
        Column("interval", cells(cards, lambda card: span(card.brier)), "aside", spare_interval),
        Column("n", cells(cards, lambda card: f"{card.n:,}")),
        Column("", cells(cards, lambda card: _TIERS[card.tier]), "aside", spare=True),
        *_doubts(cards),
        Column("Imputed", cells(cards, lambda card: f"{card.imputed:,}" if card.imputed else "")),
        Column("Coverage", cells(cards, lambda card: percent(card.coverage))),
        Column(f"vs {shorten(reference, 12)}", against),
        Column("Skill", cells(cards, lambda card: percent(card.skill)), spare=True),
        Column("Hits", cells(cards, lambda card: value(card.hit_rate, percent)), spare=True),
    ]


def _doubts(cards: Sequence[Scorecard]) -> list[Column]:
    return [
        Column("Overdue", cells(cards, lambda card: f"{card.overdue:,}" if card.overdue else "")),
        Column("Erased", cells(cards, lambda card: f"{card.erased:,}" if card.erased else "")),
    ]


def _points(index: float | None) -> str:
    return ABSENT if index is None else f"{index:.1f}"


def _key(rulebook: Rulebook) -> dict[str, str]:
    return {
        "Brier": "Brier runs from 0 (perfect) to 1; always saying 50% scores 0.250.",
        "Adjusted": "Adjusted allows for hard questions and "
        + (
            "pulls short records to the average."
            if rulebook.ranking.method == "penalised"
            else "weighs each kind of question alike."
        ),
        "Index": "Index is 100 × (1 − √adjusted): higher is better, and 50 is even odds.",
        "Imputed": "Imputed counts the questions left out, and scored as even odds.",
        "WIS": "WIS is the miss in the questions' own units; lower is better. “In” is how often "
        "the outcome fell in that central interval.",
        "Relative WIS": "Relative WIS compares on shared questions, and 1 is typical.",
        "range": "Range is the ranks that luck leaves possible.",
        "interval": f"Intervals are {confidence(rulebook)}.",
        "n": f"n counts independent questions; under {rulebook.samples.full} is provisional.",
        "Overdue": "Overdue counts questions past their close that have no outcome.",
        "Erased": "Erased counts scored questions whose wording was erased.",
        "Coverage": "Coverage is the share of the time with a forecast standing.",
        "Skill": "Skill is the gain on always giving the base rate.",
        "Hits": "Hits are favourites that came true.",
    }
