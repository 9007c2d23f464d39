"""What `score` and `compare` return. One result feeds every rendering."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Any, get_args

import polars as pl
from rich.console import Console, ConsoleOptions, RenderResult

from brierbook.errors import UsageError
from brierbook.model.book import Kind
from brierbook.model.figures import Board, Group, HeadToHead, QuestionCounts, Scorecard
from brierbook.model.intake import Note, RowCounts
from brierbook.model.lookup import check_choice, find
from brierbook.model.records import Basis, Person
from brierbook.reports import card_grids, documents, frames, sentences, standings, terminal
from brierbook.reports.grids import Grid
from brierbook.reports.populations import Populations, in_document, in_frame, in_grid
from brierbook.rules.rulebook import Method, Rule, Rulebook
from brierbook.scoring.crowds import FAN_LEVELS
from brierbook.scoring.scorer import Scorer
from brierbook.scoring.stories import Story


@dataclass(frozen=True, slots=True)
class RulesUsed:
    """The rulebook behind a result, and the rule that weighed each forecaster's revisions."""

    name: str
    version: str
    rule: Rule


@dataclass(frozen=True, repr=False, kw_only=True)
class _Result:
    rules: RulesUsed
    as_of: datetime | None
    ledger: Basis | None
    """`None` for files."""
    rows: RowCounts
    notes: tuple[Note, ...]
    """What was inferred about the input, and what to keep in mind about the figures."""
    _rulebook: Rulebook = field(compare=False)

    @property
    def summary(self) -> str:
        """The finding, in a few plain sentences."""
        raise NotImplementedError

    def _grids(self) -> list[Grid]:
        raise NotImplementedError

    def _csv_frame(self) -> pl.DataFrame:
        raise NotImplementedError

    def _footer(self) -> str:
        return sentences.rules_line(self._rulebook, self.rules.rule, self.as_of, self.ledger)

    def to_csv(self) -> str:
        """Return what `--format csv` prints."""
        frame = self._csv_frame()
        return documents.as_csv([frame.columns, *frame.iter_rows()])

    def _stamped(self, frame: pl.DataFrame) -> pl.DataFrame:
        rulebook = f"{self.rules.name} {self.rules.version}"
        return frame.with_columns(rulebook=pl.lit(rulebook), rule=pl.lit(self.rules.rule))

    def to_dict(self) -> dict[str, Any]:
        """Return what `--format json` prints."""
        return documents.as_dict(self)

    def __repr__(self) -> str:
        return terminal.as_text(self)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        return terminal.lay_out(self.summary, self._grids(), self._footer(), options.max_width)

    def _repr_html_(self) -> str:
        from brierbook.reports.templating import render

        remarks = [*sentences.skipped_line(self.rows), *(note.text for note in self.notes)]
        return render(
            "notebook.html",
            summary=self.summary,
            grids=self._grids(),
            remarks=[*remarks, self._footer()],
        )


