"""Each forecaster's say in a domain, and the consensus that those give."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from brierbook.model.book import Book, Kind
from brierbook.model.columns import Floats, Ints, Labels
from brierbook.model.feedback import Direction, Weight, WeightedConsensus
from brierbook.scoring.brier import Judged
from brierbook.scoring.crowds import standing
from brierbook.scoring.feedback.recent import WINDOW_SECONDS, ages, recent
from brierbook.scoring.grouping import labels_for, split
from brierbook.scoring.history import History
from brierbook.scoring.runs import Runs
from brierbook.scoring.scorer import Scorer

WORST, NEWCOMER = 0.40, 0.25
"""The Brier score that still has a say, and the one that is assumed without a record."""
_OFFSET, _STABLE = 0.05, 0.02
_TIE = 1e-9


def reliability(brier: float) -> float:
    """Return 1 / (Brier + 0.05), or 0 above 0.40: from 0 to 20, and higher is more reliable.

    >>> round(reliability(0.10) / reliability(0.35), 2), reliability(0.41)
    (2.67, 0.0)
    """
    return 0.0 if brier > WORST + _TIE else 1 / (brier + _OFFSET)


def trend(earlier: float, later: float) -> Direction:
    if abs(later - earlier) <= _STABLE + _TIE:
        return "stable"
    return "improving" if later < earlier else "degrading"


def weights(scorer: Scorer) -> Iterator[Weight]:
    """Yield each domain's weights, the largest first."""
    history, age, forecasts = recent(scorer), ages(scorer), scorer.book.forecasts
    domains = Labels.repeat(None, len(forecasts))
    if "domain" in forecasts.attributes:
        domains = labels_for(scorer.selection, "domain", scorer.rulebook)
    names = forecasts.forecaster.names.to_list()
    for [domain], places in split([domains], history.rows):
        own = history[places]
        halves = age[own.question] >= WINDOW_SECONDS / 2, age[own.question] < WINDOW_SECONDS / 2
        earlier, later = (_briers(scorer, own[np.flatnonzero(half)]) for half in halves)
        whole = _briers(scorer, own)
        total = sum(reliability(brier) for _, brier in whole.values())
        for code, (n, brier) in sorted(whole.items(), key=lambda own: (own[1][1], names[own[0]])):
            has_both = code in earlier and code in later
            yield Weight(
                forecaster=names[code],
                domain=domain,
                n=n,
                brier=brier,
                weight=reliability(brier) / (total or 1),
                disqualified=not reliability(brier),
                trend=trend(earlier[code][1], later[code][1]) if has_both else None,
            )


def shares(names: Sequence[str], domain: str | None, known: Iterable[Weight]) -> list[float]:
    """Divide 1 among those who have forecast a question.

    A newcomer counts as one who always says 50%. If all are disqualified, all count alike, since
    there is then nobody better to listen to.
    """
    briers = {each.forecaster: each.brier for each in known if each.domain == domain}
    raw = [reliability(briers.get(name, NEWCOMER)) for name in names]
    total = sum(raw)
    return [each / total if total else 1 / len(raw) for each in raw]


def consensus(
    book: Book, question: int, now: float, known: Sequence[Weight], voices: Ints | None = None
) -> WeightedConsensus | None:
    """Return the weighted mean of the forecasts that stand on a question of yes, no or choice.

    Those of one voice, such as an operator's agents, divide their weights by their number.
    """
    forecasts = book.forecasts
    rows = np.flatnonzero(standing(book, now) & (forecasts.question == question))
    if book.questions.numeric[question] or not len(rows):
        return None
    names = forecasts.forecaster.names.gather(forecasts.forecaster.codes[rows]).to_list()
    domain = own[int(rows[0])] if (own := forecasts.attributes.get("domain")) else None
    said: Floats = forecasts.probability[rows, None]
    if book.questions.kind[question] == Kind.CHOICE:
        said = np.nan_to_num([forecasts.distribution[row] for row in rows.tolist()])
    voiced = (rows if voices is None else voices[rows]).tolist()
    sizes = Counter(voiced)
    part = np.array([1 / sizes[voice] for voice in voiced])
    return WeightedConsensus(
        question=str(book.questions.key[question]),
        domain=domain,
        forecasters=len(rows),
        newcomers=len({*names} - {each.forecaster for each in known if each.domain == domain}),
        values=np.average(said, axis=0, weights=part * shares(names, domain, known)).tolist(),
        unweighted=np.average(said, axis=0, weights=part).tolist(),
    )


def _briers(scorer: Scorer, history: History) -> dict[int, tuple[int, float]]:
    """Return each forecaster's number of clusters, and mean Brier score."""
    if not len(history):
        return {}
    answers = scorer.weigher.weigh(history, Judged).answers
    people = Runs(answers.forecaster)
    n, total = people.sum(answers.weight), people.sum(answers.weight * answers.score)
    found = zip(answers.forecaster[people.starts].tolist(), n.tolist(), total.tolist(), strict=True)
    return {code: (round(size), own / size) for code, size, own in found}
