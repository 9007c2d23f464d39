"""The panel's work, in words."""

from collections.abc import Mapping, Sequence

from brierbook.model.panel import (
    Accuracy,
    Deliberation,
    DraftedQuestion,
    ForecastHistory,
    PanelMetrics,
    PanelRun,
    ShadowScore,
    Stance,
    Storyline,
    Update,
)
from brierbook.model.wording import count, listing, quote, shorten
from brierbook.reports import feedback_sheets
from brierbook.reports.grids import Column, Grid, cells, filled
from brierbook.reports.numerals import percent, score, span, value
from brierbook.reports.sheets import Sheet
from brierbook.scoring.feedback.updating import is_neutral, unlimited

STANCES: Mapping[Stance, str] = {
    "commit": "one interpretation has won",
    "hedge": "there are real rivals",
    "doubt": "nobody knows yet",
}
EXPERIMENTAL = (
    "The shadow is experimental, and is never the forecast. It is what Seldon Vault's model of "
    "interference would have said."
)


def ran(done: PanelRun, verb: str) -> Sheet:
    ruled = {each.question for each in done.rulings if each.is_made}
    did = [f"{verb} {count(len(ruled), 'question')}"]
    did += [f"weighed news on {count(done.storylines, 'storyline')}"] * bool(done.storylines)
    did += [f"drafted {count(done.drafts, 'question')}"] * bool(done.drafts)
    cost = "" if done.cost is None else f", which cost about {done.cost:,.2f}"
    summary = (
        f"The panel {listing(did)}. That took {count(done.calls, 'call')} and "
        f"{count(done.tokens, 'token')}{cost}."
    )
    shown = done.rulings
    columns = [
        Column("Question", cells(shown, lambda each: each.question), "name"),
        Column("From", cells(shown, lambda each: percent(each.prior))),
        Column("Forecast", cells(shown, lambda each: percent(each.probability))),
        Column("Note", cells(shown, lambda each: shorten(each.note, 200)), "prose"),
    ]
    footer = f"It stopped early. {done.stopped} The same command goes on." if done.stopped else ""
    grids = [Grid(filled(columns))] if shown else []
    return Sheet(done, summary, grids, footer, done.notes, listed=shown)


def status(found: PanelMetrics) -> Sheet:
    return Sheet(found, finding(found), list(tables(found).values()), listed=found.by_agent)


def finding(found: PanelMetrics) -> str:
    if not found.total:
        return "The panel has made no forecast."
    text = f"The panel has forecast {count(found.total, 'question')}"
    if not found.brier:
        return f"{text}, and none is resolved."
    within = f" ({span(found.brier)})" if found.brier.low is not None else ""
    return (
        f"{text}. On the {found.resolved:,} resolved, its Brier score is {value(found.brier)}"
        f"{within}. Lower is better, and always saying 50% scores 0.250."
    )


def tables(found: PanelMetrics) -> dict[str, Grid]:
    agents = _accuracies(found.by_agent, "Analyst")
    failed = [f"{found.failures.get(each.name or '', 0) or ''}" for each in found.by_agent]
    grids = {
        "sectors": found.by_sector and Grid(_accuracies(found.by_sector, "Sector"), "By sector"),
        "analysts": agents and Grid(filled([*agents, Column("Failures", failed)]), "By analyst"),
        "weights": found.weights and feedback_sheets.grid(found.weights, "Weights, over 30 days"),
        "shadows": found.shadows and _shadows(found.shadows),
    }
    return {name: grid for name, grid in grids.items() if isinstance(grid, Grid)}


def updated(update: Update) -> Sheet:
    change = f"It went from {exactly(update.prior)} to {exactly(update.probability)}."
    if update.prior == update.probability:
        change = f"It stays at {exactly(update.prior)}."
    said = update.prior or 0, update.likelihood_ratio or 1, update.confidence or "high"
    if is_neutral(said[1]):
        change += " A ratio so near 1 changes nothing."
    elif (free := exactly(unlimited(*said))) != exactly(update.probability):
        change += f" It would be {free}, but for the day's cap and the bounds of 5% and 95%."
    return Sheet(update, f"{change} That is entry {update.position}.")


def history(found: ForecastHistory) -> Sheet:
    grids = [points(found.updates)]
    footer = ""
    if talk := found.deliberation:
        grids += [opinions(talk), *[pairs(talk)] * bool(talk.pairs)]
        footer = f"The skeptic ({talk.soundness} of 100): {talk.challenge}"
        footer = footer if talk.challenge else "The skeptic gave no challenge."
        footer += f" They had {count(len(talk.evidence), 'piece')} of evidence."
    outcome = f" The outcome is {found.outcome}." if found.outcome else ""
    summary = f"{found.forecaster} on {quote(found.title)}.{outcome}"
    return Sheet(found, summary, grids, footer, listed=found.updates)


