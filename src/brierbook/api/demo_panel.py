"""The demonstration's panel. Dice stand in for its language model."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from random import Random
from typing import Any

from brierbook.api.panel import feedback_on
from brierbook.arena.founding import recording
from brierbook.ledger.store import Store
from brierbook.model.panel import Clipping, Purpose
from brierbook.model.provenance import Provenance
from brierbook.panel import forecasting, seats, updating
from brierbook.panel.matters import open_matters
from brierbook.panel.sitting import Sitting
from brierbook.rules.roster import load_roster
from brierbook.services.language import Answer, Prompt

_MODEL = "synthetic dice"


class _Dice:
    def __init__(self, chance: float, seed: str) -> None:
        self._chance, self._random = chance, Random(seed)

    def ask(self, prompt: Prompt[Any], shown: Mapping[str, Any], **_: object) -> Answer[Any]:
        draw = round(min(max(self._random.gauss(100 * self._chance, 15), 5), 95))
        reply = {
            **dict.fromkeys(["reasoning", "challenge", "trigger"], "A synthetic remark."),
            "percent": shown.get("weighted_mean", draw),
            "soundness": 70,
            "likelihood_ratio": "2" if draw > 50 else "0.5",
            "confidence": "medium",
        }
        provenance = Provenance(_MODEL, prompt.name, "", "", "", "", calls=0, tokens=0)
        return Answer(prompt.shape.model_validate(reply), provenance)


def sit(store: Store, question: int, chance: float, purpose: Purpose) -> None:
    with store.reading() as view:
        [matter] = open_matters(view, [question])
    news = Clipping(published=matter.today, title="A synthetic report", excerpt="", link=None)
    with _sitting(store, _Dice(chance, f"{question} {purpose}")) as sitting:
        briefing = sitting.brief(purpose, [news], question=question)
        if purpose == "forecast":
            forecasting.forecast(sitting, matter, briefing, ())
        else:
            updating.update(sitting, matter, briefing)


@contextmanager
def _sitting(store: Store, dice: Any) -> Iterator[Sitting]:
    roster = load_roster(None)
    roster = replace(roster, run=replace(roster.run, concurrency=1))
    with recording(store) as writer:
        agents = seats.fill(writer, roster, lambda _: _MODEL)
    models, feedback = dict.fromkeys(agents, dice), feedback_on(store, agents)
    with Sitting(store, roster, agents, models, feedback, lambda: None) as sitting:
        yield sitting
