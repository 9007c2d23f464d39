"""Draft questions from the headlines, and have the skeptic vet them for an author."""

from datetime import date, timedelta
from functools import partial

from brierbook.arena import search
from brierbook.arena.catalogue import gate_for
from brierbook.arena.cuts import Cut
from brierbook.arena.panel import briefings, suggestions
from brierbook.arena.panel.briefings import Briefing
from brierbook.arena.search import Filter
from brierbook.arena.wording import wordings
from brierbook.formats.texts.words import alike
from brierbook.gate.gate import PUBLIC
from brierbook.ledger.view import View
from brierbook.ledger.writer import Writer
from brierbook.panel import prompts
from brierbook.panel.evidence import Gatherer
from brierbook.panel.forecasting import challenged
from brierbook.panel.sitting import Kept, Sitting
from brierbook.rules.roster import Analyst


def briefing_for(sitting: Sitting, gatherer: Gatherer) -> Briefing | None:
    """Go on with the last headlines if somebody has not seen them, or else gather new ones."""
    analysts = sitting.roster.analysts
    with sitting.store.reading() as view:
        last, shown = briefings.last(view, "draft", None), briefings.shown(view, None)
        heard = briefings.steps_on(view, last.position) if last else {}
    if last and any(sitting.agents[seat] not in heard for seat in analysts):
        return last
    sectors = dict.fromkeys(sector for seat in analysts for sector in seat.sectors)
    evidence = gatherer.headlines(sectors, shown)
    return sitting.brief("draft", evidence) if evidence else None


def draft(sitting: Sitting, briefing: Briefing | None, today: date) -> None:
    if briefing:
        done = sitting.done(briefing)
        asked = [
            sitting.ask(
                seat,
                briefing,
                prompts.DRAFT,
                {"your_field": seat.sectors, "today": str(today)},
                partial(_suggest, seat, briefing, today),
            )
            for seat in sitting.roster.analysts
            if seat not in done
        ]
        for call in asked:
            call.result()
    _vet(sitting, today)


def _suggest(
    seat: Analyst, briefing: Briefing, today: date, writer: Writer, reply: prompts.Drafted
) -> Kept:
    known = _titles(writer)
    for question in reply.questions:
        if not any(alike(question.title, title) for title in known):
            texts = question.model_dump(exclude={"days"}) | {"domain": seat.sectors[0]}
            suggestions.suggest(writer, briefing.position, texts, today + timedelta(question.days))
            known.append(question.title)
    return Kept()


def _titles(view: View) -> list[str]:
    running = search.find(gate_for(view, PUBLIC), Filter(stage="running"), most=10_000)
    asked = wordings(view, Cut.of(view), running).values()
    return [each.title for each in asked] + [each.title for each in suggestions.unsettled(view)]


def _vet(sitting: Sitting, today: date) -> None:
    def keep(at: int, writer: Writer, reply: prompts.Challenged) -> Kept:
        kept = challenged(writer, reply)
        return Kept(kept.value, kept.texts, {"suggestion": at})

    with sitting.store.reading() as view:
        asked = [
            sitting.ask(
                sitting.roster.skeptic,
                briefings.read(view, view.entry(each.position).ids["briefing"]),
                prompts.VET,
                {"question": each.title, "criteria": each.criteria, "source": each.source}
                | {"closes": str(each.closes_on), "today": str(today)},
                partial(keep, each.position),
            )
            for each in suggestions.unsettled(view)
            if each.soundness is None
        ]
    for call in asked:
        call.result()
