"""Compare forecasters on the questions that they share."""

import numpy as np
import scipy

from brierbook.model.columns import Floats, Ints, first_rows
from brierbook.model.figures import HeadToHead, ReferenceSkill
from brierbook.rules.rulebook import Rulebook, VerdictRules
from brierbook.scoring.history import history_of
from brierbook.scoring.intervals import mean_with_t_interval
from brierbook.scoring.runs import Runs, sum_by
from brierbook.scoring.selection import Selection
from brierbook.scoring.weights import Answers, Scale

_TIE = 1e-12
# Further than this, an estimate of the questions still needed would mean nothing.
_MOST_MORE = 100_000


def head_to_head(selection: Selection, rulebook: Rulebook, *, a: int, b: int) -> HeadToHead:
    """Compare two forecasters, given by their codes."""
    questions, names = selection.book.questions, selection.book.forecasts.forecaster.names
    history, scale = history_of(selection), Scale(selection, rulebook)
    first, second = (
        scale.weigh(history[np.flatnonzero(history.forecaster == code)]).answers for code in (a, b)
    )
    theirs = _by_question(second, len(questions))[first.question]
    shared = np.flatnonzero(~np.isnan(theirs))
    question, ours, theirs = first.question[shared], first.brier[shared], theirs[shared]

    clusters = Runs(questions.cluster[question])
    of_a, of_b = clusters.sum(ours) / clusters.sizes, clusters.sum(theirs) / clusters.sizes
    gaps = of_a - of_b

    due = selection.due[question]
    due_gaps = _in_order_of_close(selection, question[due], (ours - theirs)[due])
    winner, evidence, more = verdict(due_gaps, rulebook.verdict)
    return HeadToHead(
        a=names[a],
        b=names[b],
        n=len(gaps),
        questions=len(question),
        brier_a=float(of_a.mean()) if len(gaps) else None,
        brier_b=float(of_b.mean()) if len(gaps) else None,
        difference=mean_with_t_interval(gaps, rulebook) if len(gaps) else None,
        wins=int((gaps < -_TIE).sum()),
        ties=int((np.abs(gaps) <= _TIE).sum()),
        losses=int((gaps > _TIE).sum()),
        due=len(due_gaps),
        evidence=evidence,
        verdict=None if winner is None else names[(a, b)[winner]],
        more_needed=more,
    )


def verdict(gaps: Floats, rules: VerdictRules) -> tuple[int | None, float, int | None]:
    """Test gaps δ = a − b, in order, in a way that is safe to repeat after every one.

    The evidence for b is E = the mean over stakes λ of Π (1 + λδ), and for a the same with −δ. It
    starts at 1, and if b is no better it ever reaches t with chance at most 1/t (Ville's
    inequality). Return the winner (0 for a, 1 for b, or `None`), the most evidence reached, and
    about how many more gaps like these a verdict would take.
    """
    if len(gaps) == 0:
        return None, 1.0, None
    stakes, needed = np.array(rules.stakes), np.log(rules.threshold)
    wealth = np.log1p(np.multiply.outer([-gaps, gaps], stakes)).cumsum(axis=1)
    evidence = scipy.special.logsumexp(wealth, axis=2) - np.log(len(stakes))

    # If each has had a winning spell, the later spell stands.
    spells = np.flatnonzero((evidence >= needed).any(axis=0))
    side = int(evidence[:, spells[-1] if len(spells) else -1].argmax())
    reached = float(np.exp(np.clip(evidence[side].max(), 0, 700)))
    if len(spells):
        return side, reached, None
    more = np.unique(np.geomspace(1, _MOST_MORE, 400).round())
    projected = scipy.special.logsumexp(np.outer(1 + more / len(gaps), wealth[side, -1]), axis=1)
    enough = more[projected - np.log(len(stakes)) >= needed]
    return None, reached, int(float(f"{enough[0]:.2g}")) if len(enough) else None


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
        for scores in (shared.brier, theirs[shared.question])
    )
    return {
        who: ReferenceSkill(name, n, float(1 - own[who] / other[who]) if other[who] > 0 else None)
        for who, n in enumerate(np.bincount(person).tolist())
        if n
    }


def _by_question(answers: Answers, questions: int) -> Floats:
    scores = np.full(questions, np.nan)
    scores[answers.question] = answers.brier
    return scores


def _in_order_of_close(selection: Selection, question: Ints, gaps: Floats) -> Floats:
    """Average gaps by cluster, and order the clusters by their last close, or else as input."""
    questions = selection.book.questions
    clusters = Runs(questions.cluster[question])
    if len(clusters) == 0:
        return gaps
    closes_at = np.fmax.reduceat(questions.closes_at[question], clusters.starts)
    appears = first_rows(questions.cluster, len(questions))[questions.cluster[question]]
    return (clusters.sum(gaps) / clusters.sizes)[np.lexsort((appears[clusters.starts], closes_at))]
