"""The library's door: check the arguments, read the input, score it."""

import re
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, tzinfo
from os import PathLike
from typing import Any, Literal, TypedDict, Unpack, get_args
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from brierbook.errors import UnusableRowsError, UsageError
from brierbook.formats.cells.times import read_deadline
from brierbook.formats.options import DateOrder, Decimal, ReadOptions, Scale
from brierbook.formats.reader import Reading, read_book
from brierbook.formats.tables.loading import Data
from brierbook.model.figures import BoardName
from brierbook.model.intake import Note
from brierbook.model.lookup import check_choice, find
from brierbook.model.wording import listing, quote
from brierbook.reports import caveats
from brierbook.reports.results import Comparison, RulesUsed, Scores
from brierbook.rules.loading import load_rulebook
from brierbook.rules.rulebook import Method, Rule
from brierbook.scoring.details import details as details_of
from brierbook.scoring.grouping import DERIVED
from brierbook.scoring.periods import Period
from brierbook.scoring.scorer import Scorer, load_libraries
from brierbook.scoring.selection import Selection, select

_CHOICES = {"rule": Rule, "scale": Scale, "decimal": Decimal, "date_order": DateOrder}


class Options(TypedDict, total=False):
    """The keywords that `score` and `compare` share. Most mirror a flag of the command."""

    questions: Data | None
    """A second table, with the questions and their outcomes."""
    columns: Mapping[str, str]
    """Role to column name, such as `{"probability": "prob1", "question": "year+state"}`."""
    rule: Rule | None
    rules: str | PathLike[str] | None
    """The path of a rulebook."""
    due_only: bool
    as_of: str | date | None
    period: str | int | None
    strict: bool
    timezone: str | tzinfo | None
    scale: Scale | None
    decimal: Decimal | None
    date_order: DateOrder | None
    sheets: str | Sequence[str]
    progress: Callable[[str], object] | None
    """Called with a few words as each stage of the work begins."""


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
    `strict`, `timezone`, `scale`, `decimal`, `date_order`, `sheets` and `progress`.

    >>> rows = [{"probability": 0.8, "outcome": "yes"}, {"probability": "40%", "outcome": "no"}]
    >>> round(score(rows)["me"].brier.value, 3)
    0.1
    """
    by, wanted = _several(by), _chosen("board", boards, get_args(BoardName))
    job = _prepare(data, options, by, _chosen("consensus", consensus, get_args(Method)))
    scorer, book = job.scorer, job.scorer.book
    for name in by:
        if name not in book.forecasts.attributes and name not in DERIVED:
            there = listing(map(quote, dict.fromkeys([*job.reading.columns, *DERIVED])), most=30)
            raise UsageError(f"There is no column {quote(name)} to group by. There are {there}.")
    against = None if reference is None else job.forecaster(reference)
    cards = scorer.cards(against)
    found = tuple(map(scorer.tournament.board, wanted))
    timed = details or set(wanted) - {"writing"}
    return Scores(
        **job.common(
            *caveats.about_board(scorer, cards),
            *(caveats.about_timed_scores(scorer, found) if timed else ()),
            *caveats.about_medals(scorer, found),
        ),
        question_counts=scorer.selection.counts,
        forecasters=cards,
        groups=scorer.groups(by, against),
        period=str(scorer.selection.period) if scorer.selection.period else None,
        boards=found,
        details=details_of(scorer) if details else None,
        _scorer=scorer,
        _sources=job.reading.sources,
    )


def compare(data: Data, *, a: str, b: str, **options: Unpack[Options]) -> Comparison:
    """Compare two forecasters on the questions that both answered.

    The input and the other keywords are those of `score`.
    """
    job = _prepare(data, options)
    first, second = job.forecaster(a), job.forecaster(b)
    if first == second:
        raise UsageError(f"{quote(a)} and {quote(b)} are the same forecaster. Name two.")
    return Comparison(**job.common(), **vars(job.scorer.compare(first, second)))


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
        "outcome": None,
    }
    check_choice("decimal", decimal, get_args(Decimal))
    how = ReadOptions(decimal=decimal, zone=_zone(timezone))
    try:
        reading = read_book([row], None, how)
    except UnusableRowsError as error:
        raise UnusableRowsError(f"Cannot make a CDF: {error.reasons[0]}.", error.reasons) from None
    return list(reading.book.forecasts.distribution[0].tolist())


@dataclass(frozen=True, slots=True)
class _Job:
    reading: Reading
    selection: Selection
    """Of the book as it was read, before any consensus was added."""
    scorer: Scorer
    as_of: datetime | None
    need_closes: bool

    def forecaster(self, name: str) -> int:
        return find("forecaster", name, self.scorer.book.forecasts.forecaster.names)

    def common(self, *notes: Note) -> dict[str, Any]:
        """Return the fields that every result has."""
        rulebook, selection = self.scorer.rulebook, self.selection
        about_questions = caveats.about_questions(
            self.scorer, rewound=self.as_of is not None, need_closes=self.need_closes
        )
        return {
            "rules": RulesUsed(rulebook.name, rulebook.version, self.scorer.weigher.rule),
            "as_of": self.as_of,
            "rows": self.reading.account(existing=selection.existing, late=selection.late),
            "notes": (*self.reading.notes, *about_questions, *notes),
            "_rulebook": rulebook,
        }


def _prepare(
    data: Data, options: Options, keep: Sequence[str] = (), consensus: Sequence[Method] = ()
) -> _Job:
    if unknown := sorted(options.keys() - Options.__annotations__.keys()):
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
    for name, choices in _CHOICES.items():
        check_choice(name, options.get(name), get_args(choices))
    rulebook = load_rulebook(options.get("rules"))
    if rule := options.get("rule"):
        rulebook = replace(rulebook, forecasts=replace(rulebook.forecasts, rule=rule))
    how = ReadOptions(
        columns={
            role.strip().lower(): name for role, name in (options.get("columns") or {}).items()
        },
        zone=_zone(options.get("timezone")),
        scale=options.get("scale"),
        date_order=options.get("date_order"),
        decimal=options.get("decimal"),
        density_floor=rulebook.numeric.density_floor,
        sheets=_several(options.get("sheets")),
        keep=keep,
    )
    as_of, period = options.get("as_of"), _period(options.get("period"), how.zone)
    if as_of is None:
        now = datetime.now(UTC).timestamp()
    else:
        now = read_deadline(str(as_of), how.zone, how.date_order, "--as-of")

    progress = options.get("progress") or (lambda _: None)
    progress("Reading")
    with ThreadPoolExecutor(1) as beside:
        beside.submit(load_libraries)
        strict = options.get("strict", False)
        reading = read_book(data, options.get("questions"), how, strict=strict)
    progress(f"Scoring {len(reading.book.forecasts):,} forecasts")
    rewind, due_only = as_of is not None, options.get("due_only", False)
    selection = select(
        reading.book,
        rulebook,
        now=now,
        zone=how.zone,
        rewind=rewind,
        due_only=due_only,
        period=period,
    )
    moment = datetime.fromtimestamp(now, how.zone) if rewind else None
    by_horizon = "horizon" in keep and "horizon" not in reading.book.forecasts.attributes
    need_closes = due_only or by_horizon
    return _Job(reading, selection, Scorer(selection, rulebook, consensus), moment, need_closes)


def _several(names: str | Sequence[str] | None) -> Sequence[str]:
    return [names] if isinstance(names, str) else list(dict.fromkeys(map(str, names or ())))


def _chosen(what: str, names: str | Sequence[str] | None, choices: Sequence[str]) -> list[Any]:
    chosen = list(_several(names))
    for name in chosen:
        check_choice(what, name, choices)
    return chosen


def _period(text: str | int | None, zone: tzinfo) -> Period | None:
    if text is None:
        return None
    years = re.fullmatch(r"([1-8]\d{3})(?:[-–]([1-8]\d{3}))?", str(text).strip())
    if not years or (years[2] or years[1]) < years[1]:
        raise UsageError(f"{quote(text)} is not a period. Write it like 2026 or 2025-2026.")
    return Period(int(years[1]), int(years[2] or years[1]), zone)


def _zone(name: str | tzinfo | None) -> tzinfo:
    if isinstance(name, tzinfo):
        return name
    if name is None or name.upper() == "UTC":
        return UTC
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise UsageError(
            f"{quote(name)} is not a time zone. Write it like Europe/Paris."
        ) from error
