"""A ledger's claims with their scores, joined up so that each figure leads to its quotes."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from hashlib import sha256
from typing import TypeVar

from polars import col

from brierbook.arena.claims.books import book_of
from brierbook.arena.claims.dossier import Dossier
from brierbook.model.claims import State
from brierbook.model.dossiers import Coded, Registered, Statement
from brierbook.reports.claims.dossiers import scores_of
from brierbook.rules.claims.rulebook import Term
from brierbook.scoring.claims import merging
from brierbook.scoring.claims.clusters import brier
from brierbook.scoring.claims.scorer import ClaimScorer

_T = TypeVar("_T")
_K = TypeVar("_K")
_OF_STATEMENT = ["position", "person", "said_on", "quote", "link", "sha256", "coded_by"]
_OF_STATEMENT += ["model_labelled", "reason"]
_OF_ITEM = ["event", "deadline", "bin", "second_bin", "asserts", "condition", "tags"]
_OF_LINE = ["probability", "due", "claim_probability", "state", "void", "brier"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Line:
    """An item, with what became of the claim that it is part of."""

    statement: Statement
    item: Coded
    event: Registered
    probability: float
    """The item's own, that the event happens."""
    base_rate: float | None
    market_price: float | None
    claim: int
    claim_probability: float
    due: date
    state: State
    void: str | None
    brier: float | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Cluster:
    """All that one person said of one event."""

    person: str
    event: Registered
    lines: Sequence[Line]
    brier: float | None

    @property
    def claims(self) -> list[Line]:
        """The first line of each claim."""
        return [lines[0] for lines in _grouped(self.lines, lambda line: line.claim).values()]


class Casebook:
    def __init__(self, dossier: Dossier, as_of: date) -> None:
        self.dossier, self.rulebook = dossier, dossier.rulebook
        self.scores = scores_of(dossier, self.rulebook, as_of)
        self.scorer = ClaimScorer(book_of(dossier), self.rulebook, as_of)
        self.cards = {card.name: card for card in self.scores}
        self.speakers = {each.position: each for each in dossier.speakers.values()}
        self.events = {each.position: each for each in dossier.events.values()}
        coded = (each for each in dossier.statements.values() if each.status != "waiting")
        newest = sorted(coded, key=lambda s: (s.said_on or date.min, s.position), reverse=True)
        self.statements = {each.position: each for each in newest}

        lines = list(self._lines())
        self._by_statement = _grouped(lines, lambda line: line.statement.position)
        self._by_claim = _grouped(lines, lambda line: line.claim)
        means = {(p, e): b for p, e, b in self.scorer.clusters["person", "event", "brier"].rows()}
        clusters = [
            Cluster(person=key[0], event=own[0].event, lines=own, brier=means.get(key))
            for key, own in _grouped(lines, lambda at: (at.statement.person, at.event.key)).items()
        ]
        self.said_by = _grouped(newest, lambda statement: statement.person)
        self.clusters_of = _grouped(clusters, lambda cluster: cluster.person)
        self.clusters_on = _grouped(clusters, lambda cluster: cluster.event.position)

    @cached_property
    def areas(self) -> dict[str, Term]:
        """The rulebook's areas and any that imported events name, by their keys in addresses."""
        named = sorted({event.terms.area for event in self.events.values() if event.terms.area})
        others = (Term(name, name, "The rulebook in force does not define it.") for name in named)
        areas = {area_key(area.name): area for area in self.rulebook.areas}
        return areas | {area_key(a.name): a for a in others if area_key(a.name) not in areas}

    def lines_of(self, statement: Statement) -> Sequence[Line]:
        return self._by_statement.get(statement.position, ())

    def merged_with(self, line: Line) -> list[Line]:
        return [other for other in self._by_claim[line.claim] if other is not line]

    def rows_of(self, statement: Statement) -> list[dict[str, object]]:
        """Return a flat row for each of a statement's items, or one row if it has none."""
        lines: Sequence[Line | None] = self.lines_of(statement) or (None,)
        return [
            {name: getattr(statement, name) for name in _OF_STATEMENT}
            | {name: line and getattr(line.item, name) for name in _OF_ITEM}
            | {name: line and getattr(line, name) for name in _OF_LINE}
            for line in lines
        ]

    def _lines(self) -> Iterable[Line]:
        coded = {item.item: (s, item) for s in self.statements.values() for item in s.items}
        claims = self.scorer.claims.select(
            "claim", "state", "void", claim_probability=col("probability"), brier=brier()
        )
        items = self.scorer.items.select(
            *("item", "claim", "due", "base_rate", "market_price"),
            probability=merging.probability(self.rulebook),
        )
        for row in items.join(claims, on="claim", maintain_order="left").iter_rows(named=True):
            statement, item = coded[row.pop("item")]
            yield Line(statement=statement, item=item, event=self.dossier.events[item.event], **row)


def area_key(name: str) -> str:
    """An imported area may be called anything, and must still make a path and a file's name."""
    return name if re.fullmatch("[a-z0-9_]{1,60}", name) else sha256(name.encode()).hexdigest()[:12]


def _grouped(rows: Iterable[_T], key: Callable[[_T], _K]) -> dict[_K, list[_T]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return dict(groups)
