"""The resolver's work, in words."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import astuple

from brierbook.model.attempts import (
    Attempt,
    Exhibit,
    GateName,
    ResolutionMetrics,
    ResolverRun,
    Result,
)
from brierbook.model.records import Check, Question
from brierbook.model.wording import count, listing
from brierbook.reports import numerals
from brierbook.reports.archive_sheets import checks_grid
from brierbook.reports.grids import Column, Grid, cells, filled
from brierbook.reports.sheets import Sheet

RESULTS: Mapping[Result, str] = {
    "proposed": "proposed",
    "not_yet": "not yet",
    "skipped": "skipped",
    "failed": "failed",
}
GATES: Mapping[GateName, str] = {
    "unread": "could not be read",
    "undated": "has no date",
    "stale": "is older than the question",
    "instructs": "gives orders to its reader",
    "unquoted": "has no sentence that the model could quote",
    "unrelated": "is about something else",
    "hearsay": "is no hard evidence",
    "unclear": "does not settle it",
}
FRED_NOTICE = (
    "This product uses the FRED® API but is not endorsed or certified by the Federal Reserve "
    "Bank of St. Louis."
)


def ran(done: ResolverRun) -> Sheet:
    results = Counter(map(_in_a_word, done.attempts))
    tally = listing(f"{number:,} {word}" for word, number in results.items())
    summary = f"Tried {count(len(done.attempts), 'question')}: {tally}."
    if not done.attempts:
        summary = "Nothing was tried."
    if done.not_due:
        summary += f" {count(done.not_due, 'is', 'are')} not due yet."
    if done.waiting:
        summary += f" {count(done.waiting, 'waits', 'wait')} for a reviewer."
    prices = [
        Column("Question", cells(done.prices, lambda each: each.question), "name"),
        Column("Market", cells(done.prices, lambda each: each.market), "name"),
        Column("Price", cells(done.prices, lambda each: numerals.percent(each.probability))),
        Column("Note", cells(done.prices, lambda each: each.note), "prose"),
    ]
    grids = [_grid(done.attempts)] if done.attempts else []
    grids += [Grid(filled(prices), "Prices")] if done.prices else []
    footer = "`brierbook review` lists what waits for approval." * ("proposed" in results)
    if done.dry_run:
        footer = "This was a dry run, and nothing was recorded."
    return Sheet(done, summary, grids, footer, listed=done.attempts)


def attempted(found: list[Attempt], *, with_evidence: bool) -> Sheet:
    if not found:
        return Sheet(found, "The resolver has made no attempt.")
    grids = [_grid(found, dated=True)]
    if with_evidence and (shown := found[0].evidence):
        columns = [
            Column("Source", cells(shown, lambda each: each.link), "prose"),
            Column("Published", cells(shown, lambda each: str(each.published or "")), "name"),
            Column("Weight", cells(shown, weight), "prose"),
            Column("Excerpt", [" ".join((each.excerpt or "").split()) for each in shown], "prose"),
        ]
        grids.append(Grid(filled(columns), "The evidence of the latest"))
    return Sheet(found, f"{count(len(found), 'attempt')}, the newest first.", grids)


def hooked(question: Question) -> Sheet:
    terms = [
        question.criterion and f"is resolved by “{question.criterion}”",
        question.market and f"is priced by {question.market}",
        question.crisis and "is a crisis, and so never approved automatically",
    ]
    return Sheet(question, f"{question.slug} {listing(term for term in terms if term)}.")


def switched(found: ResolutionMetrics) -> Sheet:
    return Sheet(found, policy(found))


def status(found: ResolutionMetrics) -> Sheet:
    return Sheet(found, summary(found), list(tables(found).values()), policy(found))


def examined(checks: list[Check]) -> Sheet:
    def named(status: str) -> str:
        return listing(check.name for check in checks if check.status == status)

    told = {"Working": named("passed"), "Failed": named("failed"), "Not set": named("unchecked")}
    text = " ".join(f"{word}: {names}." for word, names in told.items() if names)
    return Sheet(checks, text, [checks_grid(checks)])


def summary(found: ResolutionMetrics) -> str:
    text = f"{count(found.with_criterion, 'question has', 'questions have')} a criterion."
    if rate := found.automatic_rate:
        text += (
            f" {found.automatic:,} of {count(found.resolved - found.imported, 'outcome')} "
            f"recorded here came about with nobody looking: {numerals.percent(rate.value)} "
            f"({numerals.span(rate, numerals.percent)})."
        )
    return (
        f"{text} Of the resolver's proposals, {found.waiting:,} waiting, {found.rejected:,} "
        f"rejected and {found.overturned:,} overturned later. "
        f"{count(found.overdue, 'question is', 'questions are')} overdue."
    )


def policy(found: ResolutionMetrics) -> str:
    if not (own := found.policy):
        return "Automatic approval is off, so a reviewer approves each outcome."
    return (
        f"Automatic approval is on, in the name of {own.approver}, "
        f"since {own.since:%Y-%m-%d} (entry {own.position})."
    )


def tables(found: ResolutionMetrics) -> dict[str, Grid]:
    ways = {kind: astuple(own) for kind, own in found.by_outcome.items()}
    outcomes = [Column("Outcome", list(ways), "name")] + [
        Column(heading, [f"{own[place]:,}" for own in ways.values()])
        for place, heading in enumerate(["Automatic", "Reviewed", "Manual", "Imported"])
    ]
    services = [Column("Service", list(found.attempts), "name")] + [
        Column(word.capitalize(), [f"{own.get(result, 0):,}" for own in found.attempts.values()])
        for result, word in RESULTS.items()
    ]
    caption = "Reviewed: the resolver proposed it, and a person approved."
    grids = {"outcomes": Grid(outcomes, "How outcomes came about", caption)}
    return grids | ({"services": Grid(services, "Attempts")} if found.attempts else {})


def result(attempt: Attempt) -> str:
    if attempt.result != "proposed":
        return RESULTS[attempt.result]
    return f"{_in_a_word(attempt)} {attempt.outcome}"


def weight(exhibit: Exhibit) -> str:
    if exhibit.stopped_by:
        return f"does not count: it {GATES[exhibit.stopped_by]}"
    return f"says {exhibit.says}" if exhibit.says else ""


def _in_a_word(attempt: Attempt) -> str:
    return "approved" if attempt.automatic else RESULTS[attempt.result]


def _grid(found: Sequence[Attempt], *, dated: bool = False) -> Grid:
    columns = [
        Column("Day", [f"{each.at:%Y-%m-%d}" * dated for each in found], "name"),
        Column("Question", cells(found, lambda each: each.question), "name"),
        Column("Service", cells(found, lambda each: each.service), "name", spare=True),
        Column("Result", cells(found, result), "name"),
        Column("Confidence", cells(found, lambda each: each.confidence or ""), "name", spare=True),
        Column("Note", cells(found, lambda each: each.note), "prose"),
    ]
    return Grid(filled(columns), caption=FRED_NOTICE * any(a.service == "fred" for a in found))
