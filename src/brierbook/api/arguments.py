"""The keywords that files and ledgers share, and the checks on them."""

from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, date, datetime, tzinfo
from os import PathLike
from typing import TYPE_CHECKING, Any, Required, TypedDict, get_args

from brierbook.formats.options import DateOrder, Decimal, ReadOptions, RightMeans, Scale
from brierbook.model.instants import deadline, instant
from brierbook.model.lookup import check_choice
from brierbook.model.records import QuestionType
from brierbook.rules.rulebook import Method, Missing, Rule

if TYPE_CHECKING:
    from brierbook.formats.tables.loading import Data
    from brierbook.reports.job import Request

_CHOICES = {"rule": Rule, "scale": Scale, "decimal": Decimal, "date_order": DateOrder}
_CHOICES |= {"missing": Missing, "right_means": RightMeans}


class Common(TypedDict, total=False):
    timezone: str | tzinfo | None
    progress: Callable[[str], object] | None
    """Called with a few words as each stage of the work begins."""


class InputOptions(Common, total=False):
    """How to read a table. Each mirrors a flag of the command."""

    questions: "Data | None"
    """A second table, with the questions and their outcomes."""
    columns: Mapping[str, str]
    """Role to column name, such as `{"probability": "prob1", "question": "year+state"}`."""
    strict: bool
    scale: Scale | None
    decimal: Decimal | None
    date_order: DateOrder | None
    sheets: str | Sequence[str]
    from_format: str | None
    """The product that the files come from, or "table" for none, in place of the guess."""
    right_means: RightMeans | None


class CountingOptions(Common, total=False):
    """What counts toward a score."""

    rule: Rule | None
    rules: str | PathLike[str] | None
    """The path of a rulebook, or "forecastbench"."""
    missing: Missing | None
    impute_limit: float | None
    due_only: bool
    as_of: str | date | None
    period: str | int | None


class Options(InputOptions, CountingOptions, total=False):
    """The keywords that `score` and `compare` share."""


class QuestionOptions(TypedDict, total=False):
    closes: Required[str | date]
    opens: str | date | None
    slug: str | None
    criteria: str | None
    source: str | None
    domain: str | None
    criterion: str | None
    market: str | None
    crisis: bool
    cluster: str | None
    weight: float
    blind: bool
    hidden_until: str | date | None
    private: bool
    tournament: int | None
    round: str | None
    options: Sequence[str]
    type: QuestionType | None
    range_min: float | str | date | None
    range_max: float | str | date | None
    zero_point: float | None
    open_lower: bool
    open_upper: bool
    buckets: int | None


def check_keywords(options: Mapping[str, Any], allowed: Any) -> None:
    if absent := sorted(allowed.__required_keys__ - options.keys()):
        raise TypeError(f"missing keyword argument {absent[0]!r}")
    if unknown := sorted(options.keys() - allowed.__annotations__.keys()):
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
    for name, choices in _CHOICES.items():
        check_choice(name, options.get(name), get_args(choices))


def progress_of(options: Common) -> Callable[[str], object]:
    return options.get("progress") or (lambda _: None)


def read_options(options: InputOptions, zone: tzinfo, **more: Any) -> ReadOptions:
    return ReadOptions(
        columns={
            role.strip().lower(): name for role, name in (options.get("columns") or {}).items()
        },
        zone=zone,
        scale=options.get("scale"),
        date_order=options.get("date_order"),
        decimal=options.get("decimal"),
        sheets=several(options.get("sheets")),
        from_format=options.get("from_format"),
        right_means=options.get("right_means"),
        **more,
    )


def request_of(
    options: CountingOptions,
    zone: tzinfo,
    *,
    now: float,
    as_of: float | None,
    by: str | Sequence[str] | None = None,
    consensus: str | Sequence[str] | None = None,
) -> "Request":
    from brierbook.reports.job import Request
    from brierbook.scoring.periods import read_period

    return Request(
        now=now if as_of is None else as_of,
        rewind=as_of is not None,
        zone=zone,
        rule=options.get("rule"),
        missing=options.get("missing"),
        impute_limit=options.get("impute_limit"),
        due_only=options.get("due_only", False),
        period=read_period(options.get("period"), zone),
        by=several(by),
        consensus=chosen("consensus", consensus, get_args(Method)),
    )


def several(names: str | Sequence[str] | None) -> Sequence[str]:
    return [names] if isinstance(names, str) else list(dict.fromkeys(map(str, names or ())))


def chosen(what: str, names: str | Sequence[str] | None, choices: Sequence[str]) -> list[Any]:
    picked = list(several(names))
    for name in picked:
        check_choice(what, name, choices)
    return picked


def instant_until(as_of: str | date | None, zone: tzinfo) -> int:
    if as_of is None:
        return instant(datetime.now(UTC))
    from brierbook.formats.typed.moments import read_moment

    now = datetime.now(UTC)
    return deadline(read_moment(as_of, now=now, zone=zone, prefer="past", what="--as-of"), zone)
