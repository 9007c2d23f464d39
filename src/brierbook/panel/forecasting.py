"""One question, from scratch: the analysts apart, their pairs merged, the skeptic, the arbiter."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass
from functools import partial
from typing import Any

from brierbook.arena import forecasts, states
from brierbook.arena.panel import storylines
from brierbook.arena.panel.briefings import Briefing
from brierbook.arena.panel.updates import figure
from brierbook.ledger.writer import Writer
from brierbook.model.panel import Ruling, Storyline
from brierbook.panel import prompts
from brierbook.panel.matters import Matter
from brierbook.panel.sitting import Kept, Sitting
from brierbook.rules.roster import Analyst
from brierbook.scoring.feedback import shadows


@dataclass(frozen=True, slots=True)
class _View:
    analyst: Analyst
    probability: float
    reasoning: str
    share: float


@dataclass(frozen=True, slots=True)
class _Merged:
    """A pair, or one analyst."""

    views: Sequence[_View]

    @property
    def share(self) -> float:
        return sum(view.share for view in self.views)

    @property
    def first_share(self) -> float:
        return self.views[0].share / self.share if self.share else 1 / len(self.views)

    @property
    def ends(self) -> tuple[float, float]:
        return self.views[0].probability, self.views[-1].probability

    @property
    def probability(self) -> float:
        return self.first_share * self.ends[0] + (1 - self.first_share) * self.ends[1]

    @property
    def spread(self) -> float:
        return abs(self.ends[0] - self.ends[1])

    def shown(self, *, weighted: bool) -> dict[str, object]:
        told: dict[str, object] = {"percent": round(100 * self.probability)}
        told |= {"spread": round(100 * self.spread)} if len(self.views) > 1 else {}
        told["analysts"] = [
            {"name": v.analyst.name, "percent": round(100 * v.probability), "says": v.reasoning}
            | ({"weight": round(v.share, 3)} if weighted else {})
            for v in self.views
        ]
        return told


def forecast(
    sitting: Sitting, matter: Matter, briefing: Briefing, interpreting: Sequence[Future[bool]]
) -> Ruling:
    roster, block, done = sitting.roster, sitting.feedback.block, sitting.done(briefing)
    commit = partial(_commit, matter)
    asked = [
        sitting.ask(seat, briefing, prompts.FORECAST, matter.shown, commit, mind=block(seat))
        for seat in roster.analysts
        if seat not in done
    ]
    for call in asked:
        call.result()
    views, size = _views(sitting, matter, briefing), len(roster.analysts)
    merged, note = list(_merged(views)), f"{len(views)} of {size} analysts answered."
    if len(views) < size / 2:
        return Ruling(question=matter.slug, probability=None, note=f"{note} It takes half.")

    if roster.skeptic not in done:
        shown = matter.shown | {"views": [each.shown(weighted=False) for each in merged]}
        sitting.ask(roster.skeptic, briefing, prompts.CHALLENGE, shown, challenged).result()
    wait(interpreting)
    if not _rule(sitting, matter, briefing, merged).result():
        return Ruling(question=matter.slug, probability=None, note="The arbiter has not ruled.")
    with sitting.store.reading() as view:
        said = view.entry(sitting.done(briefing)[roster.arbiter].ids["forecast"])
    lacks = {note: len(views) < size, "It had no evidence.": not briefing.evidence}
    note = " ".join(filter(lacks.get, lacks))
    return Ruling(question=matter.slug, probability=float(said.value["probability"]), note=note)


def challenged(_: Writer, reply: prompts.Challenged) -> Kept:
    return Kept({"soundness": reply.soundness}, {"challenge": reply.challenge})


def _views(sitting: Sitting, matter: Matter, briefing: Briefing) -> list[_View]:
    done = sitting.done(briefing)
    heard = [seat for seat in sitting.roster.analysts if seat in done]
    says = sitting.feedback.shares(heard, matter.domain)
    with sitting.store.reading() as view:
        made = [view.entry(done[seat].ids["forecast"]) for seat in heard]
    return [
        _View(seat, float(entry.value["probability"]), entry.texts.get("reasoning", ""), share)
        for seat, entry, share in zip(heard, made, says, strict=True)
    ]


def _merged(views: Sequence[_View]) -> Iterator[_Merged]:
    """One whose partner failed stands alone."""
    groups: dict[object, list[_View]] = {}
    for view in views:
        groups.setdefault(view.analyst.pair or view.analyst, []).append(view)
    return map(_Merged, groups.values())


def _rule(
    sitting: Sitting, matter: Matter, briefing: Briefing, merged: Sequence[_Merged]
) -> Future[bool]:
    roster, mean = sitting.roster, sum(each.share * each.probability for each in merged)
    doubt = sitting.done(briefing).get(roster.skeptic)
    with sitting.store.reading() as view:
        at = storylines.of_questions(view).get(matter.position)
        story = storylines.read(view, at) if at else None
    shown = matter.shown | {
        "views": [each.shown(weighted=True) for each in merged],
        "weighted_mean": round(100 * mean),
        "skeptic": doubt and [doubt.texts.get("challenge"), f"{doubt.value['soundness']} of 100"],
        "storyline": story and _told(story),
    }
    guidance = f"Purity is {story.purity:.2f}. {prompts.GUIDANCE[story.stance]}" if story else ""
    mind = "\n\n".join(filter(None, [sitting.feedback.block(roster.arbiter), guidance]))
    value = _account(sitting, merged) | {"weighted_mean": figure(mean)}
    value |= {"purity": figure(story.purity) if story else None}

    def keep(writer: Writer, reply: prompts.Ruled) -> Kept:
        return Kept(value, ids=_commit(matter, writer, reply).ids)

    return sitting.ask(roster.arbiter, briefing, prompts.RULE, shown, keep, mind=mind)


def _told(story: Storyline) -> Mapping[str, object]:
    weights = zip(story.interpretations, story.weights, strict=True)
    return {"title": story.title, "interpretations": {name: round(w, 3) for name, w in weights}}


def _account(sitting: Sitting, merged: Sequence[_Merged]) -> dict[str, Any]:
    """The shadow goes into the log, and never to the arbiter."""
    return {
        "weights": [
            [sitting.agents[view.analyst], figure(view.share)] for m in merged for view in m.views
        ],
        "pairs": [
            {
                "analysts": [sitting.agents[view.analyst] for view in each.views],
                "probability": figure(each.probability),
                "spread": figure(each.spread),
                "shadow": figure(shadows.of_pair(*each.ends, each.first_share)),
            }
            for each in merged
            if len(each.views) > 1
        ],
    }


def _commit(matter: Matter, writer: Writer, reply: prompts.Estimated | prompts.Ruled) -> Kept:
    question, who = states.find(writer, matter.position), writer.recorder or 0
    value = {"probability": figure(reply.percent / 100)}
    return Kept(ids={"forecast": forecasts.make(writer, question, who, value, reply.reasoning)})
