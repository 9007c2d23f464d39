"""Findings in words that need no statistics."""

from collections.abc import Sequence
from datetime import datetime

from brierbook.model.figures import (
    CalibrationBin,
    Estimate,
    HeadToHead,
    QuestionCounts,
    Scorecard,
)
from brierbook.model.intake import RowCounts
from brierbook.model.records import Basis
from brierbook.model.wording import count, listing, quote, shorten
from brierbook.reports.numerals import confidence, percent, quantity, score
from brierbook.rules.rulebook import Rule, Rulebook

RULES: dict[Rule, str] = {
    "time": "each forecast counts for as long as it stood",
    "last": "only the last forecast on a question counts",
    "first": "only the first forecast on a question counts",
    "mean": "all forecasts on a question count equally",
}
_LONGEST_NAME = 70


def board_summary(cards: Sequence[Scorecard], questions: QuestionCounts, rulebook: Rulebook) -> str:
    scored = [card for card in cards if card.brier and not card.consensus]
    if not scored:
        measured = [card for card in cards if card.numeric_n and not card.consensus]
        return _numeric_summary(measured, rulebook) if measured else _nothing_scored(questions)
    if len(scored) == 1:
        return record_summary(scored[0], rulebook)
    return _lead(scored, "an adjusted Brier score", scored[0].adjusted, rulebook)


def _numeric_summary(cards: Sequence[Scorecard], rulebook: Rulebook) -> str:
    first = cards[0]
    if len(cards) > 1:
        return _lead(cards, "a relative weighted interval score", first.relative_wis, rulebook)
    text = (
        f"The weighted interval score{'' if first.name == 'me' else f' of {_name(first.name)}'} is "
        f"{quantity(first.wis)} on {_sample(first.n, first.questions)}, in their own units. "
        "Lower is better."
    )
    if held := first.interval_coverage:
        nominal = min(held, key=lambda share: abs(float(share) - 0.9))
        kind, share = f"{float(nominal) * 100:g}%", percent(held[nominal])
        text += f" The {kind} intervals held the outcome {share} of the time."
    return text


def _lead(
    scored: Sequence[Scorecard], what: str, figure: Estimate | None, rulebook: Rulebook
) -> str:
    leader = scored[0]
    league = [card for card in scored if card.rank and card.rank.league == 1]
    if len(league) < 2 or figure is None:
        return (
            "No two forecasters can be ranked against each other yet: that "
            f"takes {rulebook.samples.minimum} scored questions each, and some in common. "
            "Their scores are below; lower is better."
        )

    first = [_name(card.name) for card in league if card.rank and card.rank.position == 1]
    rivals = [card.name for card in league[len(first) :] if card.rank and card.rank.best == 1]
    several = any(card.rank and card.rank.league > 1 for card in scored)
    field = "forecasters of the largest league" if several else "ranked forecasters"
    lead = "leads" if len(first) == 1 else "jointly lead"
    text = (
        f"{listing(first, most=3)} {lead} the {len(league):,} {field}, with {what} "
        f"of {_estimate(figure, rulebook)} on "
        f"{_sample(leader.n, leader.questions)}. Lower is better."
    )
    if rivals:
        others = listing(map(_name, rivals), last="or") if len(rivals) < 4 else None
        everyone = len(first) + len(rivals) == len(league)
        who = others or ("any of them" if everyone else f"any of {len(rivals):,} others")
        return f"{text} The lead could be luck: {who} may really be the best."
    return f"{text} The lead is too large to be luck." if len(first) == 1 else text


def record_summary(card: Scorecard, rulebook: Rulebook) -> str:
    assert card.brier is not None
    whose = "Your Brier score" if card.name == "me" else f"The Brier score of {_name(card.name)}"
    text = (
        f"{whose} is {_estimate(card.brier, rulebook)} on {_sample(card.n, card.questions)}. "
        f"Lower is better: 0 is perfect, and even odds score {score(card.even_odds)}."
    )
    low, high, even_odds = card.brier.low, card.brier.high, card.even_odds
    if low is None or high is None or even_odds is None:
        return f"{text} That is too few questions to say how much of it is luck."
    if high < even_odds and card.decomposition and (card.skill or 0) < 0:
        base_rate = score(card.decomposition.uncertainty)
        return f"{text} This record beats that, but always giving the base rate scores {base_rate}."
    if high < even_odds:
        return f"{text} This record is clearly better than that."
    if low > even_odds:
        return f"{text} This record is clearly worse than that."
    return f"{text} This record cannot yet be told apart from that."


