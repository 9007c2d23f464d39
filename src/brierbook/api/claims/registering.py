"""The methods that keep the registry of events."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime, time
from typing import Any

from brierbook.api.claims.intake import checked_key
from brierbook.api.claims.session import Desk, Name, checked_link
from brierbook.api.session import When
from brierbook.arena.claims import events, reading, registry
from brierbook.arena.claims.checks import in_force, one_of, record, value_of
from brierbook.arena.claims.shelves import Shelves
from brierbook.arena.cuts import Cut
from brierbook.arena.values import write_number
from brierbook.arena.wording import checked_text
from brierbook.claims.quantities import read_threshold
from brierbook.errors import ConflictError, UsageError, about
from brierbook.formats.texts.words import alike
from brierbook.formats.typed.criteria import read_market
from brierbook.model.desk import Registration
from brierbook.model.dossiers import Registered
from brierbook.model.instants import instant
from brierbook.model.intake import Note
from brierbook.model.messages import extended
from brierbook.model.wording import listing, quote
from brierbook.proofs.entries import Draft
from brierbook.rules.claims.rulebook import ClaimRulebook, by_name

_TEXTS = ("proposition", "criterion", "source", "readings")


class Registering(Desk):
    def events(self) -> list[Registered]:
        """Return the registry as a coder needs it: without any outcome."""
        with self._store.reading() as view:
            found = reading.as_seen(self._gate(view), Cut.of(view)).events
        return list(map(_without_outcome, found.values()))

    def register(
        self,
        key: str,
        proposition: str | None = None,
        *,
        area: str | None = None,
        template: str | None = None,
        criterion: str | None = None,
        source: str | None = None,
        readings: str | None = None,
        threshold: str | None = None,
        reason: str | None = None,
    ) -> Registration:
        """Write an event from a template or, until its outcome is looked up, a new version of one.

        `criterion` and `source` are by default the template's. `readings` are the choices of
        meaning made now. `threshold` is the words that bound a quantity, if the proposition's own
        are unclear. The result's `notes` warn if another event has nearly the same proposition.
        """
        given = dict(zip(_TEXTS, (proposition, criterion, source, readings), strict=True))
        with self._working("coder") as writer:
            rulebook = in_force(writer, Cut.of(writer))
            is_new = not key.startswith("@") and not events.look_up(writer, key)
            old = None if is_new else self._registered(writer, key)
            texts = {name: checked_text(name, text) for name, text in given.items()}
            if old:
                if old.terms.template and not reason:
                    with about("reason"):
                        raise ConflictError(
                            f"There is an event {old.key} already. A new version needs a --reason."
                        )
                area, template = area or old.terms.area, template or old.terms.template
                texts |= {name: getattr(old.terms, name) for name in given if given[name] is None}
            forms = by_name(rulebook.templates)
            if not (template and area):
                with about("area" if template else "template"):
                    raise UsageError(
                        f"An event needs a --template ({listing(forms, last='or')}) and an --area "
                        f"({listing(by_name(rulebook.areas), last='or')})."
                    )
            one_of("template", template, forms)
            texts |= {n: texts[n] or getattr(forms[template], n) for n in ("criterion", "source")}
            value = value_of(area=area, template=template)
            if template == events.QUANTITY:
                kept = old.terms.threshold if old and proposition is None else None
                texts["threshold"] = checked_text("threshold", threshold) or kept
                value |= _bounds(texts["threshold"] or texts["proposition"] or "", rulebook)
                if texts["source"] == forms[events.QUANTITY].source:
                    with about("source"):
                        raise UsageError("Name the series that will decide it, as its --source.")
            texts["reason"] = checked_text("reason", reason)
            texts[events.KEY] = None if old else checked_key("key", key)
            ids = value_of(event=old and old.position)
            [at] = record(writer, Draft("event", value, ids, texts))
            shelves = Shelves(self._gate(writer), Cut.of(writer), ())
            event = _without_outcome(registry.event_at(shelves, old.position if old else at))
            return extended(event, Registration, notes=_duplicates(event, shelves))

    def price(
        self, event: Name, price: float | str, *, on: When, deadline: When, link: str | None = None
    ) -> Registered:
        """Record a market's price of an event, on a day and for its question's deadline.

        Given a market on Manifold or Polymarket, it looks up the price as that day began.
        """
        if isinstance(price, str):
            price, link = self._quoted(price, on, link)
        with self._working("coder") as writer:
            value = value_of(
                price=write_number(price),
                quoted_on=self._day(writer, on, "on"),
                deadline=self._day(writer, deadline, "deadline", "future"),
            )
            ids = {"event": self._event_at(writer, event)}
            record(writer, Draft("price", value, ids, {"link": checked_link(link)}))
            return _without_outcome(self._registered(writer, event))

    def _quoted(self, typed: str, on: When, link: str | None) -> tuple[float, str | None]:
        from brierbook.services.public import markets
        from brierbook.services.public.outside import Outside

        with suppress(ValueError):
            return float(typed), link
        with self._store.reading() as view, about("price"):
            self._require(view, "coder")
            day = datetime.combine(self._day(view, on, "on"), time(), self._zone(view))
            market = read_market(typed)
        found = markets.price(Outside(), market, instant(day))
        return found.chance, link or found.link


def _without_outcome(event: Registered) -> Registered:
    return replace(event, findings=(), rechecks=())


def _duplicates(event: Registered, shelves: Shelves) -> tuple[Note, ...]:
    """It only warns, since one word may be all that tells two events apart."""
    others = [
        quote(other.key)
        for other in registry.registry(shelves).values()
        if other.position != event.position
        and other.position in shelves.counted
        and _is_like(event, other)
    ]
    text = (
        f"Its proposition is nearly that of {listing(others, most=2)}. If they mean the same, "
        "code every claim on one of them, or a repeated claim will count twice."
    )
    return (Note("duplicate_event", text),) if others else ()


def _is_like(a: Registered, b: Registered) -> bool:
    # Each threshold of a series is an event of its own, however close the words.
    if a.terms.bounds and b.terms.bounds and a.terms.bounds != b.terms.bounds:
        return False
    # An imported event may have nothing but its key.
    return alike(a.terms.proposition or a.key, b.terms.proposition or b.key)


def _bounds(words: str, rulebook: ClaimRulebook) -> dict[str, Any]:
    with about("threshold"):
        if not (found := read_threshold(words, rulebook)):
            raise UsageError('A quantity needs its --threshold, such as "above 4%".')
    low, high = (None if end is None else write_number(end) for end in (found.low, found.high))
    bounds = value_of(rule=found.rule, low=low, high=high, strict=found.strict, change=found.change)
    return {"bounds": bounds}
