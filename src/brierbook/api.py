"""The library's door: check the arguments, read the input, score it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, tzinfo
from difflib import get_close_matches
from os import PathLike
from typing import Any, TypedDict, Unpack, get_args
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from brierbook.errors import UsageError
from brierbook.formats.cells.times import read_deadline
from brierbook.formats.options import DateOrder, ReadOptions, Scale
from brierbook.formats.reader import Reading, read_book
from brierbook.formats.tables.loading import Data
from brierbook.model.intake import Note
from brierbook.model.wording import listing, quote
from brierbook.reports import caveats
from brierbook.reports.results import Comparison, RulesUsed, Scores
from brierbook.rules.loading import load_rulebook
from brierbook.rules.rulebook import Rule
from brierbook.scoring.grouping import DERIVED
from brierbook.scoring.scorer import Scorer, load_libraries
from brierbook.scoring.selection import select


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
    strict: bool
    timezone: str | tzinfo | None
    scale: Scale | None
    date_order: DateOrder | None
    sheets: str | Sequence[str]
    progress: Callable[[str], object] | None
    """Called with a few words as each stage of the work begins."""


def score(
    data: Data,
    *,
    by: str | Sequence[str] | None = None,
    reference: str | None = None,
    **options: Unpack[Options],
) -> Scores:
    """Score a path, a polars or pandas frame, or a list of dicts.

    `by` adds a board for each value of some columns. `reference` names a forecaster to measure
    everyone's skill against. The other keywords are `questions`, `columns`, `rule`, `rules`,
    `due_only`, `as_of`, `strict`, `timezone`, `scale`, `date_order`, `sheets` and `progress`.

    >>> rows = [{"probability": 0.8, "outcome": "yes"}, {"probability": "40%", "outcome": "no"}]
    >>> round(score(rows)["me"].brier.value, 3)
    0.1
    """
    by = list(dict.fromkeys(_several(by)))
    job = _prepare(data, options, keep=by)
    scorer, book = job.scorer, job.scorer.book
    for name in by:
        if name not in book.forecasts.attributes and name not in DERIVED:
            there = listing(map(quote, dict.fromkeys([*job.reading.columns, *DERIVED])), most=30)
            raise UsageError(f"There is no column {quote(name)} to group by. There are {there}.")
    against = None if reference is None else job.forecaster(reference)
    cards = scorer.board(against)
    return Scores(
        **job.common(*caveats.about_board(scorer, cards)),
        question_counts=scorer.selection.counts,
        forecasters=cards,
        groups=scorer.groups(by, against),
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


@dataclass(frozen=True, slots=True)
class _Job:
    reading: Reading
    scorer: Scorer
    as_of: datetime | None
    need_closes: bool

    def forecaster(self, name: str) -> int:
        names: list[str] = self.scorer.book.forecasts.forecaster.names.to_list()
        folded = [known.lower() for known in names]
        wanted = " ".join(str(name).split())
        if wanted in names:
            return names.index(wanted)
        if folded.count(wanted.lower()) == 1:
            return folded.index(wanted.lower())
        near = get_close_matches(wanted, names)
        hint = (
            f"Did you mean {quote(near[0])}?"
            if near
            else f"There are {listing(map(quote, names))}."
        )
        raise UsageError(f"There is no forecaster {quote(name)}. {hint}")

    def common(self, *notes: Note) -> dict[str, Any]:
        """Return the fields that every result has."""
        rulebook, selection = self.scorer.rulebook, self.scorer.selection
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


def _prepare(data: Data, options: Options, keep: Sequence[str] = ()) -> _Job:
    if unknown := sorted(options.keys() - Options.__annotations__.keys()):
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
    for name, choices in (("rule", Rule), ("scale", Scale), ("date_order", DateOrder)):
        _check_choice(name, options.get(name), get_args(choices))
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
        sheets=_several(options.get("sheets")),
        keep=keep,
    )
    as_of = options.get("as_of")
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
    selection = select(reading.book, now=now, rewind=rewind, due_only=due_only)
    moment = datetime.fromtimestamp(now, how.zone) if rewind else None
    by_horizon = "horizon" in keep and "horizon" not in reading.book.forecasts.attributes
    need_closes = due_only or by_horizon
    return _Job(reading, Scorer(selection, rulebook, how.zone), moment, need_closes)


def _several(names: str | Sequence[str] | None) -> Sequence[str]:
    return [names] if isinstance(names, str) else list(map(str, names or ()))


def _check_choice(name: str, given: object, choices: Collection[str]) -> None:
    if given is not None and given not in choices:
        raise UsageError(f"{name} must be {listing(choices, last='or')}, not {quote(given)}.")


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
