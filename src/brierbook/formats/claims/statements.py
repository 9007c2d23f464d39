"""A table of what people said, in which each row may be coded as an item already."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any

from brierbook.formats.claims.cells import Cells, by_row, spelling
from brierbook.model.claims import Item
from brierbook.model.wording import listing
from brierbook.rules.claims.rulebook import BaseRate, ClaimRulebook, Reason, Term, by_name

_AS_GIVEN = ["person", "event", "said_on", "deadline", "second_bin", "stated_probability"]
_AS_GIVEN += ["base_rate", "base_class", "condition", "market_price"]


@dataclass(frozen=True, slots=True)
class Row:
    """A statement. It is admitted as an `item`, turned away for a `reason`, or not coded yet."""

    line: int
    person: str
    said_on: date
    quote: str | None
    link: str | None
    area: str | None
    coverage: str | None
    item: Item | None
    reason: str | None


def read_rows(cells: Cells, rulebook: ClaimRulebook) -> list[Row]:
    """Return a row for each line, or refuse the table with every line that is at fault."""
    cells.require("person", "said_on", "event|quote")
    if "event" in cells.roles:
        cells.require("bin|phrase|stated_probability")
    rows = []
    line_of: dict[str, int] = {}
    coverage: dict[str, str] = {}
    for line, own in zip(cells.lines, by_row(_columns(cells, rulebook)), strict=True):
        row = _row(line, own, coded="event" in cells.roles)
        if fault := _fault(row):
            cells.fault(line, fault)
        if row.item and (first := line_of.setdefault(row.item.item, line)) != line:
            cells.fault(line, f"its item id is that of line {first}")
        if row.coverage and coverage.setdefault(row.person, row.coverage) != row.coverage:
            cells.fault(line, f"an earlier line gives this person coverage {coverage[row.person]}")
        rows.append(row)
    cells.refuse_faults()
    return rows


def _columns(cells: Cells, rulebook: ClaimRulebook) -> dict[str, list[Any]]:
    bins = {
        word: step.name for step in rulebook.bins for word in (*step.phrases, step.label, step.name)
    }
    tags = {spelling(word): name for word, name in _spellings(rulebook.tags).items()}

    def read_tags(cell: str) -> tuple[str, ...] | None:
        words = [spelling(word.strip()) for word in re.split("[|,;]", cell) if word.strip()]
        return tuple(tags[word] for word in words) if set(words) <= tags.keys() else None

    return {
        **{role: cells.names(role) for role in ("person", "event", "condition", "area")},
        **{role: cells.days(role) for role in ("said_on", "deadline")},
        **{role: cells.one_of(role, bins) for role in ("bin", "second_bin", "phrase")},
        **{
            role: cells.probabilities(role)
            for role in ("stated_probability", "base_rate", "market_price")
        },
        "item": cells.words("item"),
        "quote": cells.verbatim("quote"),
        "link": cells.words("link"),
        "asserts": cells.flags("asserts"),
        "tags": cells.read(
            "tags", read_tags, f"has a tag other than {listing(by_name(rulebook.tags))}"
        ),
        "base_class": cells.one_of("base_class", _spellings(rulebook.base_rates)),
        "coverage": cells.one_of("coverage", _spellings(rulebook.coverage_tiers)),
        "reason": cells.one_of("reason", _spellings(rulebook.reasons)),
    }


def _row(line: int, own: dict[str, Any], *, coded: bool) -> Row:
    item, reason = None, own["reason"]
    if own["event"] and not reason:
        item = Item(
            **{name: own[name] for name in _AS_GIVEN},
            # Items of one day merge in the order of their ids, which is then that of the lines.
            item=own["item"] or f"line-{line:07}",
            bin=own["bin"] or own["phrase"],
            asserts=own["asserts"] is not False,
            tags=own["tags"] or (),
            statement=own["quote"] and f"{own['said_on']} {own['quote']}",
        )
    elif coded:
        reason = reason or "VAGUE"
    facts = {name: own[name] for name in ("person", "said_on", "quote", "link", "area", "coverage")}
    return Row(line=line, item=item, reason=reason, **facts)


def _fault(row: Row) -> str | None:
    if row.person is None or row.said_on is None:
        return f"there is no {'person' if row.person is None else 'said_on'}"
    if (item := row.item) is None:
        return None if row.reason or row.quote else "there is no quote"
    if item.deadline and item.deadline < item.said_on:
        return f"its deadline, {item.deadline}, is before the statement, {item.said_on}"
    if item.bin is None and item.stated_probability is None:
        return "there is no bin, phrase or stated probability"
    return None


def _spellings(rows: Iterable[Term | Reason | BaseRate]) -> dict[str, str]:
    return {word: row.name for row in rows for word in (row.label, row.name)}
