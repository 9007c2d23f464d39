"""The scorecard of foresight and its lockboxes, in words."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from brierbook.model.foresight import (
    TRIALS,
    Foreseen,
    ForesightCard,
    Lockbox,
    NearMatch,
    PredictedPair,
    Sealed,
    Survey,
)
from brierbook.model.intake import Note
from brierbook.model.wording import count, quote
from brierbook.reports.grids import BOARD_ROWS, Column, Grid, cells, filled, first_of, of_facts
from brierbook.reports.numerals import percent, span
from brierbook.reports.sheets import Sheet


def scored(card: ForesightCard) -> Sheet:
    grids = [counts(card)]
    grids += [_pairs(card.pairs, "Pairs")] if card.pairs else []
    grids += [similar(card.similar)] if card.similar else []
    footer = f"Distinct pairs predicted in the 365 days to {card.until:%Y-%m-%d %H:%M %Z}."
    return Sheet(card, finding(card), grids, footer, card.notes, listed=card.pairs)


def finding(card: ForesightCard) -> str:
    """The rate never stands without both of its counts, and its interval."""
    if card.open_share is None:
        return "No pair was predicted in those 365 days."
    if card.unchecked == card.prospective_eligible > 0:
        return f"{count(card.unchecked, 'pair waits', 'pairs wait')} to be looked up in a registry."
    if not (rate := card.hit_rate_interval):
        return "Every pair was registered before it was predicted, so none could show foresight."
    return (
        f"{card.prospective_hits:,} of {count(card.prospective_eligible, 'eligible pair')} got a "
        f"record after being predicted: {_share(rate.value)} ({span(rate, _share)}). "
        f"{percent(card.open_share)} of all pairs were open, and {percent(card.saturated_share)} "
        "were registered already."
    )


def counts(card: ForesightCard) -> Grid:
    rows = {
        "Hits": (card.prospective_hits, "Their first record came strictly after the prediction."),
        "Unmatched": (card.unmatched_count, "They have no record so far."),
        "Eligible": (card.prospective_eligible, "Both together, the open pairs: the denominator."),
        "Saturated": (card.retrospective_ineligible, "They had one already, and test nothing."),
    }
    columns = [
        Column("Standing", list(rows), "name"),
        Column("Pairs", [f"{number:,}" for number, _ in rows.values()]),
        Column("Meaning", [meaning for _, meaning in rows.values()], "prose"),
    ]
    return Grid(columns)


def similar(found: Sequence[NearMatch]) -> Grid:
    shown = found[:BOARD_ROWS]
    columns = [
        Column("Predicted", [f"{each.subject} · {each.object}" for each in shown], "prose"),
        Column("Registered", [f"{e.record_subject} · {e.record_object}" for e in shown], "prose"),
        Column("Record", cells(shown, lambda each: each.record or ""), "name"),
        Column("On", cells(shown, lambda each: each.registered_at or ""), "name"),
        Column("Came", ["after" if each.later else "before" for each in shown], "name"),
        Column("Similarity", cells(shown, lambda each: f"{each.similarity:.2f}")),
    ]
    later = sum(each.later for each in found)
    caption = (
        f"A model found these names alike: {later:,} after the prediction, and "
        f"{len(found) - later:,} before. They never count.{first_of(len(found), BOARD_ROWS)}"
    )
    return Grid(filled(columns), "Similar names", caption)


def predicted(made: list[Foreseen], notes: Sequence[Note] = ()) -> Sheet:
    first, last = made[0], made[-1]
    if len(made) == 1:
        pair = f"{quote(first.subject)} with {quote(first.object)}"
        return Sheet(first, f"Predicted {pair}. That is entry {first.position}.", notes=notes)
    text = f"Recorded {len(made):,} predictions, as entries {first.position} to {last.position}."
    return Sheet(made, text, notes=notes)


def surveyed(survey: Survey) -> Sheet:
    hits = sum(pair.standing == "hit" for pair in survey.found)
    summary = (
        f"Looked {count(survey.pairs, 'pair')} up among {count(survey.records, 'record')}. "
        f"New: {count(hits, 'hit')}, and {len(survey.found) - hits:,} registered before their "
        "prediction."
    )
    grids = [_pairs(survey.found, "")] if survey.found else []
    grids += [similar(survey.similar)] if survey.similar else []
    footer = "This was a dry run, and nothing was recorded." * (survey.position is None)
    return Sheet(survey, summary, grids, footer, survey.notes, listed=survey.found)


def lockbox(box: Lockbox, *, details: bool = False) -> Sheet:
    grids = [of_facts(terms(box))]
    grids += [arms(box)] if box.readout else []
    grids += [_sealed(box.pairs)] if details and box.pairs else []
    return Sheet(box, f"{name(box)}: {verdict(box)}", grids, notes=box.notes, listed=box.pairs)


def sealed(box: Lockbox) -> Sheet:
    text = f"Sealed lockbox {box.position}. It can be read out from {_day(box.read_on)}."
    return replace(lockbox(box), summary=text)


def lockboxes(found: list[Lockbox]) -> Sheet:
    columns = [
        Column("Lockbox", cells(found, lambda box: str(box.position))),
        Column("Title", cells(found, lambda box: box.title or ""), "prose"),
        Column("Sealed", cells(found, lambda box: f"{box.sealed_at:%Y-%m-%d}"), "name"),
        Column("Pairs", cells(found, lambda box: f"{box.size:,}")),
        Column("Result", cells(found, verdict), "prose"),
    ]
    summary = f"{count(len(found), 'lockbox has', 'lockboxes have')} ever been sealed."
    return Sheet(found, summary, [Grid(filled(columns), caption=caution(found))] if found else [])


def caution(found: Sequence[Lockbox]) -> str:
    text = f"Each has its own chance of a false finding, so weigh one against all {len(found):,}."
    return text * (len(found) > 1)


def name(box: Lockbox) -> str:
    return f"Lockbox {box.position}" + (f", {quote(box.title)}" if box.title else "")


def verdict(box: Lockbox) -> str:
    if box.overdue:
        return f"It is overdue: it could have been read out since {_day(box.read_on)}."
    if not (read := box.readout):
        return f"It has not been read out. Its date is {_day(box.read_on)}."
    ours, theirs = (
        read.prediction_hits + read.prediction_misses,
        read.control_hits + read.control_misses,
    )
    return (
        f"{'Skill is shown' if read.skill else 'No skill is shown'}. {read.prediction_hits:,} of "
        f"{count(ours, 'prediction')} got a record, against {read.control_hits:,} of "
        f"{count(theirs, 'control')} (p = {read.p_value:.2g})."
    )


def terms(box: Lockbox) -> dict[str, str]:
    stamp = f"stamped {_day(box.stamped_at)}" if box.stamped_at else "no outside stamp yet"
    left_out = f"{box.unpaired:,} without a control, {box.registered:,} registered already"
    if box.readout and box.readout.void:
        left_out += f", and {box.readout.void:,} found to be so later"
    if box.readout and box.readout.repeats:
        left_out += f"; {count(box.readout.repeats, 'hit')} by a record that counts already"
    whose = f" of {box.forecaster}" if box.forecaster else ""
    return {
        "Sealed": f"{_day(box.sealed_at)}; {stamp}",
        "Read-out": f"from {_day(box.read_on)}, of records from before that day",
        "Arms": f"{box.size:,} predicted pairs{whose}, and as many controls",
        "Left out": left_out,
        "Registry": "ClinicalTrials.gov" if box.registry == TRIALS else "a table",
        "Rule": box.rule,
        "Test": f"{box.test}, at {box.alpha:g}",
        "Seed": box.seed,
    }


def arms(box: Lockbox) -> Grid:
    read = box.readout
    assert read
    columns = [
        Column("Arm", ["Predictions", "Controls"], "name"),
        Column("Hits", [f"{read.prediction_hits:,}", f"{read.control_hits:,}"]),
        Column("Misses", [f"{read.prediction_misses:,}", f"{read.control_misses:,}"]),
    ]
    return Grid(columns)


def _pairs(found: Sequence[PredictedPair], title: str) -> Grid:
    shown = sorted(found, key=lambda pair: pair.standing)[:BOARD_ROWS]
    columns = [
        Column("Entry", cells(shown, lambda pair: str(pair.position or ""))),
        Column("Predicted", cells(shown, lambda pair: f"{pair.recorded_at:%Y-%m-%d}"), "name"),
        *_named(shown),
    ]
    return Grid(filled(columns), title, first_of(len(found), BOARD_ROWS))


def _sealed(found: Sequence[Sealed]) -> Grid:
    shown = sorted(found, key=lambda pair: pair.standing or "")[:BOARD_ROWS]
    columns = [Column("Arm", cells(shown, lambda pair: pair.arm), "name"), *_named(shown)]
    return Grid(filled(columns), "Pairs", first_of(len(found), BOARD_ROWS))


def _named(shown: Sequence[PredictedPair | Sealed]) -> list[Column]:
    return [
        Column("Subject", cells(shown, lambda pair: pair.subject), "name"),
        Column("Object", cells(shown, lambda pair: pair.object), "name"),
        Column("Standing", cells(shown, lambda pair: pair.standing or ""), "name"),
        Column("Record", cells(shown, lambda pair: pair.record or ""), "name"),
        Column("Registered", cells(shown, lambda pair: pair.registered_at or ""), "name"),
    ]


def _share(share: float | None) -> str:
    """Hits are rare, so a whole percentage would hide most of a rate."""
    return f"{share:.1%}" if share and 0.005 < share < 0.1 else percent(share)


def _day(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
