"""Try each question's criterion. A series is fetched once, and a failure stops nothing else."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from datetime import date, timedelta
from functools import cache, partial
from urllib.parse import urldefrag

from brierbook.errors import BrierbookError
from brierbook.model.attempts import Conclusion
from brierbook.model.criteria import Criterion, Search, SeriesCriterion
from brierbook.model.series import Period, Series
from brierbook.resolver import gates, measuring
from brierbook.resolver.cases import Case
from brierbook.services.language import LanguageModel
from brierbook.services.public import ecb, fred, worldbank, yahoo
from brierbook.services.public.outside import MOST_BYTES, Outside

_LEAD = timedelta(14)
"""Values from before a window show that the series covers its start, and how often it has one."""


def is_due(criterion: Criterion, case: Case) -> bool:
    return isinstance(criterion, Search) or measuring.is_due(criterion, case)


def conclusions(
    cases: Mapping[int, tuple[Criterion, Case]],
    outside: Outside,
    model: Callable[[], LanguageModel],
) -> Iterator[tuple[int, Conclusion]]:
    """Yield each question's conclusion as soon as there is one."""
    for at, conclusion in _conclusions(cases, outside, model):
        doubt = "the question has been reworded, and its criterion cannot be"
        yield at, gates.doubted(conclusion, [doubt] * cases[at][1].is_reworded)


def _conclusions(
    cases: Mapping[int, tuple[Criterion, Case]],
    outside: Outside,
    model: Callable[[], LanguageModel],
) -> Iterator[tuple[int, Conclusion]]:
    """Searches are slow, and so come last."""
    by_series: dict[tuple[str, str], dict[int, tuple[SeriesCriterion, Case]]] = defaultdict(dict)
    for at, (measure, case) in cases.items():
        if isinstance(measure, SeriesCriterion):
            by_series[measure.service, urldefrag(measure.series).url][at] = measure, case
    for alike in by_series.values():
        yield from _measured(alike, outside)
    for at, (search, case) in cases.items():
        if isinstance(search, Search):
            from brierbook.resolver.searching import investigate

            yield at, _tried(partial(investigate, search, case, outside, model))


def _fetch(outside: Outside, measure: SeriesCriterion, since: date, case: Case) -> Series:
    """Fetch a series. That of a URL is still to be read from its reply."""
    match measure.service:
        case "fred":
            return fred.series(outside, measure.series, since)
        case "worldbank":
            return worldbank.series(outside, measure.series)
        case "ecb":
            return ecb.series(outside, measure.series, since, case.today)
        case "yahoo":
            return yahoo.series(outside, measure.series, since, case.now)
    return Series(measure.series, (), outside.guard.fetch(measure.series, most=MOST_BYTES).body)


def _measured(
    alike: Mapping[int, tuple[SeriesCriterion, Case]], outside: Outside
) -> Iterator[tuple[int, Conclusion]]:
    earliest, case = min(alike.values(), key=lambda pair: pair[0].start)
    try:
        fetched = _fetch(outside, earliest, since := earliest.start.first - _LEAD, case)
    except BrierbookError as error:
        yield from ((at, Conclusion("failed", str(error))) for at in alike)
        return

    @cache
    def read(url: str, column: str | None, dated_by: str | None) -> Series:
        from brierbook.formats.series import read_series

        pointer, days = urldefrag(url).fragment, Period(since, case.last_whole_day)
        rows = read_series(
            fetched.reply, pointer=pointer, column=column, dated_by=dated_by, days=days
        )
        return replace(fetched, link=url, observations=rows)

    def judge(m: SeriesCriterion, case: Case) -> Conclusion:
        series = read(m.series, m.column, m.dated_by) if m.service == "url" else fetched
        return measuring.judge(m, series, case)

    yield from ((at, _tried(partial(judge, *pair))) for at, pair in alike.items())


def _tried(work: Callable[[], Conclusion]) -> Conclusion:
    try:
        return work()
    except BrierbookError as error:
        return Conclusion("failed", str(error))
