"""One run's calls: a limited number at once, and each logged as soon as it is answered."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, Self, TypeAlias, TypeVar

from pydantic import BaseModel

from brierbook.arena.founding import recording
from brierbook.arena.panel import briefings
from brierbook.arena.panel.briefings import Briefing
from brierbook.errors import BadReplyError, BrierbookError, ClosedError, ConflictError
from brierbook.ledger.groups import Queue, Share
from brierbook.ledger.store import Store
from brierbook.ledger.writer import Writer
from brierbook.model.feedback import Weight
from brierbook.model.panel import Clipping, Purpose
from brierbook.model.provenance import prompts_of
from brierbook.panel import prompts, seats
from brierbook.proofs.entries import Entry
from brierbook.rules.roster import Roster, Seat
from brierbook.scoring.feedback.reliability import shares
from brierbook.services.language import LanguageModel, Prompt

_T = TypeVar("_T")
_Shape = TypeVar("_Shape", bound=BaseModel)


@dataclass(frozen=True, slots=True)
class Feedback:
    """What the record says, as the run begins."""

    weights: Sequence[Weight]
    blocks: Mapping[str, str]
    """Each forecaster's calibration block, in words."""
    names: Mapping[Seat, str]
    """As the ledger spells them."""

    def block(self, seat: Seat) -> str:
        return self.blocks.get(self.names[seat], "")

    def shares(self, heard: Sequence[Seat], domain: str | None) -> list[float]:
        return shares([self.names[seat] for seat in heard], domain, self.weights)


@dataclass(frozen=True, slots=True)
class Kept:
    """What a step's entry has of a reply."""

    value: Mapping[str, Any] = field(default_factory=dict)
    texts: Mapping[str, str | None] = field(default_factory=dict)
    ids: Mapping[str, int] = field(default_factory=dict)


Keep: TypeAlias = Callable[[Writer, _Shape], Kept]


class Sitting:
    def __init__(
        self,
        store: Store,
        roster: Roster,
        agents: Mapping[Seat, int],
        models: Mapping[Seat, LanguageModel],
        feedback: Feedback,
        tell: Callable[[], object],
    ) -> None:
        self.store, self.roster, self.agents, self.feedback = store, roster, agents, feedback
        self._models, self._tell, self._writes = models, tell, Queue(store)
        self.stopped: str | None = None
        self.failures: list[str] = []
        limit = roster.run.concurrency
        self._calls = ThreadPoolExecutor(limit)
        # Enough matters to keep every call busy, and few enough that a budget leaves most whole.
        self._matters = ThreadPoolExecutor(2 + limit)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        """After an interruption, the calls that are under way are still logged."""
        if kind:
            self.stopped = "It was interrupted."
        self._matters.shutdown()
        self._calls.shutdown()

    @property
    def affordable(self) -> int | None:
        """How many questions the budget's calls are enough for."""
        calls = self._models[self.roster.arbiter].budget.most_calls
        return calls and calls // len(self.agents)

    def take_up(self, work: Callable[..., _T], *given: Any) -> Future[_T]:
        """Begin one matter, such as a question, beside the others."""
        return self._matters.submit(work, self, *given)

    def record(self, seat: Seat, write: Callable[[Writer], _T]) -> _T:
        def as_seat(share: Share) -> _T:
            with recording(share, self.agents[seat]) as writer:
                return write(writer)

        return self._writes.run(as_seat)

    def brief(self, purpose: Purpose, found: Sequence[Clipping], **ids: int) -> Briefing:
        most = self.roster.evidence.pieces * (2 if purpose == "draft" else 1)
        return self.record(
            self.roster.arbiter, lambda writer: briefings.record(writer, purpose, ids, found, most)
        )

    def done(self, briefing: Briefing) -> dict[Seat, Entry]:
        """Return the steps on a briefing that have been answered."""
        with self.store.reading() as view:
            found = briefings.steps_on(view, briefing.position)
        taken = ((seat, found.get(agent)) for seat, agent in self.agents.items())
        return {seat: step for seat, step in taken if step and not step.value["failed"]}

    def ask(
        self,
        seat: Seat,
        briefing: Briefing,
        task: Prompt[_Shape],
        shown: Mapping[str, object],
        keep: Keep[_Shape],
        *,
        mind: str = "",
        check: Callable[[_Shape], object] = lambda _: None,
    ) -> Future[bool]:
        """Put a task to a seat, with the briefing's evidence. Tell whether it was answered."""
        prompt = prompts.spoken(task, seat.prompt, mind)
        shown = {**shown, "evidence": prompts.listed(briefing.evidence)}

        def call() -> bool:
            if self.stopped:
                return False
            try:
                answer = self._models[seat].ask(prompt, shown, check=check)
            except BadReplyError as error:
                return self.fail(seat, briefing, error)
            except BrierbookError as error:  # The next call would fare no better.
                self.stopped = str(error)
                return False
            told = {"model": answer.provenance.model, "prompts": prompts_of([answer.provenance])}
            return self.log(seat, briefing, lambda writer: keep(writer, answer.value), told)

        future = self._calls.submit(call)
        future.add_done_callback(self._after)
        return future

    def log(
        self,
        seat: Seat,
        briefing: Briefing,
        keep: Callable[[Writer], Kept],
        told: Mapping[str, str | None] | None = None,
    ) -> bool:
        """Record a step, and what follows from it, in one transaction."""
        part, who = seats.part_of(self.roster, seat), self.agents[seat]

        def write(writer: Writer) -> None:
            kept = keep(writer)
            texts = {**kept.texts, **(told or {})}
            writer.add(briefings.step(briefing, part, who, kept.value, texts, **kept.ids))

        try:
            self.record(seat, write)
        except (ClosedError, ConflictError) as error:  # The ledger moved on during the call.
            return self.fail(seat, briefing, error)
        return True

    def fail(self, seat: Seat, briefing: Briefing, error: BrierbookError) -> bool:
        self.failures.append(f"{seat.name}: {error}")
        self.log(seat, briefing, lambda _: Kept({"failed": True}, {"failure": str(error)}))
        return False

    def _after(self, call: Future[bool]) -> None:
        if call.exception():  # Replies that cannot be stored must not go on being paid for.
            self.stopped = "A reply could not be stored."
        self._tell()