@dataclass(frozen=True, repr=False, kw_only=True)
class Scores(_Result):
    """Every forecaster's scorecard, the best first. `scores["name"]` picks one."""

    question_counts: QuestionCounts
    forecasters: tuple[Scorecard, ...]
    groups: tuple[Group, ...]
    """With `by`: scorecards for each combination of values."""
    period: str | None
    boards: tuple[Board, ...]
    """Those that were asked for."""
    details: pl.DataFrame | None = field(compare=False)
    """If asked for: a row for each forecaster and scored question."""
    _scorer: Scorer = field(compare=False)
    _sources: tuple[str, ...] = field(compare=False)
    _populations: Populations | None = field(default=None, compare=False)
    """`None` for files, and for an export's scores.json, whose fields `verify` relies on."""

    def __getitem__(self, name: str) -> Scorecard:
        for card in self.forecasters:
            if card.name == str(name):
                return card
        raise KeyError(name)

    def __contains__(self, name: object) -> bool:
        return any(card.name == str(name) for card in self.forecasters)

    def __len__(self) -> int:
        return len(self.forecasters)

    def __iter__(self) -> Iterator[Scorecard]:
        return iter(self.forecasters)

    @property
    def summary(self) -> str:
        if self.boards and (self.question_counts.scored or self.boards[0].standings):
            return standings.summary(self.boards[0], self._rulebook)
        return sentences.board_summary(self.forecasters, self.question_counts, self._rulebook)

    @property
    def populations(self) -> Populations:
        """Each forecaster's population, by name. Only a ledger knows them."""
        return self._populations or {}

    def to_dict(self) -> dict[str, Any]:
        """Return what `--format json` prints."""
        document = super().to_dict()
        if self._populations is not None:
            in_document(document, self._populations)
        return document

    def to_frame(self) -> pl.DataFrame:
        """Return a row for each forecaster or, with `by`, for each in each group."""
        cards = frames.scorecards(self.groups or [Group({}, self.forecasters)])
        return self._finished(cards, "forecaster")

    def calibration_frame(self) -> pl.DataFrame:
        """Return a row for each forecaster and calibration bin, in each group with `by`."""
        return frames.calibration(self.groups or [Group({}, self.forecasters)])

    def board_frame(self) -> pl.DataFrame:
        """Return a row for each line of each board that was asked for."""
        return self._finished(frames.boards(self.boards), "name")

    def consensus_frame(self, question: str, method: Method = "recency") -> pl.DataFrame:
        """Return a question's consensus over time: of yes, of each option, or as quantiles."""
        check_choice("method", method, get_args(Method))
        story = Story(self._scorer, self._question(question))
        names = self._scorer.book.questions.options.get(story.question, ["yes"])
        if story.kind >= Kind.NUMERIC:
            names = [f"{level:g}" for level in FAN_LEVELS]
        return frames.consensus(story.consensus(method), names, of_dates=story.kind == Kind.DATE)

    def write_report(self, path: str | PathLike[str], *, charts: str | Sequence[str] = ()) -> None:
        """Write the report, as one HTML file that needs no network.

        `charts` names the questions to chart, in place of those with the most forecasts.
        """
        from brierbook.reports.page.report import report_html

        questions = list(map(self._question, [charts] if isinstance(charts, str) else charts))
        html = report_html(self, self._scorer, self._sources, questions)
        Path(path).write_text(html, encoding="utf-8")

    def _footer(self) -> str:
        # The rule that weighs revisions has no part in a board of time-averaged scores.
        rule = None if self.boards and not self.groups and self.details is None else self.rules.rule
        line = sentences.rules_line(self._rulebook, rule, self.as_of, self.ledger)
        return f"{line} Period {self.period}." if self.period else line

    def _finished(self, frame: pl.DataFrame, key: str) -> pl.DataFrame:
        frame = self._stamped(frame)
        return frame if self._populations is None else in_frame(frame, key, self._populations)

    def _question(self, key: str) -> int:
        return find("question", key, self._scorer.book.questions.key)

    def _csv_frame(self) -> pl.DataFrame:
        if sum([self.details is not None, bool(self.boards), bool(self.groups)]) > 1:
            raise UsageError(
                "CSV holds one table. Ask for one of --details, --board and --by, or JSON."
            )
        if self.details is not None:
            return self._finished(self.details, "forecaster")
        return self.board_frame() if self.boards else self.to_frame()

    def _grids(self) -> list[Grid]:
        found = [standings.grid(board, self._rulebook) for board in self.boards if board.standings]
        found = found or card_grids.of_cards(
            self.forecasters, self._rulebook, brief=bool(self.groups)
        )
        found += card_grids.of_groups(self.groups, len(self), self._rulebook)
        if self.details is not None and len(self.details):
            found.append(standings.details_grid(self.details))
        return [in_grid(grid, self.populations) for grid in found]


def with_populations(scores: Scores, people: Iterable[Person]) -> Scores:
    """Say which population each of those who are named belongs to."""
    named = {card.name for card in scores if not card.consensus}
    named |= {row.name for board in scores.boards for row in board.standings if not row.consensus}
    return replace(scores, _populations={p.name: p.population for p in people if p.name in named})


@dataclass(frozen=True, repr=False, kw_only=True)
class Comparison(HeadToHead, _Result):
    """Two forecasters on the clusters that both answered. A negative difference favours `a`."""

    @property
    def summary(self) -> str:
        return sentences.verdict_summary(self)

    def to_frame(self) -> pl.DataFrame:
        """Return the figures as one row."""
        return self._stamped(frames.head_to_head(self))

    def _csv_frame(self) -> pl.DataFrame:
        return self.to_frame()

    def _grids(self) -> list[Grid]:
        return [card_grids.head_to_head(self, self._rulebook)] if self.n else []
