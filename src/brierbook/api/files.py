"""Score files, and frames or lists that are in memory."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, tzinfo
from typing import Any, Literal, Unpack, get_args

from brierbook.api import arguments
from brierbook.api.arguments import Options
from brierbook.errors import UsageError
from brierbook.formats.cells.times import read_deadline
from brierbook.formats.options import Decimal, ReadOptions
from brierbook.formats.reader import read_book
from brierbook.formats.single import read_row
from brierbook.formats.tables.loading import Data
from brierbook.model.feedback import Weights
from brierbook.model.figures import BoardName
from brierbook.model.instants import SECOND, read_zone
from brierbook.model.lookup import check_choice
from brierbook.reports.job import Job
from brierbook.reports.results import Comparison, Scores
from brierbook.rules.loading import load_rulebook
from brierbook.scoring.scorer import loading_libraries


def score(
    data: Data,
    *,
    by: str | Sequence[str] | None = None,
    reference: str | None = None,
    boards: str | Sequence[str] | None = None,
    consensus: str | Sequence[str] | None = None,
    details: bool = False,
    **options: Unpack[Options],
) -> Scores:
    """Score a path, a polars or pandas frame, or a list of dicts.

    `by` adds scorecards for each value of some columns. `reference` names a forecaster to measure
    everyone's skill against. `boards` adds boards of time-averaged scores, `consensus` scores the
    pool's consensus like a forecaster, and `details` gives every score by question.

    The other keywords are `questions`, `columns`, `rule`, `rules`, `due_only`, `as_of`, `period`,
    `strict`, `timezone`, `scale`, `decimal`, `date_order`, `sheets`, `from_format`,
    `right_means`, `missing`, `impute_limit` and `progress`.

    >>> rows = [{"probability": 0.8, "outcome": "yes"}, {"probability": "40%", "outcome": "no"}]
    >>> round(score(rows)["me"].brier.value, 3)
    0.1
    """
    wanted = arguments.chosen("board", boards, get_args(BoardName))
    job = _job(data, options, by=by, consensus=consensus)
    return job.scores(reference=reference, boards=wanted, details=details)


def compare(data: Data, *, a: str, b: str, **options: Unpack[Options]) -> Comparison:
    """Compare two forecasters on the questions that both answered.

    The input and the other keywords are those of `score`.
    """
    return _job(data, options).comparison(a, b)


def weigh(
    data: Data,
    *,
    question: str | None = None,
    forecaster: str | None = None,
    **options: Unpack[Options],
) -> Weights:
    """Weigh each forecaster in each domain, by the questions resolved in the last 30 days.

    `question` adds its weighted consensus, and `forecaster` their calibration block. The input and
    the other keywords are those of `score`, whose `as_of` moves the 30 days.

    >>> rows = [{"forecaster": "A", "probability": 0.9}, {"forecaster": "B", "probability": 0.3}]
    >>> found = weigh([row | {"question": "q", "outcome": "yes"} for row in rows])
    >>> [(each.forecaster, each.weight) for each in found.weights]
    [('A', 1.0), ('B', 0.0)]
    """
    from brierbook.reports import feedback

    found = feedback.weights_of(job := _job(data, options), forecaster)
    if question is None:
        return found
    return replace(found, consensus=feedback.consensus_in_book(job, question, found.weights))


def cdf(
    forecast: str | Mapping[Any, Any],
    *,
    range_min: float | str | date,
    range_max: float | str | date,
    type: Literal["numeric", "discrete", "date"] = "numeric",  # noqa: A002 (as the column is named)
    zero_point: float | None = None,
    open_lower: bool = False,
    open_upper: bool = False,
    buckets: int | None = None,
    decimal: Decimal | None = None,
    timezone: str | tzinfo | None = None,
) -> list[float]:
    """Turn a few quantiles, or "80% between 10 and 40", into a valid CDF for a question.

    The keywords are the question's columns, and two of `score`'s for reading words. The CDF has a
    value at each edge of each bucket.

    >>> [round(p, 2) for p in cdf({0.1: 10, 0.9: 30}, range_min=0, range_max=40, buckets=4)]
    [0.0, 0.1, 0.5, 0.9, 1.0]
    """
    row = {
        "quantiles": forecast,
        "type": type,
        "range_min": range_min,
        "range_max": range_max,
        "zero_point": zero_point,
        "open_lower": open_lower,
        "open_upper": open_upper,
        "buckets": buckets,
    }
    check_choice("decimal", decimal, get_args(Decimal))
    how = ReadOptions(decimal=decimal, zone=read_zone(timezone))
    return list(read_row(row, how, doing="make a CDF").forecasts.distribution[0].tolist())


def _until(as_of: str, zone: tzinfo, options: Options) -> float:
    """It is read as the table's own dates are or else, as for a ledger, as words."""
    try:
        return read_deadline(as_of, zone, options.get("date_order"), "--as-of")
    except UsageError:
        return arguments.instant_until(as_of, zone) / SECOND


def _job(data: Data, options: Options, **more: Any) -> Job:
    arguments.check_keywords(options, Options)
    rulebook, zone = load_rulebook(options.get("rules")), read_zone(options.get("timezone"))
    until = None if (as_of := options.get("as_of")) is None else _until(str(as_of), zone, options)
    now = datetime.now(UTC).timestamp()
    request = arguments.request_of(options, zone, now=now, as_of=until, **more)
    floor = rulebook.numeric.density_floor
    keep = [*request.by, *rulebook.columns]
    how = arguments.read_options(options, zone, density_floor=floor, keep=keep)

    progress = arguments.progress_of(options)
    progress("Reading")
    with loading_libraries():
        strict = options.get("strict", False)
        reading = read_book(data, options.get("questions"), how, strict=strict)
    progress(f"Scoring {len(reading.book.forecasts):,} forecasts")
    return Job(reading, rulebook, request)
