"""All that the panel is told of a question. It has no forecast in it, and no comment."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

from brierbook.arena import search, states
from brierbook.arena.catalogue import gate_for
from brierbook.arena.cuts import Cut
from brierbook.arena.founding import settings_of
from brierbook.arena.search import Filter
from brierbook.arena.wording import wordings
from brierbook.gate.gate import PUBLIC
from brierbook.ledger.view import View
from brierbook.model.instants import moment
from brierbook.model.wording import shorten

_MOST, _CRITERIA = 100_000, 2_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Matter:
    position: int
    slug: str
    title: str
    criteria: str
    domain: str | None
    closes_on: date | None
    today: date

    @property
    def shown(self) -> dict[str, object]:
        told = {"question": self.title, "criteria": self.criteria, "field": self.domain}
        return told | {"closes": self.closes_on and str(self.closes_on), "today": str(self.today)}


def open_matters(view: View, among: Collection[int] | None) -> list[Matter]:
    """Return the public questions of yes or no that are open, the first to close first."""
    wanted = Filter(stage="open", types=["binary"], among=among)
    found = search.find(gate_for(view, PUBLIC), wanted, most=_MOST)
    cut, zone = Cut.of(view), settings_of(view).zone
    worded = wordings(view, cut, found)
    closes = {state.position: state.closes_at for state in states.states(view, cut, found)}
    return [
        Matter(
            position=at,
            slug=worded[at].slug,
            title=worded[at].title,
            criteria=shorten(worded[at].texts.get("criteria", ""), _CRITERIA),
            domain=worded[at].texts.get("domain"),
            closes_on=moment(end - 1, zone).date() if (end := closes[at]) else None,
            today=moment(view.now, zone).date(),
        )
        for at in found
        if not worded[at].lost_its_terms
    ]
