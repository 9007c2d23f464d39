"""New evidence on a question or a storyline."""

from concurrent.futures import Future

from brierbook.arena import forecasts, states
from brierbook.arena.cuts import Cut
from brierbook.arena.panel import briefings, storylines, updates
from brierbook.arena.panel.briefings import Briefing
from brierbook.errors import BadReplyError
from brierbook.ledger.view import View
from brierbook.ledger.writer import Writer
from brierbook.model.panel import Ruling, Storyline
from brierbook.model.wording import ERASED
from brierbook.panel import prompts
from brierbook.panel.matters import Matter
from brierbook.panel.sitting import Kept, Sitting
from brierbook.scoring.feedback.updating import combined

_KNOWN = 12  # Headlines.


def update(sitting: Sitting, matter: Matter, briefing: Briefing) -> Ruling:
    """Each analyst's ratio moves its own forecast, and their weighted mean moves the panel's."""
    roster, block, at = sitting.roster, sitting.feedback.block, matter.position

    def keep(writer: Writer, reply: prompts.Weighed) -> Kept:
        said = float(reply.likelihood_ratio), reply.confidence, reply.trigger
        return Kept(ids={"update": updates.by_evidence(writer, states.find(writer, at), *said)})

    done = sitting.done(briefing)
    with sitting.store.reading() as view:
        cut, known = Cut.of(view), briefings.headlines_before(view, briefing, _KNOWN)
        able = [
            s for s in roster.analysts if forecasts.standing(view, cut, sitting.agents[s], [at])
        ]
    shown = matter.shown | {"known_already": known}
    asked = [
        sitting.ask(s, briefing, prompts.WEIGH, shown, keep, mind=block(s))
        for s in able
        if s not in done
    ]
    is_whole = all([call.result() for call in asked]) or not sitting.stopped  # noqa: C419
    done = sitting.done(briefing)
    if not (is_whole and (heard := [seat for seat in able if seat in done])):
        if is_whole:
            sitting.fail(roster.arbiter, briefing, BadReplyError("No analyst has answered."))
        return Ruling(
            question=matter.slug, probability=None, note="The analysts have not answered."
        )

    def conclude(writer: Writer) -> Kept:
        made = [writer.entry(done[seat].ids["update"]) for seat in heard]
        said = [(float(entry.value["ratio"]), entry.value["confidence"]) for entry in made]
        says = sitting.feedback.shares(heard, matter.domain)
        ratio, confidence = combined(said, says)
        # The trigger is that of whoever pulled hardest in the direction that it went.
        pulls = [
            share * (own - 1) * (ratio - 1) for (own, _), share in zip(said, says, strict=True)
        ]
        trigger = made[pulls.index(max(pulls))].texts.get("trigger", ERASED)
        question, ratio = states.find(writer, at), round(ratio, 6)
        return Kept(
            ids={"update": updates.by_evidence(writer, question, ratio, confidence, trigger)}
        )

    if not sitting.log(roster.arbiter, briefing, conclude):
        return Ruling(question=matter.slug, probability=None, note="It can no longer be updated.")
    with sitting.store.reading() as view:
        return moved(view, matter, sitting.done(briefing)[roster.arbiter].ids["update"])


def moved(view: View, matter: Matter, position: int) -> Ruling:
    entry = view.entry(position)
    prior, posterior = (float(entry.value[name]) for name in ("prior", "posterior"))
    note = updates.trigger_of(view, entry) or ""
    return Ruling(question=matter.slug, probability=posterior, prior=prior, note=note)


def interpret(sitting: Sitting, story: Storyline, briefing: Briefing) -> Future[bool]:
    size = len(story.interpretations)

    def check(reply: prompts.Interpreted) -> None:
        if len(reply.ratios) != size:
            raise ValueError(f"there must be {size} ratios")

    def keep(writer: Writer, reply: prompts.Interpreted) -> Kept:
        storylines.develop(writer, story.position, list(map(float, reply.ratios)), reply.summary)
        return Kept()

    shown = {"storyline": story.title, "interpretations": story.interpretations}
    return sitting.ask(
        sitting.roster.arbiter, briefing, prompts.INTERPRET, shown, keep, check=check
    )