def points(shown: Sequence[Update]) -> Grid:
    columns = [
        Column("When (UTC)", [f"{e.at:%Y-%m-%d %H:%M}" if e.at else "" for e in shown], "name"),
        Column("Kind", [each.kind for each in shown], "name"),
        Column("Forecast", cells(shown, lambda each: exactly(each.probability))),
        Column("Ratio", [f"{e.likelihood_ratio:.3g}" if e.likelihood_ratio else "" for e in shown]),
        Column("Confidence", cells(shown, lambda each: each.confidence or ""), "name", spare=True),
        Column("Why", cells(shown, lambda each: " ".join((each.trigger or "").split())), "prose"),
    ]
    return Grid(filled(columns))


def opinions(talk: Deliberation) -> Grid:
    shown = talk.opinions
    columns = [
        Column("Analyst", [each.analyst for each in shown], "name", of="person"),
        Column("Said", cells(shown, lambda each: percent(each.probability))),
        Column("Weight", ["" if e.weight is None else f"{e.weight:.3f}" for e in shown]),
        Column("Why", [each.failure or each.reasoning or "" for each in shown], "prose"),
    ]
    caption = f"Their weighted mean was {percent(talk.weighted_mean)}. None saw another's forecast."
    return Grid(filled(columns), "The analysts", caption)


def pairs(talk: Deliberation) -> Grid:
    columns = [
        Column("Pair", [listing(each.analysts) for each in talk.pairs], "prose"),
        Column("Merged", [percent(each.probability) for each in talk.pairs]),
        Column("Spread", [f"{100 * each.spread:.0f} points" for each in talk.pairs]),
    ]
    return Grid(columns, "The pairs")


def storyline(story: Storyline) -> Sheet:
    summary = f"Storyline {story.position}, {quote(story.title)}. {purity(story)}"
    return Sheet(story, summary, [interpretations(story)], listed=story.developments)


def purity(story: Storyline) -> str:
    return f"Its purity is {story.purity:.2f}: {STANCES[story.stance]}."


def interpretations(story: Storyline) -> Grid:
    columns = [
        Column("Interpretation", list(story.interpretations), "prose"),
        Column("Weight", cells(story.weights, percent)),
    ]
    return Grid(columns)


def storylines(found: list[Storyline]) -> Sheet:
    columns = [
        Column("Storyline", [str(each.position) for each in found]),
        Column("Title", [each.title for each in found], "prose"),
        Column("Purity", [f"{each.purity:.2f}" for each in found]),
        Column("Questions", [str(len(each.questions)) for each in found]),
    ]
    summary = f"There {'is' if len(found) == 1 else 'are'} {count(len(found), 'storyline')}."
    return Sheet(found, summary, [Grid(columns)] if found else [])


def drafts(found: list[DraftedQuestion]) -> Sheet:
    columns = [
        Column("Draft", [str(each.position) for each in found]),
        Column("Question", [each.title for each in found], "prose"),
        Column("Criteria", [each.criteria for each in found], "prose"),
        Column("Closes", [str(each.closes_on) for each in found], "name"),
        Column("Mark", ["" if each.soundness is None else str(each.soundness) for each in found]),
        Column("Objection", [each.objection or "" for each in found], "prose"),
    ]
    summary = f"{count(len(found), 'draft waits', 'drafts wait')} for an author."
    footer = "A language model wrote them. `brierbook panel accept N` asks one." * bool(found)
    return Sheet(found, summary, [Grid(filled(columns))] if found else [], footer)


def exactly(probability: float | None) -> str:
    """A day's cap can be a tenth of a point."""
    return "" if probability is None else f"{round(100 * probability, 1):g}%"


def _accuracies(found: Sequence[Accuracy], heading: str) -> list[Column]:
    names = [each.name or "(none)" for each in found]
    columns = [
        Column(heading, names, "name", of="person" if heading == "Analyst" else None),
        Column("Brier", cells(found, lambda each: value(each.brier))),
        Column("interval", cells(found, lambda each: span(each.brier)), "aside"),
        Column("n", [f"{each.n:,}" for each in found]),
        Column("Last 30 days", cells(found, lambda each: score(each.recent))),
    ]
    return filled(columns)


def _shadows(found: Sequence[ShadowScore]) -> Grid:
    columns = [
        Column("Of", ["Cascades" if each.mode == "cascade" else "Pairs" for each in found], "name"),
        Column("Real", cells(found, lambda each: score(each.classical))),
        Column("Shadow", cells(found, lambda each: score(each.quantum))),
        Column("Difference", [f"{each.difference.value:+.4f}" for each in found]),
        Column("interval", cells(found, lambda each: span(each.difference)), "aside"),
        Column("n", [f"{each.n:,}" for each in found]),
    ]
    caption = f"Brier scores on the same cases: above 0, the shadow did worse. {EXPERIMENTAL}"
    return Grid(filled(columns), "The quantum shadow (experimental)", caption)
