"""A coder's reading of one statement, with the words behind each part."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from brierbook.claims.readings import Reading, Words
from brierbook.model.dossiers import Bounds
from brierbook.model.wording import count, quote
from brierbook.reports.grids import Column, Grid
from brierbook.reports.numerals import percent
from brierbook.reports.sheets import Sheet
from brierbook.rules.claims.rulebook import ClaimRulebook, by_name


@dataclass(frozen=True, repr=False, kw_only=True)
class _RuledSheet(Sheet):
    rulebook: ClaimRulebook

    def to_dict(self) -> dict[str, Any]:
        rules = {"name": self.rulebook.name, "version": self.rulebook.version}
        return {"rules": rules, **super().to_dict()}


@dataclass(frozen=True, slots=True)
class _Row:
    claim: str
    bin: str | None
    probability: float | None
    asserts: bool
    deadline: date | None
    probability_words: str | None
    denial_words: str | None
    deadline_words: str | None
    condition_words: str | None
    reasons: str
    questions: str
    label: str


def reading_sheet(reading: Reading, rulebook: ClaimRulebook) -> Sheet:
    claims, reasons = reading.parts or (reading,), by_name(rulebook.reasons)
    grids = [_grid(claim, rulebook, titled=bool(reading.parts)) for claim in claims]
    if reading.reasons:
        columns = [
            Column("", [each.reason for each in reading.reasons], "name"),
            Column("", [reasons[each.reason].label for each in reading.reasons], "name"),
            Column("", [_quoted(each.words) for each in reading.reasons], "prose"),
        ]
        grids.append(Grid(columns, "It may not be admissible"))
    by = f"Model-labelled, by {reading.provenance.model}. " if reading.provenance else ""
    return _RuledSheet(
        reading,
        f"It can be split into {count(len(claims), 'claim')}." if reading.parts else _gist(reading),
        grids,
        f"{by}Rules: {rulebook.name} {rulebook.version}.",
        listed=[_row(claim, reading) for claim in claims],
        rulebook=rulebook,
    )


def _gist(claim: Reading) -> str:
    if claim.probability is None:
        return "The words give no probability."
    if claim.deadline:
        return f"{percent(claim.probability)} that it happens by {claim.deadline}."
    when = "by a deadline still to be settled" if _waits(claim) else "with no deadline"
    return f"{percent(claim.probability)} that it happens, {when}."


def _grid(claim: Reading, rulebook: ClaimRulebook, *, titled: bool) -> Grid:
    parts, values, words = map(list, zip(*_lines(claim, rulebook), strict=True))
    columns = [Column("", parts, "name"), Column("Read as", values, "name")]
    asked = (
        f"{each.asks} Answer with --fact {each.fact}=DATE." if each.fact else each.asks
        for each in claim.questions
    )
    title = claim.claim if titled else ""
    return Grid([*columns, Column("From", words, "prose")], title, " ".join(asked))


def _lines(claim: Reading, rulebook: ClaimRulebook) -> Iterator[tuple[str, str, str]]:
    step = by_name(rulebook.bins).get(claim.bin or "")
    said = percent(step.probability if step else claim.stated_probability)
    how = f", bin {step.name}" if step else ", stated" if claim.probability_words else ""
    yield "Probability", said + how, _quoted(claim.probability_words)
    if not claim.asserts:
        yield "Denied", f"so {percent(claim.probability)}", _quoted(claim.denial_words)
    if claim.deadline:
        when = f"{claim.deadline}, by the {claim.anchor} row"
    else:
        when = (
            "not settled" if _waits(claim) else f"none, so {rulebook.windows.undated_months} months"
        )
    yield "Deadline", when, _quoted(claim.deadline_words)
    if claim.condition_words:
        yield "Condition", "void unless it is met", _quoted(claim.condition_words)
    if claim.threshold:
        yield "Threshold", bounds_in_words(claim.threshold), _quoted(claim.threshold.words)


def bounds_in_words(bounds: Bounds | None) -> str:
    """Word a threshold with every digit, since a near miss is a miss."""
    if not bounds:
        return ""
    signs = ("above", "below") if bounds.strict else ("at least", "at most")
    within = " and ".join(
        f"{sign} {Decimal(repr(end)).normalize():z,f}"
        for sign, end in zip(signs, (bounds.low, bounds.high), strict=True)
        if end is not None
    )
    return f"{'a change' if bounds.change else 'a figure'} {within} ({bounds.rule})"


def _waits(claim: Reading) -> bool:
    return any(question.about == "deadline" for question in claim.questions)


def _quoted(words: Words | None) -> str:
    return quote(" ".join(words.text.split())) if words else ""


def _row(claim: Reading, whole: Reading) -> _Row:
    words = (
        claim.probability_words,
        claim.denial_words,
        claim.deadline_words,
        claim.condition_words,
    )
    probability, denial, deadline, condition = (each.text if each else None for each in words)
    return _Row(
        claim.claim,
        claim.bin,
        claim.probability,
        claim.asserts,
        claim.deadline,
        probability,
        denial,
        deadline,
        condition,
        "|".join(each.reason for each in whole.reasons),
        " ".join(each.asks for each in claim.questions),
        claim.label,
    )
