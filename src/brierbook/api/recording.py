"""The methods of a `Ledger` that add to it. Each returns once its entry is on the disk."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date
from os import PathLike
from typing import Any

from brierbook.api.session import QuestionName, Session, When
from brierbook.arena import answers, erasing, forecasters, forecasts, outcomes, questions, rulebooks
from brierbook.arena.answers import Said
from brierbook.arena.cuts import Cut
from brierbook.arena.states import State
from brierbook.arena.wording import wordings
from brierbook.errors import BrierbookError, StorageError, UsageError
from brierbook.formats.typed.predictions import read_prediction
from brierbook.ledger.erasure import HOLDING_TEXT
from brierbook.ledger.view import View
from brierbook.model.instants import in_words, moment
from brierbook.model.records import Event, Question, QuestionType
from brierbook.rules.loading import amended, load_rulebook


class Recording(Session):
    def ask(
        self,
        title: str,
        *,
        closes: When,
        slug: str | None = None,
        criteria: str | None = None,
        source: str | None = None,
        domain: str | None = None,
        cluster: str | None = None,
        weight: float = 1,
        blind: bool = False,
        private: bool = False,
        options: Sequence[str] = (),
        type: QuestionType | None = None,  # noqa: A002 (as the column is named)
        range_min: float | str | date | None = None,
        range_max: float | str | date | None = None,
        zero_point: float | None = None,
        open_lower: bool = False,
        open_upper: bool = False,
        buckets: int | None = None,
    ) -> Question:
        """Ask a question, which opens at once. `options` make it a choice, and a range numeric."""
        terms = {"type": type, "range_min": range_min, "range_max": range_max, "buckets": buckets}
        terms |= {"zero_point": zero_point, "open_lower": open_lower, "open_upper": open_upper}
        shape = answers.read_shape(terms, options, self.timezone)
        with self._recording() as writer:
            position = questions.ask(
                writer,
                title,
                shape,
                closes_at=self._time(writer, closes, "--closes", "future"),
                zone=self._zone(writer),
                slug=slug,
                texts={"criteria": criteria, "source": source, "domain": domain},
                cluster=cluster,
                weight=weight,
                blind=bool(blind),
                private=bool(private),
            )
            return self._question(writer, position)

    def predict(
        self,
        sentence: str,
        *,
        closes: When | None = None,
        slug: str | None = None,
        domain: str | None = None,
        reasoning: str | None = None,
        private: bool = False,
        dry_run: bool = False,
    ) -> Question:
        """Ask and forecast in one line, such as "Will we ship by Friday? 70%"."""
        with self._recording(dry_run=dry_run) as writer:
            zone = self._zone(writer)
            said = read_prediction(
                sentence, now=moment(writer.now), zone=zone, find_date=closes is None
            )
            if (closes := closes or said.closes) is None:
                raise UsageError(
                    'It does not say by when. Add words such as "by Friday", or --closes WHEN.'
                )
            position = questions.ask(
                writer,
                said.title,
                questions.Shape(),
                closes_at=self._time(writer, closes, "--closes", "future"),
                zone=zone,
                slug=slug,
                texts={"domain": domain},
                private=bool(private),
            )
            state = self._find(writer, position)
            value = answers.read_forecast(state, (), said.probability, zone)
            forecasts.forecast(
                writer, state, forecasters.OWNER, value, reasoning=reasoning, zone=zone
            )
            return self._question(writer, position)

    def revise(
        self,
        question: QuestionName,
        *,
        reason: str,
        title: str | None = None,
        criteria: str | None = None,
        source: str | None = None,
        domain: str | None = None,
        closes: When | None = None,
    ) -> Event:
        """Change the wording or the close of a question. The earlier ones stay in its history."""
        texts = {"title": title, "criteria": criteria, "source": source, "domain": domain}
        with self._recording() as writer:
            closes_at = None if closes is None else self._time(writer, closes, "--closes", "future")
            state, zone = self._find(writer, question), self._zone(writer)
            position = questions.revise(
                writer, state, texts, closes_at=closes_at, zone=zone, reason=reason
            )
            return self._event(writer, position)

    def forecast(
        self,
        question: QuestionName,
        forecast: Said,
        *,
        forecaster: str | None = None,
        reasoning: str | None = None,
    ) -> Event:
        """Make or revise a forecast: the owner's, or one entered for another `forecaster`.

        It is a probability, a dict or list of one for each option, a dict of quantiles, a CDF, or
        words such as "80% between 10 and 40".
        """
        with self._recording() as writer:
            state, zone = self._find(writer, question), self._zone(writer)
            forecasts.require_open(writer, state, zone)
            value = answers.read_forecast(state, _options(writer, state), forecast, zone)
            who = forecasters.enrol(writer, forecaster)
            position = forecasts.forecast(writer, state, who, value, reasoning=reasoning, zone=zone)
            return self._event(writer, position)

    def withdraw(self, question: QuestionName, *, forecaster: str | None = None) -> Event:
        """Stop a forecast from standing. It still counts for the time that it stood."""
        with self._recording() as writer:
            state, who = self._find(writer, question), forecasters.find(writer, forecaster)
            return self._event(
                writer, forecasts.withdraw(writer, state, who, zone=self._zone(writer))
            )

    def resolve(
        self,
        question: QuestionName,
        outcome: str | float | date,
        *,
        known_at: When | None = None,
        evidence: str | None = None,
    ) -> Event:
        """Record an outcome. Forecasts made after `known_at`, which is now by default, are late."""
        with self._recording() as writer:
            state = self._find(writer, question)
            value = answers.read_result(state, _options(writer, state), outcome, self._zone(writer))
            at = self._known_at(writer, known_at)
            return self._event(
                writer, outcomes.resolve(writer, state, value, known_at=at, evidence=evidence)
            )

    def correct(
        self,
        question: QuestionName,
        outcome: str | float | date,
        *,
        known_at: When | None = None,
        reason: str | None = None,
    ) -> Event:
        """Put another outcome in the place of the present one. Both stay in the history."""
        with self._recording() as writer:
            state = self._find(writer, question)
            value = answers.read_result(state, _options(writer, state), outcome, self._zone(writer))
            at = self._known_at(writer, known_at)
            return self._event(
                writer, outcomes.correct(writer, state, value, known_at=at, reason=reason)
            )

    def reopen(self, question: QuestionName, *, reason: str | None = None) -> Event:
        """Lift an outcome or an annulment. Until its close, the question takes forecasts again."""
        with self._recording() as writer:
            return self._event(
                writer, outcomes.reopen(writer, self._find(writer, question), reason=reason)
            )

    def annul(self, question: QuestionName, *, reason: str | None = None) -> Event:
        """Take a question out of every score."""
        with self._recording() as writer:
            return self._event(
                writer, outcomes.annul(writer, self._find(writer, question), reason=reason)
            )

    def change_rules(
        self,
        rules: str | PathLike[str] | None = None,
        *,
        changes: Mapping[str, Any] | None = None,
        reason: str,
    ) -> Event:
        """Adopt a rulebook, or change fields such as `{"forecasts.rule": "last"}`, for everyone."""
        if rules is None and not changes:
            raise UsageError("Give a rulebook, or a change such as --set forecasts.rule=last.")
        with self._recording() as writer:
            base = load_rulebook(rules) if rules else rulebooks.in_force(writer, Cut.of(writer))
            position = rulebooks.adopt(writer, amended(base, changes or {}), reason=reason)
            return self._event(writer, position)

    def erase(
        self,
        target: QuestionName | None = None,
        *,
        forecaster: str | None = None,
        fields: str | Collection[str] = (),
        reason: str | None = None,
        dry_run: bool = False,
    ) -> list[Event]:
        """Erase, for good, a forecaster's name or the texts of a question or of any entry.

        `fields` picks some of them. Every proof still holds.
        """
        if (target is None) == (forecaster is None):
            raise UsageError("Name a question, an entry such as @12, or else a --forecaster.")
        with self._recording(dry_run=dry_run) as writer:
            position = (
                forecasters.find(writer, forecaster)
                if target is None
                else self._position(writer, target)
            )
            wanted = [fields] if isinstance(fields, str) else fields
            events = [
                self._event(writer, at) for at in erasing.erase(writer, position, wanted, reason)
            ]
        try:
            if not dry_run:
                self._store.database.scrub(HOLDING_TEXT)
        except BrierbookError as error:
            raise StorageError(
                "The text is erased, but its traces on the disk could not be overwritten "
                f"({error.code.replace('_', ' ')}). `brierbook rebuild` does that."
            ) from error
        return events

    def _known_at(self, view: View, when: When | None) -> int | None:
        if when is None:
            return None
        at, zone = self._time(view, when, "--known-at", "past"), self._zone(view)
        if moment(at, zone).date() > moment(view.now, zone).date():
            raise UsageError(f"--known-at {in_words(at, zone)} is in the future.")
        return min(at, view.now)


def _options(view: View, state: State) -> Sequence[str]:
    if not state.options:
        return ()
    return wordings(view, Cut.of(view), [state.position])[state.position].options(state.options)
