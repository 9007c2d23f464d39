"""The methods of a `Ledger` that add to it. Each returns once its entry is on the disk."""

from collections.abc import Collection, Mapping
from os import PathLike
from typing import Any, Unpack

from brierbook.api.arguments import QuestionOptions, check_keywords
from brierbook.api.session import QuestionName, Session, When
from brierbook.arena import (
    answers,
    erasing,
    forecasters,
    forecasts,
    questions,
    roles,
    rulebooks,
    tournaments,
)
from brierbook.arena.answers import Said
from brierbook.arena.cuts import Cut
from brierbook.arena.resolver import terms as resolver_terms
from brierbook.arena.states import State, options_of
from brierbook.errors import BrierbookError, StorageError, UsageError, about
from brierbook.formats.typed.predictions import read_prediction
from brierbook.ledger.erasure import HOLDING_TEXT
from brierbook.ledger.view import View
from brierbook.ledger.writer import Writer
from brierbook.model.instants import moment
from brierbook.model.records import Event, Question
from brierbook.rules.loading import amended, load_rulebook

_SHAPE = ("type", "range_min", "range_max", "zero_point", "open_lower", "open_upper", "buckets")


class Recording(Session):
    def ask(self, title: str, **terms: Unpack[QuestionOptions]) -> Question:
        """Ask a question, which `closes` at a time or at the end of a day.

        It opens at once unless it `opens` later. `options` make it a choice, and `range_min` and
        `range_max` numeric. The other keywords are the flags of the command.
        """
        with self._recording() as writer:
            return self._question(writer, self._ask(writer, title, terms))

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
                questions.Schedule(self._time(writer, closes, "--closes", "future")),
                zone=zone,
                slug=slug,
                texts={"domain": domain},
                private=bool(private),
            )
            state = self._find(writer, position)
            value = answers.read_forecast(state, (), said.probability, zone)
            forecasts.make(writer, state, self._whose(writer, None), value, reasoning)
            return self._question(writer, position)

    def revise(
        self,
        question: QuestionName,
        *,
        reason: str | None = None,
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
        assisted: bool = False,
        opt_out: bool = False,
    ) -> Event:
        """Make or revise a forecast: the owner's, or one entered for another `forecaster`.

        It is a probability, a dict or list of one for each option, a dict of quantiles, a CDF, or
        words such as "80% between 10 and 40". `assisted` declares help with the research, and
        `opt_out` on a first forecast keeps the question out of the Peer average.
        """
        with self._recording() as writer:
            state = self._find(writer, question)
            value = self._value(writer, state, forecast, assisted=assisted, opted_out=opt_out)
            who = self._whose(writer, forecaster, enrol=True)
            return self._event(writer, forecasts.make(writer, state, who, value, reasoning))

    def withdraw(self, question: QuestionName, *, forecaster: str | None = None) -> Event:
        """Stop a forecast from standing. It still counts for the time that it stood."""
        with self._recording() as writer:
            state, who = self._find(writer, question), self._whose(writer, forecaster)
            return self._event(
                writer, forecasts.withdraw(writer, state, who, zone=self._zone(writer))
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
                forecasters.find(writer, forecaster or "")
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

    def _value(self, view: View, state: State, said: Said, **signs: bool) -> dict[str, Any]:
        with about("forecast"):
            value = answers.read_forecast(state, options_of(view, state), said, self._zone(view))
        return value | {name: True for name, on in signs.items() if on}

    def _whose(self, writer: Writer, name: str | None, *, enrol: bool = False) -> int:
        if name is None and self._actor:
            return self._actor
        roles.require(writer, "admin")
        assert name is not None, "an admin is somebody"
        return forecasters.enrol(writer, name) if enrol else forecasters.find(writer, name)

    def _ask(self, writer: Writer, title: str, terms: QuestionOptions) -> int:
        check_keywords(terms, QuestionOptions)
        given: Mapping[str, Any] = terms
        zone, opens, hidden = self._zone(writer), terms.get("opens"), terms.get("hidden_until")
        at = terms.get("tournament")
        tournament = None if at is None else tournaments.find(self._gate(writer), at)
        with about("options" if terms.get("options") else "range"):
            shape = answers.read_shape(
                {n: given.get(n) for n in _SHAPE}, terms.get("options", ()), zone
            )
        schedule = questions.Schedule(
            self._time(writer, terms["closes"], "--closes", "future"),
            self._start(writer, opens, "--opens") if opens else None,
            self._time(writer, hidden, "--hidden-until", "future") if hidden else None,
            blind=bool(terms.get("blind") or (tournament and tournament.blind)),
        )
        position = questions.ask(
            writer,
            title,
            shape,
            schedule,
            zone=zone,
            slug=terms.get("slug"),
            texts={name: given.get(name) for name in ("criteria", "source", "domain")},
            cluster=terms.get("cluster"),
            weight=terms.get("weight", 1),
            private=bool(terms.get("private") or (tournament and tournament.private)),
        )
        if tournament:
            asked = [self._find(writer, position)]
            tournaments.add_questions(writer, tournament, asked, terms.get("round"))
        hooks = terms.get("criterion"), terms.get("market"), bool(terms.get("crisis"))
        if any(hooks):
            resolver_terms.change(writer, self._find(writer, position), *hooks)
        return position
