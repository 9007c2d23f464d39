"""The methods of a resolver. None of them shows what anybody said, or how sure they were."""

from collections import defaultdict
from datetime import date
from decimal import Decimal, InvalidOperation
from typing import Any, Literal, TypeAlias, get_args

from brierbook.api.claims.session import Desk, Name, checked_link
from brierbook.api.session import When
from brierbook.arena.claims import findings, reading, settling, tables
from brierbook.arena.claims.checks import in_force, one_of, record, value_of
from brierbook.arena.cuts import Cut
from brierbook.arena.wording import checked_text
from brierbook.claims import quantities
from brierbook.errors import ConflictError, NotFoundError, UsageError, about
from brierbook.ledger.view import View
from brierbook.model.desk import Task
from brierbook.model.dossiers import Finding, Recheck, Registered
from brierbook.model.months import add_months
from brierbook.model.wording import quote
from brierbook.proofs.entries import Draft

Answer: TypeAlias = Literal["yes", "no", "unresolvable", "gone"]
_STATES = {"yes": "occurred", "no": "not_occurred"}


class Resolving(Desk):
    def due(self) -> list[Task]:
        """Return the unsettled events that you may resolve, the most urgent first."""
        with self._store.reading() as view:
            self._require(view, "resolver")
            today, deadlines = self._today(view), self._deadlines(view)
            events = reading.as_seen(self._gate(view), Cut.of(view)).events.values()
            tasks = filter(None, (_task(event, deadlines[event.key], today) for event in events))
            own = [t for t in tasks if not findings.bars(view, self._worker, t.event.position)]
        return sorted(own, key=lambda t: (t.status in ("due", "not_due"), t.due_on or today))

    def event(self, event: Name) -> Registered:
        """Return an event, with as much of its outcome as you may see."""
        with self._store.reading() as view:
            return self._registered(view, event)

    def resolve(
        self,
        event: Name,
        answer: Answer | str,
        *,
        evidence: str,
        on: When | None = None,
        published: When | None = None,
        series: str | None = None,
        link: str | None = None,
    ) -> Registered:
        """Record whether an event has happened: "yes" `on` a day, or "no" as of one, or today.

        It is "unresolvable" once its source has been silent too long, and "gone" if that source
        no longer exists. For a quantity, the answer is the figure for the period that ends `on`.
        """
        with self._working("resolver") as writer:
            found, today = self._registered(writer, event), self._today(writer)
            day = self._day(writer, on, "on") if on else None
            if found.terms.bounds and answer not in ("unresolvable", "gone"):
                issued = self._day(writer, published, "published") if published else None
                value = _from_figure(writer, found, str(answer), day, issued, series, today)
            else:
                value = self._from_answer(writer, found, answer, day, today)
            at = found.position
            earlier = tables.positions(writer, Cut.of(writer), "finding", "recheck", about=at)
            ids = value_of(event=at, recheck=findings.overturning(list(writer.entries(earlier))))
            value |= value_of(blind=findings.is_blind(writer, self._worker, self._actor, at))
            texts = {"evidence": checked_text("evidence", evidence), "link": checked_link(link)}
            record(writer, Draft("finding", value, ids | self._as_worker, texts))
            return self._registered(writer, at)

    def challenge(self, event: Name, ground: str, *, note: str) -> Recheck:
        """Ask for an outcome to be checked again. Any member may."""
        with self._working(None) as writer:
            if not (finding := (found := self._registered(writer, event)).finding):
                raise ConflictError("The event has no outcome that you could challenge.")
            ids = {"event": found.position, "finding": finding.position} | self._as_worker
            texts = {"note": checked_text("note", note)}
            record(writer, Draft("recheck", {"ground": ground}, ids, texts))
            return self._registered(writer, event).rechecks[-1]

    def recheck(self, challenge: int, verdict: str, *, note: str) -> Recheck:
        """Say that a challenged outcome is "upheld", or "overturned" for `resolve` to redo."""
        with self._working("resolver") as writer:
            if (entry := writer.entry(challenge)).kind != "recheck":
                raise NotFoundError(f"Entry {challenge:,} is not a challenge.")
            ids = {"event": entry.ids["event"], "challenge": challenge} | self._as_worker
            texts = {"note": checked_text("note", note)}
            record(writer, Draft("recheck", {"verdict": verdict}, ids, texts))
            rechecks = self._registered(writer, ids["event"]).rechecks
            return next(each for each in rechecks if each.position == challenge)

    def _from_answer(
        self, view: View, event: Registered, answer: str, day: date | None, today: date
    ) -> dict[str, Any]:
        one_of("answer", answer, get_args(Answer))
        if answer == "yes" and not day:
            with about("on"):
                raise UsageError("Say --on what day it happened.")
        if answer == "unresolvable":
            months = in_force(view, Cut.of(view)).windows.unresolvable_months
            first = min(self._deadlines(view)[event.key], default=today)
            if today <= (last_day := add_months(first, months)):
                with about("answer"):
                    raise ConflictError(
                        f"The source has until {last_day} to publish. "
                        "If it no longer exists, the answer is “gone”."
                    )
        return value_of(
            state=_STATES.get(answer, "unresolvable"),
            happened_on=day if answer == "yes" else None,
            checked_through=day if day and answer == "no" else today,
        )

    def _deadlines(self, view: View) -> dict[str, list[date]]:
        """Return when the claims on each event are due, which is all that a resolver learns."""
        dossier = reading.as_seen(self._gate(view, public=True), Cut.of(view))
        found = defaultdict(list)
        for statement in dossier.statements.values():
            for item in statement.items:
                if not item.void:
                    for key in filter(None, (item.event, item.condition)):
                        found[key].append(
                            settling.due_on(item, statement.said_on, dossier.rulebook)
                        )
        return found


def _task(event: Registered, deadlines: list[date], today: date) -> Task | None:
    due_on = min((day for day in deadlines if not _answers(event.finding, day)), default=None)
    if any(each.verdict == "overturned" and not each.applied for each in event.rechecks):
        return Task(event, "overturned", due_on)
    if any(each.verdict is None for each in event.rechecks):
        return Task(event, "challenged", due_on)
    return Task(event, "due" if due_on <= today else "not_due", due_on) if due_on else None


def _answers(finding: Finding | None, deadline: date) -> bool:
    if finding is None:
        return False
    return finding.state != "not_occurred" or deadline <= (finding.checked_through or date.min)


def _from_figure(
    view: View,
    event: Registered,
    said: str,
    period_end: date | None,
    published: date | None,
    series: str | None,
    today: date,
) -> dict[str, Any]:
    try:
        figure = Decimal(said.strip().removesuffix("%"))
    except InvalidOperation:
        figure = Decimal("NaN")
    with about("answer"):
        if not figure.is_finite() or abs(figure.adjusted()) > 30:
            raise UsageError(
                f"This is a quantity, so give the figure, like 4.2, not {quote(said)}."
            )
    with about("published" if period_end else "on"):
        if not (period_end and published) or published > today:
            raise UsageError(
                "Say --on what day the figure's period ends, and when it was --published."
            )
    assert event.terms.bounds
    named = event.terms.source or ""
    with about("series"):
        settled = quantities.settle(
            event.terms.bounds,
            series=named,
            figure=quantities.Figure(series or named, figure, published),
            deadline=period_end,
            as_of=today,
            rulebook=in_force(view, Cut.of(view)),
        )
    happened_on = period_end if settled.state == "occurred" else None
    value = value_of(state=settled.state, happened_on=happened_on, checked_through=period_end)
    return value | {"figure": f"{figure:f}"}
