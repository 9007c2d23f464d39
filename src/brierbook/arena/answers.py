"""Turn what a user says, or one row of a book, into the value of an entry.

Anything but a yes/no forecast goes through the reader of tables, so that both follow one set of
rules. That is imported late, which keeps the commonest commands quick.
"""

import json
import math
from collections.abc import Mapping, Sequence
from datetime import date, tzinfo
from typing import TYPE_CHECKING, Any, TypeAlias, get_args

from brierbook.arena.outcomes import ANNULMENT
from brierbook.arena.questions import Shape
from brierbook.arena.states import State
from brierbook.arena.values import write_number, write_outcome
from brierbook.arena.wording import checked_name
from brierbook.errors import UsageError
from brierbook.formats.typed.chances import read_chance
from brierbook.ledger.handles import handle
from brierbook.model.records import QuestionType
from brierbook.model.wording import count, listing, quote

if TYPE_CHECKING:
    from brierbook.model.book import Book, Questions

Said: TypeAlias = str | float | Sequence[Any] | Mapping[Any, Any]
TYPES: tuple[QuestionType, ...] = get_args(QuestionType)
"""In the order of a book's `Kind`."""


def shape_of(questions: "Questions", row: int) -> Shape:
    kind, ranges = TYPES[questions.kind[row]], questions.ranges
    if kind == "choice":
        options = questions.options[row]
        return Shape({"type": kind, "options": len(options)}, options)
    if math.isnan(ranges.low[row]):
        return Shape({"type": kind})
    ends = {"min": ranges.low[row], "max": ranges.high[row], "zero_point": ranges.zero_point[row]}
    bounds = {
        **{
            k: write_number(v, is_date=kind == "date") for k, v in ends.items() if not math.isnan(v)
        },
        "open_lower": bool(ranges.open_lower[row]),
        "open_upper": bool(ranges.open_upper[row]),
        "buckets": int(ranges.buckets[row]),
    }
    return Shape({"type": kind, "range": bounds})


def list_of(book: "Book", row: int) -> dict[str, Any]:
    """Write a forecast that holds a list. Quantiles are kept as stated, not as a CDF."""
    forecasts = book.forecasts
    kind = TYPES[book.questions.kind[forecasts.question[row]]]
    if len(levels := forecasts.levels[row]):
        values = [write_number(value, is_date=kind == "date") for value in forecasts.quantiles[row]]
        return {"quantiles": dict(zip(map(write_number, levels), values, strict=True))}
    numbers = forecasts.distribution[row].tolist()
    written = [None if math.isnan(number) else write_number(number) for number in numbers]
    return {"probabilities" if kind == "choice" else "cdf": written}


def outcome_of(questions: "Questions", row: int) -> dict[str, Any] | None:
    if questions.annulled[row]:
        return ANNULMENT
    outcome = float(questions.outcome[row])
    return None if math.isnan(outcome) else write_outcome(outcome, TYPES[questions.kind[row]])


def read_shape(terms: Mapping[str, Any], options: Sequence[str], zone: tzinfo) -> Shape:
    """Read a new question's `type`, options and range."""
    terms = {name: term for name, term in terms.items() if term is not None and term is not False}
    if isinstance(options, str):
        raise UsageError("Give the options as a list.")
    options = [checked_name("option", option) for option in options]
    if len({handle("option", option) for option in options}) < len(options):
        raise UsageError("Two of the options are the same.")
    if not options and terms in ({}, {"type": "binary"}):
        return Shape()
    kind = terms.setdefault("type", "choice" if options else "numeric")
    if options and kind != "choice":
        raise UsageError(f"A {kind} question has no options.")
    if kind in ("binary", "choice") and len(terms) > 1:
        raise UsageError(f"A {kind} question has no range.")
    if len(terms) > 1 and not {"range_min", "range_max"} & terms.keys():
        raise UsageError("Bounds, buckets and a zero point need --min and --max.")
    row = terms | ({"options": json.dumps(options)} if options else {})
    return shape_of(_read(row, zone, "ask the question").questions, 0)


def read_forecast(
    question: State, options: Sequence[str], said: Said, zone: tzinfo
) -> dict[str, Any]:
    if question.type == "binary":
        if isinstance(said, Mapping | list | tuple):
            raise UsageError("A yes/no question takes one probability, such as 70%.")
        return {"probability": write_number(read_chance(said))}  # type: ignore[arg-type]
    cells: dict[str, Any] = {"quantiles": said}
    if question.type == "choice":
        cells = {"probabilities": _in_order(said, options)}
    elif not isinstance(said, str | Mapping):
        cells = {"cdf": said}
    return list_of(_read(_terms(question, options) | cells, zone, "record the forecast"), 0)


def read_result(
    question: State, options: Sequence[str], said: str | float | bool | date, zone: tzinfo
) -> dict[str, Any]:
    book = _read(_terms(question, options) | {"outcome": said}, zone, "record the outcome")
    if (outcome := outcome_of(book.questions, 0)) is None:
        raise UsageError(f"{quote(said)} is not an outcome.")
    # In a table, an outcome that is not listed goes to the catch-all. Here it may be a slip.
    if "option" in outcome and _place(str(said), options) != outcome["option"]:
        raise UsageError(f"{quote(said)} is not one option.")
    return outcome


def _in_order(said: Said, options: Sequence[str]) -> list[float]:
    if isinstance(said, Mapping):
        by_place = {_place(str(name), options): chance for name, chance in said.items()}
        if absent := [quote(name) for place, name in enumerate(options) if place not in by_place]:
            raise UsageError(f"Give a probability for {listing(absent)} too.")
        said = [by_place[place] for place in range(len(options))]
    if isinstance(said, str | int | float) or len(said) != len(options):
        raise UsageError(
            f"The question takes {count(len(options), 'probability', 'probabilities')}, for "
            f"{listing(map(quote, options))}: in that order, or each as OPTION=40%."
        )
    return list(map(read_chance, said))


def _place(name: str, options: Sequence[str]) -> int:
    for spelt in (str.strip, lambda text: " ".join(text.casefold().split())):
        if spelt(name) in (spellings := list(map(spelt, options))):
            return spellings.index(spelt(name))
    raise UsageError(f"{quote(name)} is not among the options {listing(map(quote, options))}.")


def _terms(question: State, options: Sequence[str]) -> dict[str, Any]:
    """Describe a question as a row of a table would."""
    if question.type == "choice":
        return {"type": "choice", "options": json.dumps(options)}
    if question.range_min is None:
        return {"type": question.type}
    bounds = range_of(question) or {}
    return {
        "type": question.type,
        "range_min": bounds.pop("min"),
        "range_max": bounds.pop("max"),
        **bounds,
    }


def range_of(question: State) -> dict[str, Any] | None:
    """Return a question's range as an entry writes it."""
    if question.range_min is None:
        return None
    ends = {"min": question.range_min, "max": question.range_max, "zero_point": question.zero_point}
    is_date = question.type == "date"
    return {
        **{k: write_number(v, is_date=is_date) for k, v in ends.items() if v is not None},
        "open_lower": question.open_lower,
        "open_upper": question.open_upper,
        "buckets": question.buckets,
    }


def _read(row: Mapping[str, Any], zone: tzinfo, doing: str) -> "Book":
    from brierbook.formats.options import ReadOptions
    from brierbook.formats.single import read_row

    return read_row(row, ReadOptions(zone=zone, scale="fraction"), doing=doing)
