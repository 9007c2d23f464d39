"""The `Storylines` object: what questions have to do with each other."""

from collections.abc import Sequence

from brierbook.api.session import Branch, QuestionName
from brierbook.arena.panel import links, storylines
from brierbook.model.panel import LinkType, QuestionLink, Storyline


class Storylines(Branch):
    def add(
        self,
        title: str,
        interpretations: Sequence[str],
        *,
        weights: Sequence[float] | None = None,
        questions: Sequence[QuestionName] = (),
    ) -> Storyline:
        """Begin one with 2 to 4 interpretations that exclude each other, by default alike."""
        with self._recording() as writer:
            at = storylines.begin(writer, title, interpretations, weights)
            for question in [questions] if isinstance(questions, str) else questions:
                storylines.tie(writer, self._find(writer, question), at)
            return storylines.read(writer, at)

    def weigh(self, storyline: int, ratios: Sequence[float], *, evidence: str) -> Storyline:
        """Multiply each interpretation's weight by how well it explains some evidence."""
        with self._recording() as writer:
            storylines.develop(writer, storyline, ratios, evidence)
            return storylines.read(writer, storyline)

    def tie(self, question: QuestionName, storyline: int | None) -> int:
        """Put a question in a storyline or, with `None`, take it out. Return the entry."""
        with self._recording() as writer:
            return storylines.tie(writer, self._find(writer, question), storyline)

    def link(
        self,
        cause: QuestionName,
        effect: QuestionName,
        *,
        shift: float,
        strength: float = 1,
        type: LinkType = "causes",  # noqa: A002 (as the flag is named)
    ) -> QuestionLink:
        """Say what one question's coming true adds to another's probability. 0 undoes a link."""
        with self._recording() as writer:
            ends = self._find(writer, cause), self._find(writer, effect)
            return links.link(writer, *ends, type, strength, shift)

    def links(self) -> list[QuestionLink]:
        with self._store.reading() as view:
            return links.in_force(view)

    def show(self, storyline: int) -> Storyline:
        with self._store.reading() as view:
            return storylines.read(view, storyline)

    def all(self) -> list[Storyline]:
        with self._store.reading() as view:
            return [storylines.read(view, at) for at in storylines.every(view)]
