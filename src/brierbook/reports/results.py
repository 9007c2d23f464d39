"""What `score` and `compare` return. One result feeds every rendering."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl
from rich.console import Console, ConsoleOptions, RenderResult

from brierbook.model.figures import Group, HeadToHead, QuestionCounts, Scorecard
from brierbook.model.intake import Note, RowCounts
from brierbook.reports import documents, frames, grids, sentences, terminal
from brierbook.reports.grids import Grid
from brierbook.rules.rulebook import Rule, Rulebook
from brierbook.scoring.scorer import Scorer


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

    def _footer(self) -> str:
        return sentences.rules_line(self._rulebook, self.rules.rule, self.as_of)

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
    """With `by`: a board for each combination of values."""
    _scorer: Scorer = field(compare=False)
    _sources: tuple[str, ...] = field(compare=False)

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
        return sentences.board_summary(self.forecasters, self.question_counts, self._rulebook)

    def to_frame(self) -> pl.DataFrame:
        """Return a row for each forecaster or, with `by`, for each in each group."""
        return self._stamped(frames.scorecards(self.groups or [Group({}, self.forecasters)]))

    def calibration_frame(self) -> pl.DataFrame:
        """Return a row for each forecaster and calibration bin, in each group with `by`."""
        return frames.calibration(self.groups or [Group({}, self.forecasters)])

    def write_report(self, path: str | PathLike[str]) -> None:
        """Write the report, as one HTML file that needs no network."""
        from brierbook.reports.report import report_html

        html = report_html(self, self._scorer, self._sources)
        Path(path).write_text(html, encoding="utf-8")

    def _grids(self) -> list[Grid]:
        return grids.of_scores(self.forecasters, self.groups, self._rulebook)


@dataclass(frozen=True, repr=False, kw_only=True)
class Comparison(HeadToHead, _Result):
    """Two forecasters on the clusters that both answered. A negative difference favours `a`."""

    @property
    def summary(self) -> str:
        return sentences.verdict_summary(self)

    def to_frame(self) -> pl.DataFrame:
        """Return the figures as one row."""
        return self._stamped(frames.head_to_head(self))

    def _grids(self) -> list[Grid]:
        return [grids.head_to_head(self, self._rulebook)] if self.n else []