def calibration_summary(off: Sequence[CalibrationBin]) -> str:
    if not off:
        return "In every range, things happened about as often as forecast, allowing for chance."
    worst = max(off, key=lambda bin_: abs(bin_.observed - bin_.forecast))
    return (
        f"In {count(len(off), 'range')} the gap is wider than chance usually makes "
        f"it. The widest: what was given about {percent(worst.forecast)} happened "
        f"{percent(worst.observed)} of the time."
    )


def verdict_summary(result: HeadToHead) -> str:
    a, b = _name(result.a), _name(result.b)
    if result.difference is None:
        return f"{a} and {b} have no scored yes/no or choice question in common."
    gap, shared = result.difference.value, f"the {_sample(result.n, result.questions)} they share"
    ahead, behind = (a, b) if gap < 0 else (b, a)
    margin = score(abs(gap)) if abs(gap) >= 0.001 else "under 0.001"
    standing = (
        f"{a} and {b} are level on {shared}."
        if abs(gap) < 1e-12
        else f"{ahead} is ahead of {behind} by {margin} in Brier score, on {shared}."
    )
    if result.verdict is not None:
        winner = _name(result.verdict)
        if winner == ahead and abs(gap) >= 1e-12:
            return (
                f"{winner} is the better forecaster: the gap is too steady to be luck. {standing}"
            )
        return f"{winner} earned the verdict earlier, but the gap has turned since. {standing}"
    unit = "question" if result.n == result.questions else "cluster"
    if result.due == 0:
        outlook = "A verdict rests on questions past their scheduled close, and there are none yet."
    elif result.difference.low is None:
        outlook = "That is too few to say how many more a verdict would take."
    elif result.more_needed is None:
        outlook = "They are too close for more questions like these to settle it."
    else:
        more = count(result.more_needed, f"more {unit}")
        outlook = f"At this rate a verdict would take about {more}."
    return f"There is no verdict yet. {standing} {outlook}"


def rules_line(
    rulebook: Rulebook, rule: Rule | None, as_of: datetime | None, ledger: Basis | None
) -> str:
    how = f", rule “{rule}”: {RULES[rule]}" if rule else ""
    when = f" As of {as_of:%Y-%m-%d %H:%M %Z}." if as_of else ""
    if ledger:
        when += f" Ledger position {ledger.position:,}"
        when += f", finalised as {quote(ledger.final)}." if ledger.final else "."
    return f"Rulebook {rulebook.name} {rulebook.version}{how}.{when}"


def skipped_line(rows: RowCounts) -> list[str]:
    if not rows.skipped:
        return []
    of_forecasts = rows.read - rows.used - rows.later
    others = len(rows.skipped) - of_forecasts
    more = f" and {count(others, 'row')} of questions" if others else ""
    return [f"Used {rows.used:,} of {count(rows.read, 'row')}. Skipped {of_forecasts:,}{more}."]


def unscored(questions: QuestionCounts) -> list[str]:
    states = {
        "still open": questions.open,
        "waiting for the scheduled close": questions.waiting,
        "annulled": questions.annulled,
        "outside the period": questions.other_periods,
    }
    return [f"{count(number, 'question')} {state}" for state, number in states.items() if number]


def _nothing_scored(questions: QuestionCounts) -> str:
    if reasons := unscored(questions):
        return f"Nothing can be scored yet, with {listing(reasons)}."
    return "Nothing can be scored: there is no forecast, or none that was made in time."


def _name(name: str) -> str:
    return shorten(name, _LONGEST_NAME)


def _sample(n: int, questions: int) -> str:
    return count(questions, "question") + (f" in {count(n, 'cluster')}" if n < questions else "")


def _estimate(estimate: Estimate, rulebook: Rulebook) -> str:
    if estimate.low is None:
        return score(estimate.value)
    bounds = f"{score(estimate.low)} to {score(estimate.high)}"
    return f"{score(estimate.value)} ({confidence(rulebook)} interval {bounds})"
