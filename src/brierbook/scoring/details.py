"""Every score of every forecaster on every question."""

import numpy as np
import polars as pl

from brierbook.model.columns import Floats
from brierbook.scoring.brier import Judged
from brierbook.scoring.runs import map_blocks
from brierbook.scoring.scorer import Scorer
from brierbook.scoring.timed.aggregates import RelativeScores
from brierbook.scoring.timed.sweep import TimedScores
from brierbook.scoring.weights import Answers

_KEYS = ["question", "forecaster"]
_FIGURES = (
    "brier baseline peer spot_baseline spot_peer relative coverage relative_coverage wis crps"
)


def details(scorer: Scorer, *, with_relative: bool = True) -> pl.DataFrame:
    """Return a row for each forecaster and scored question. A score that does not apply is null."""
    listed, numeric = scorer.history, scorer.numeric_history

    def of_listed(block: slice) -> pl.DataFrame:
        answers = scorer.weigher.weigh(listed[block], Judged).answers
        return _frame(answers, brier=answers.score)

    def of_numeric(block: slice) -> pl.DataFrame:
        weighed = scorer.weigher.weigh(numeric[block], scorer.measure)
        return _frame(
            weighed.answers,
            wis=weighed.mean(weighed.judged.wis),
            crps=weighed.mean(weighed.judged.crps),
        )

    timed = scorer.tournament.scores
    absent = np.full(len(timed), np.nan)  # Relative is by far the slowest.
    relative = scorer.tournament.relative if with_relative else RelativeScores(absent, absent)
    over_time = _frame(
        timed,
        **{
            name: getattr(timed, name)
            for name in ("baseline", "peer", "spot_baseline", "spot_peer")
        },
        relative=relative.relative,
        coverage=timed.coverage,
        relative_coverage=relative.relative_coverage,
    ).with_columns(had_peers=timed.had_peers, opted_out=timed.opted_out)
    parts = [*map_blocks(listed.forecaster, of_listed), *map_blocks(numeric.forecaster, of_numeric)]
    frame = pl.concat(parts, how="diagonal").join(over_time, on=_KEYS, how="left").sort(_KEYS)
    book = scorer.book
    return frame.select(
        book.forecasts.forecaster.names.gather(frame["forecaster"]).alias("forecaster"),
        book.questions.key.gather(frame["question"]).alias("question"),
        *_FIGURES.split(),
        "had_peers",
        "opted_out",
        consensus=frame["forecaster"] >= scorer.people,
    )


def _frame(rows: Answers | TimedScores, **figures: Floats) -> pl.DataFrame:
    keys = {name: getattr(rows, name).astype(np.int32) for name in _KEYS}
    # Adding 0 turns -0.0 into 0.0.
    return pl.DataFrame(keys | {name: column + 0 for name, column in figures.items()}).fill_nan(
        None
    )
