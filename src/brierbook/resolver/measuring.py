"""From a series to an outcome. A number that is absent means "not yet", and never "no"."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from hashlib import sha256
from itertools import pairwise

from brierbook.model.attempts import Conclusion, Exhibit
from brierbook.model.criteria import SeriesCriterion
from brierbook.model.months import add_months
from brierbook.model.series import Observation, Series
from brierbook.model.wording import count
from brierbook.resolver import gates
from brierbook.resolver.cases import Case

_TESTS: Mapping[str, Callable[[Decimal, Decimal], bool]] = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
}
_ROWS_KEPT = 400
_LONG_WEEKEND = 5  # Days from one value to the next, as at Easter.


@dataclass(frozen=True, slots=True)
class _Rows:
    every: Sequence[Observation]
    inside: Sequence[Observation]
    months: int | None
    """How many one row stands for: 0 for a day or a week, and `None` if nothing shows it."""

    def last_day(self, row: Observation) -> date:
        """Services date a period by its first day."""
        return add_months(row.day, self.months) - timedelta(1) if self.months else row.day


@dataclass(frozen=True, slots=True)
class _Settled:
    outcome: str
    by: Observation
    """The one that the note tells of."""
    known: Observation
    """The one whose publication settled it."""
    doubts: Sequence[str] = ()


class _UnsettledError(Exception):
    def __init__(self, note: str, *, for_good: bool = False) -> None:
        more = " A person must resolve the question." * for_good
        self.conclusion = Conclusion("skipped" if for_good else "not_yet", note + more)


def is_due(measure: SeriesCriterion, case: Case) -> bool:
    if measure.as_of:
        return measure.as_of <= case.last_whole_day
    can_end_early = measure.over in ("any", "every")
    return (measure.start.first if can_end_early else measure.end.last) <= case.today


def judge(measure: SeriesCriterion, series: Series, case: Case) -> Conclusion:
    exhibit = Exhibit(link=series.link, sha256=sha256(series.reply).hexdigest())
    try:
        every = _vintage(measure, series.observations)
        inside = [row for row in every if measure.start.first <= row.day <= measure.end.last]
        rows = _Rows(every, inside, _months(every) if series.months is None else series.months)
        settled = _on(measure, rows) if measure.over == "on" else _over(measure, rows, case)
    except _UnsettledError as unsettled:
        return replace(unsettled.conclusion, evidence=[exhibit])

    published, stopped_by = settled.known.published, gates.dating(settled.known.published, case)
    kept = inside if len(inside) <= _ROWS_KEPT else [settled.by]
    excerpt = "\n".join(f"{row.day} {_written(row.value)}" for row in kept)
    exhibit = replace(exhibit, published=published, stopped_by=stopped_by)
    evidence = [replace(exhibit, excerpt=excerpt) if series.may_keep else exhibit]
    if stopped_by or not published:
        why = "older than the question" if stopped_by == "stale" else "undated"
        note = f"The number that would settle it is {why}. A person must resolve or annul it."
        return Conclusion("skipped", note, evidence)
    found = Conclusion(
        "proposed",
        _told(measure, settled, may_keep=series.may_keep),
        evidence,
        settled.outcome,
        measure.as_of or published,
        "high",
        series.reply if series.may_keep else None,
    )
    through = rows.last_day(settled.by)
    doubts = {
        "one row does not show what period a value is for": rows.months is None,
        f"the value is for a period that runs to {through}": through > measure.end.last,
        "the value may have been out before the question": series.is_roughly_dated
        and through < case.opened_on,
    }
    more = [*settled.doubts, *series.doubts, *gates.same_day(published, case)]
    return gates.doubted(found, [*filter(doubts.get, doubts), *more])


def _vintage(measure: SeriesCriterion, observations: Sequence[Observation]) -> list[Observation]:
    """Return one observation for each day, in order: its first release, or else as it stood."""
    chosen: dict[date, Observation] = {}
    for row in sorted(observations, key=lambda row: (row.day, row.published or date.min)):
        if measure.as_of and not (row.published or date.max) <= measure.as_of <= row.until:
            continue
        first = chosen.setdefault(row.day, row)
        is_asked = measure.start.first <= row.day <= measure.end.last
        if is_asked and first.published == row.published and first.value != row.value:
            raise _UnsettledError(f"There are several values for {row.day}.", for_good=True)
        if first.value is None:
            chosen[row.day] = row
    return list(chosen.values())


def _months(rows: Sequence[Observation]) -> int | None:
    if any(row.day.day != 1 for row in rows):
        return 0
    counted = (12 * row.day.year + row.day.month for row in rows)
    return min((later - earlier for earlier, later in pairwise(counted)), default=None)


def _on(measure: SeriesCriterion, rows: _Rows) -> _Settled:
    period, inside = measure.start, rows.inside
    if rows.months is not None and rows.months < period.months:
        note = f"The series has no single value for all of {period}."
        raise _UnsettledError(note, for_good=True)
    if not inside or (value := inside[0].value) is None:
        given = [row.day for row in rows.every if row.value is not None]
        if measure.as_of or (given and given[-1] > period.last):
            note = f"The series has no value for {period}, and none from another date counts."
            raise _UnsettledError(note, for_good=True)
        latest = f" Its latest is for {given[-1]}." if given else ""
        raise _UnsettledError(f"The series has no value for {period} yet.{latest}")
    outcome = _yes_or_no(_holds(measure, value)) if measure.comparison else _written(value)
    return _Settled(outcome, inside[0], inside[0])


def _over(measure: SeriesCriterion, rows: _Rows, case: Case) -> _Settled:
    values = {row: row.value for row in rows.inside if row.value is not None}
    is_any = measure.over == "any"
    # One value settles "any" as yes, and "every" as no. The rest need the whole window.
    if measure.comparison and (
        telling := [row for row, value in values.items() if _holds(measure, value) == is_any]
    ):
        first = min(telling, key=lambda row: row.published or date.min)
        return _Settled(_yes_or_no(is_any), first, first)
    given = (row for row in rows.every if row.value is not None)
    last = next((row for row in given if rows.last_day(row) >= measure.end.last), None)
    if not (values and last and measure.end.last <= case.today):
        so_far = f"has {count(len(values), 'value')} {measure.when}"
        note = f"The series {so_far}, and has not reached the end of that window."
        raise _UnsettledError(note, for_good=bool(measure.as_of))
    doubts = []
    if gaps := len(rows.inside) - len(values) + _holes(measure, rows):
        doubts.append(f"the window has {count(gaps, 'gap')}")
    if (begins := rows.every[0].day) > measure.start.first:
        doubts.append(f"the series begins only on {begins}")
    seeks_high = measure.over == "highest" or (">" in (measure.comparison or "")) == is_any
    extreme = (max if seeks_high and measure.over != "lowest" else min)(
        values, key=values.__getitem__
    )
    outcome = _yes_or_no(not is_any) if measure.comparison else _written(extreme.value)
    return _Settled(outcome, extreme, last, doubts)


def _holes(measure: SeriesCriterion, rows: _Rows) -> int:
    """Count the stretches of a window for which the series has no row at all."""
    usual = min(((b.day - a.day).days for a, b in pairwise(rows.every)), default=0)
    longest = 1 if rows.months else max(_LONG_WEEKEND, usual)
    ends = [measure.start.first - timedelta(1), *map(rows.last_day, rows.inside)]
    starts = [*(row.day for row in rows.inside), measure.end.last + timedelta(1)]
    return sum(not 0 < (b - a).days <= longest for a, b in zip(ends, starts, strict=True))


def _holds(measure: SeriesCriterion, value: Decimal) -> bool:
    assert measure.comparison
    assert measure.threshold is not None
    return _TESTS[measure.comparison](value, measure.threshold)


def _told(measure: SeriesCriterion, settled: _Settled, *, may_keep: bool) -> str:
    row, test = settled.by, f"{measure.comparison} {_written(measure.threshold)}"
    day = measure.start if measure.over == "on" else row.day
    shown = f", {_written(row.value)}," * may_keep
    if not measure.comparison:
        which = "" if measure.over == "on" else f", the {measure.over} {measure.when},"
        return f"The value for {day}{which} is {settled.outcome}."
    if measure.over == "on" or (settled.outcome == "yes") == (measure.over == "any"):
        return f"The value for {day}{shown} is {'not ' * (settled.outcome == 'no')}{test}."
    closest = f" The closest is {_written(row.value)}, for {day}." * (
        may_keep and measure.comparison != "="
    )
    return f"{'No' if measure.over == 'any' else 'Every'} value {measure.when} is {test}.{closest}"


def _yes_or_no(holds: bool) -> str:
    return "yes" if holds else "no"


def _written(value: Decimal | None) -> str:
    return "." if value is None else f"{value:f}"
