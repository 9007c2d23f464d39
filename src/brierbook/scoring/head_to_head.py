"""Compare forecasters on the questions that they share."""

from dataclasses import dataclass

import numpy as np
import scipy

from brierbook.model.columns import Floats, Ints, occurs
from brierbook.model.figures import HeadToHead, ReferenceSkill
from brierbook.rules.rulebook import Rulebook, VerdictRules
from brierbook.scoring.intervals import mean_with_t_interval
from brierbook.scoring.runs import Runs, sum_by
from brierbook.scoring.selection import Selection
from brierbook.scoring.weights import Answers

_TIE = 1e-12
# Further than this, an estimate of the questions still needed would mean nothing.
_MOST_MORE = 100_000


def head_to_head(
    selection: Selection,
    answers: tuple[Answers, Answers],
    names: tuple[str, str],
    rulebook: Rulebook,
) -> HeadToHead:
    """Compare the answers of two forecasters, a and b."""
    questions, (first, second) = selection.book.questions, answers
    theirs = _by_question(second, len(questions))[first.question]
    shared = np.flatnonzero(~np.isnan(theirs))
    question, ours, theirs = first.question[shared], first.score[shared], theirs[shared]

    clusters = Runs(questions.cluster[question])
    of_a, of_b = clusters.sum(ours) / clusters.sizes, clusters.sum(theirs) / clusters.sizes
    gaps = of_a - of_b

    due_gaps, looks = _due_in_order(selection, questions.cluster[question[clusters.starts]], gaps)
    test = verdict(due_gaps, rulebook.verdict, looks)
    ahead = None if test.side is None else names[test.side]
    return HeadToHead(
        a=names[0],
        b=names[1],
        n=len(gaps),
        questions=len(question),
        brier_a=float(of_a.mean()) if len(gaps) else None,
        brier_b=float(of_b.mean()) if len(gaps) else None,
        difference=mean_with_t_interval(gaps, rulebook) if len(gaps) else None,
        wins=int((gaps < -_TIE).sum()),
        ties=int((np.abs(gaps) <= _TIE).sum()),
        losses=int((gaps > _TIE).sum()),
        due=len(due_gaps),
        evidence=test.evidence,
        evidence_for=ahead,
        verdict=ahead if test.decided else None,
        more_needed=test.more_needed,
    )


@dataclass(frozen=True, slots=True)
class Verdict:
    side: int | None
    """0 for a and 1 for b: the winner, or else the one ahead."""
    decided: bool = False
    evidence: float = 1.0
    more_needed: int | None = None


def verdict(gaps: Floats, rules: VerdictRules, looks: Ints | None = None) -> Verdict:
    """Test gaps δ = a − b, in order, in a way that is safe to repeat after every one.

    The evidence for b is E = the mean over stakes λ of Π (1 + λδ), and for a the same with −δ. It
    starts at 1, and if b is no better it ever reaches t with chance at most 1/t (Ville's
    inequality). E is looked at after the gaps numbered in `looks`, or else after every one.
    """
    if not gaps.any():
        return Verdict(None)
    stakes, needed = np.array(rules.stakes), np.log(rules.threshold)
    wealth = np.log1p(np.multiply.outer([-gaps, gaps], stakes)).cumsum(axis=1)
    wealth = wealth if looks is None else wealth[:, looks]
    evidence = scipy.special.logsumexp(wealth, axis=2) - np.log(len(stakes))

    # If each has had a winning spell, the later spell stands.
    spells = np.flatnonzero((evidence >= needed).any(axis=0))
    side = int(evidence[:, spells[-1] if len(spells) else -1].argmax())
    reached = float(np.exp(np.clip(evidence[side].max(), 0, 700)))
    if len(spells):
        return Verdict(side, decided=True, evidence=reached)
    more = np.unique(np.geomspace(1, _MOST_MORE, 400).round())
    projected = scipy.special.logsumexp(np.outer(1 + more / len(gaps), wealth[side, -1]), axis=1)
    enough = more[projected - np.log(len(stakes)) >= needed]
    about = int(float(f"{enough[0]:.2g}")) if len(enough) else None
    return Verdict(side, evidence=reached, more_needed=about)


def reference_skills(
    answers: Answers, cluster: Ints, *, code: int, name: str
) -> dict[int, ReferenceSkill]:
    """Return 1 − Brier / the reference's Brier on shared questions, by forecaster code.

    It is at most 1, 0 is level with the reference, and higher is better.
    """
    theirs = _by_question(answers[np.flatnonzero(answers.forecaster == code)], len(cluster))
    shared = answers[np.flatnonzero(~np.isnan(theirs[answers.question]))]
    clusters = Runs(shared.forecaster, cluster[shared.question])
    person = shared.forecaster[clusters.starts]
    own, other = (
        sum_by(person, clusters.sum(scores) / clusters.sizes, 0)
        for scores in (shared.score, theirs[shared.question])
    )
    return {
        who: ReferenceSkill(name, n, float(1 - own[who] / other[who]) if other[who] > 0 else None)
        for who, n in enumerate(np.bincount(person).tolist())
        if n
    }


def _by_question(answers: Answers, questions: int) -> Floats:
    scores = np.full(questions, np.nan)
    scores[answers.question] = answers.score
    return scores


def _due_in_order(selection: Selection, cluster: Ints, gaps: Floats) -> tuple[Floats, Ints]:
    """Keep the gaps of clusters that are wholly due, in the order of their last close.

    Also return the last gap at each distinct close. Looking in between would let the order of the
    rows decide, and a file sorted by outcome would name a winner among equals.
    """
    questions = selection.book.questions
    pending = occurs(questions.cluster, len(questions), where=~selection.due & ~questions.annulled)
    closes_at = np.full(len(questions), np.nan)
    np.fmax.at(closes_at, questions.cluster, questions.closes_at)
    due = ~pending[cluster]
    closes_at = np.nan_to_num(closes_at[cluster[due]], nan=np.inf)
    order = np.argsort(closes_at)
    return gaps[due][order], Runs(closes_at[order]).lasts
