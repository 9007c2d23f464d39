"""What `claims score` returns. One result feeds the terminal, JSON, CSV and the pages."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, ClassVar, Self

import polars as pl
from rich.console import Console, ConsoleOptions, RenderResult

from brierbook.model.claim_figures import ClaimCard, Kappa, Pair, ReferenceRow
from brierbook.model.claims import ClaimBook
from brierbook.model.intake import Note, RowCounts
from brierbook.model.lookup import find
from brierbook.reports import documents, terminal
from brierbook.reports.claims import frames, grids, person_grids, sentences
from brierbook.reports.grids import Grid
from brierbook.rules.claims.rulebook import ClaimRulebook
from brierbook.rules.loading import default_rulebook
from brierbook.scoring.claims.scorer import ClaimScorer

# The pairs grow with the square of the people.
_MOST_PAIRED = 100


@dataclass(frozen=True, slots=True)
class ClaimRules:
    name: str
    version: str


@dataclass(frozen=True, repr=False, kw_only=True)
class ClaimScores:
    """Everyone's record on public claims. `scores["name"]` picks one."""

    rules: ClaimRules
    as_of: date
    position: int | None
    """The last entry that it rests on, and `None` for files."""
    notes: tuple[Note, ...]
    people: tuple[ClaimCard, ...]
    references: Mapping[str, ReferenceRow]
    pairs: tuple[Pair, ...]
    agreement: Mapping[str, Kappa]
    details: pl.DataFrame | None = field(compare=False)
    """If asked for: a row for each claim."""
    _scorer: ClaimScorer = field(compare=False)
    rows: ClassVar[RowCounts | None] = None
    """No row is ever skipped: a table with a bad one is refused."""

    @classmethod
    def of(
        cls,
        book: ClaimBook,
        rulebook: ClaimRulebook,
        as_of: date,
        *,
        position: int | None = None,
        notes: Sequence[Note] = (),
        person: str | None = None,
        details: bool = False,
    ) -> Self:
        """Score a book. With `person`, keep only what concerns them."""
        scorer = ClaimScorer(book, rulebook, as_of)
        people = scorer.cards(default_rulebook().intervals)
        if person is not None:
            person = scorer.names[find("person", person, pl.Series(scorer.names, dtype=pl.String))]
            people = [card for card in people if card.name == person]
        paired = sum(card.n >= rulebook.minimums.shared for card in people) <= _MOST_PAIRED
        if not paired:
            text = f"With over {_MOST_PAIRED} people to compare, pairs are given only by --person."
            notes = [*notes, Note("pairs", text)]
        return cls(
            rules=ClaimRules(rulebook.name, rulebook.version),
            as_of=as_of,
            position=position,
            notes=(*notes, *sentences.caveats(scorer, people)),
            people=tuple(people),
            references=scorer.reference_rows(),
            pairs=tuple(scorer.pairs(person) if paired else ()),
            agreement=scorer.kappas(),
            details=frames.claims(scorer, person) if details else None,
            _scorer=scorer,
        )

    def __getitem__(self, name: str) -> ClaimCard:
        return {card.name: card for card in self.people}[name]

    def __len__(self) -> int:
        return len(self.people)

    def __iter__(self) -> Iterator[ClaimCard]:
        return iter(self.people)

    @property
    def summary(self) -> str:
        """The finding, in a few plain sentences."""
        return sentences.summary(self.people, self._scorer.rulebook)

    def to_dict(self) -> dict[str, Any]:
        """Return what `--format json` prints."""
        document = documents.as_dict(self)
        # A frame's days are still dates.
        return document | {"details": documents.plain(document["details"])}

    def to_frame(self) -> pl.DataFrame:
        """Return a row for each person."""
        return self._stamped(frames.people(self.people))

    def to_csv(self) -> str:
        """Return what `--format csv` prints."""
        frame = self.to_frame() if self.details is None else self._stamped(self.details)
        return documents.as_csv([frame.columns, *frame.iter_rows()])

    def __repr__(self) -> str:
        return terminal.as_text(self)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        footer = sentences.rules_line(self._scorer.rulebook, self.as_of, self.position)
        return terminal.lay_out(self.summary, self._grids(), footer, options.max_width)

    def _stamped(self, frame: pl.DataFrame) -> pl.DataFrame:
        rulebook = f"{self.rules.name} {self.rules.version}"
        return frame.with_columns(rulebook=pl.lit(rulebook), as_of=self.as_of)

    def _grids(self) -> list[Grid]:
        rulebook, people = self._scorer.rulebook, self.people
        found = [
            grids.scores(people, rulebook),
            grids.states(people),
            grids.references(self.references, rulebook),
        ]
        if len(people) == 1:
            found += person_grids.of_card(people[0], rulebook)
        else:
            found.append(grids.sensitivity(people, rulebook))
        found += [grids.pairs(self.pairs), grids.agreement(self.agreement)]
        if self.details is not None:
            found.append(grids.claims(self.details))
        return [grid for grid in found if grids.has_rows(grid)]
