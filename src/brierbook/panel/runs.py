"""Decide what a run takes up. Evidence is gathered here, on one thread, while the calls go on."""

from collections.abc import Collection, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from datetime import date

from brierbook.arena import forecasts
from brierbook.arena.cuts import Cut
from brierbook.arena.founding import settings_of
from brierbook.arena.panel import briefings, storylines
from brierbook.ledger.view import View
from brierbook.model.instants import moment
from brierbook.model.panel import Ruling
from brierbook.panel import cascading, drafting, forecasting, updating
from brierbook.panel.evidence import Gatherer
from brierbook.panel.matters import Matter, open_matters
from brierbook.panel.sitting import Sitting


@dataclass
class Run:
    sitting: Sitting
    among: Collection[int] | None
    size: int = 0
    rulings: list[Future[Ruling]] = field(default_factory=list)
    interpreting: list[Future[bool]] = field(default_factory=list)

    def __post_init__(self) -> None:
        sitting = self.sitting
        with sitting.store.reading() as view:
            self._today = moment(view.now, settings_of(view).zone).date()
            self._matters = open_matters(view, self.among)
            arbiter = sitting.agents[sitting.roster.arbiter]
            self._standing = forecasts.standing(view, Cut.of(view), arbiter)
        self.gatherer = Gatherer(sitting.roster.evidence, self._today)

    def forecast(self, *, again: bool) -> list[Ruling]:
        """Take up the questions that the panel has not forecast, and any that it left half done."""
        sitting = self.sitting
        with sitting.store.reading() as view:
            begun = {m: briefings.unfinished(view, "forecast", m.position) for m in self._matters}
            settled = set(self._standing)
            if again:
                settled = self._just_ruled(view) if any(begun.values()) else set()
        due = [m for m in self._matters if begun[m] or m.position not in settled]
        due.sort(key=lambda matter: not begun[matter])
        self._interpret(due)
        for number, matter in enumerate(due):
            if number == sitting.affordable:  # Or the rest would spend what these need to finish.
                self._finished()
            if sitting.stopped:
                break
            briefing = begun[matter] or sitting.brief(
                "forecast", self.gatherer.on(matter.title, ()), question=matter.position
            )
            self.rulings.append(
                sitting.take_up(forecasting.forecast, matter, briefing, self.interpreting)
            )
        return self._finished()

    def update(self) -> list[Ruling]:
        """Weigh what is new on each question that the panel has forecast, and then the links."""
        sitting, due = self.sitting, [m for m in self._matters if m.position in self._standing]
        self._interpret(due)
        for matter in due:
            if sitting.stopped:
                break
            with sitting.store.reading() as view:
                if briefings.unfinished(view, "forecast", at := matter.position):
                    continue
                briefing, shown = (
                    briefings.unfinished(view, "update", at),
                    briefings.shown(view, at),
                )
                since = self._ruled_on(view, at)
            if not briefing and (news := self.gatherer.on(matter.title, shown, since)):
                briefing = sitting.brief("update", news, question=at)
            if briefing:
                self.rulings.append(sitting.take_up(updating.update, matter, briefing))
        found = self._finished()
        return found + sitting.record(
            sitting.roster.arbiter, lambda writer: list(cascading.pass_on(writer, due))
        )

    def draft(self) -> None:
        if not self.sitting.stopped:
            briefing = drafting.briefing_for(self.sitting, self.gatherer)
            drafting.draft(self.sitting, briefing, self._today)

    def _interpret(self, due: Sequence[Matter]) -> None:
        """Bring the storylines of some questions up to date."""
        sitting, self.size = self.sitting, len(due)
        with sitting.store.reading() as view:
            tied = storylines.of_questions(view)
        for at in sorted({tied[m.position] for m in due if m.position in tied}):
            with sitting.store.reading() as view:
                story, shown = storylines.read(view, at), briefings.shown(view, at)
                briefing = briefings.unfinished(view, "storyline", at)
            begun_on = story.developments[0].at.date()  # Its author knew what came before.
            if not briefing and (news := self.gatherer.on(story.title, shown, begun_on)):
                briefing = sitting.brief("storyline", news, storyline=at)
            if briefing:
                self.interpreting.append(updating.interpret(sitting, story, briefing))

    def _finished(self) -> list[Ruling]:
        for call in self.interpreting:
            call.result()
        return [ruling.result() for ruling in self.rulings]

    @staticmethod
    def _just_ruled(view: View) -> set[int]:
        rulings = view.entries(briefings.rulings(view).values())
        return {e.ids["question"] for e in rulings if e.recorded_at >= view.now - briefings.FRESH}

    @staticmethod
    def _ruled_on(view: View, question: int) -> date | None:
        """What was published before the forecast is no news, even if it was not picked then."""
        last = briefings.last(view, "forecast", question)
        return moment(view.entry(last.position).recorded_at).date() if last else None
