"""Choice questions: their options, their winners, and forecasts spread over several rows."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from brierbook.formats.cells.answers import UNKNOWN, read_answers
from brierbook.formats.cells.lists import read_names, read_number_lists
from brierbook.formats.drafts import Drafts
from brierbook.formats.facts import Facts
from brierbook.formats.rows import Rows
from brierbook.model.columns import Bools, Floats, Ints, Labels, Ragged, first_rows, occurs
from brierbook.model.intake import Note
from brierbook.model.wording import count, listing, quote
from brierbook.scoring.runs import sum_by

_CATCH_ALL = "other"
# Each option may have been rounded to a whole percent, up to a limit for the whole forecast.
_ROUNDING, _MOST_ROUNDING = 0.005 + 1e-9, 0.05


@dataclass(frozen=True, slots=True)
class OptionLists:
    names: dict[int, tuple[str, ...]]
    """For each choice question: those declared, or else those forecast, with "Other" last."""
    counts: Ints
    """For each question: how many it has."""
    place: Ints
    """For each row: which of them its `option` cell names, or -1."""


def read_options(facts: Facts, is_choice: Bools) -> OptionLists:
    rows, question = facts.rows, facts.question.codes
    option, declared = facts.option, facts.agreed_labels("options")
    on_choice = np.append(is_choice, False)[question]
    names: dict[int, list[str]] = {int(code): [] for code in np.flatnonzero(is_choice)}
    pairs = _pairs(question, option, on_choice)
    for code, name in pairs.distinct:
        names[code].append(name)
    for code, seen in names.items():
        text = declared[code]
        seen[:] = read_names(text) if text else sorted(seen, key=lambda n: n.lower() == _CATCH_ALL)

    counts = np.zeros(facts.size, np.int64)
    counts[list(names)] = list(map(len, names.values()))
    options = {code: tuple(seen) for code, seen in names.items()}
    place = _places(options, pairs)
    rows.skip(
        on_choice & (option.codes >= 0) & (place < 0),
        lambda row: rows.complaint("option", _not_among(options[question[row]]), row),
    )
    rows.skip(
        on_choice & (np.append(counts, 0)[question] < 2),
        "a choice question needs at least two options, on rows or under “options”",
    )
    return OptionLists(options, counts, place)


def read_winners(facts: Facts, options: OptionLists, outcome: Labels, on_choice: Bools) -> Floats:
    """Return the winner that each row states: by name, or by a yes beside its own option."""
    rows, question = facts.rows, facts.question.codes
    said = np.where(on_choice, outcome.spread(read_answers(outcome.names), np.nan), np.nan)
    named = _places(options.names, _pairs(question, outcome, on_choice))

    # Options may themselves be called "yes" or "1", so marks show only by differing between rows.
    yes, no = ((said == mark) & (options.place >= 0) for mark in (1, 0))
    marked = np.zeros(facts.size + 1, np.bool_)
    marked[np.intersect1d(question[yes], question[no])] = True
    marked[question[yes & (named < 0)]] = True
    is_mark = marked[question] & (yes | no)

    unlisted = np.flatnonzero((named < 0) & (said == UNKNOWN))
    others = unlisted[[_has_catch_all(options.names[code]) for code in question[unlisted].tolist()]]
    if len(others):
        named[others] = options.counts[question[others]] - 1
        shown = listing(dict.fromkeys(quote(outcome[row]) for row in others[:100]), most=5)
        rows.notes.append(Note("catch_all", f"Counted these outcomes as “Other”: {shown}."))

    winners = np.where(named >= 0, named, np.where((said == 0) | (said == 1), UNKNOWN, said))
    # While no option has won, some may already be out.
    undecided = (said == 0) & (named < 0) & (options.place >= 0) & ~is_mark
    blank = occurs(question, facts.size, where=on_choice & np.isnan(said))
    winners[undecided & facts.question.spread(blank, False)] = np.nan
    rows.skip(undecided & (winners == UNKNOWN), "no option is marked as the winner")
    winners[is_mark] = np.where(yes, options.place, np.nan)[is_mark]
    rows.skip(
        winners == UNKNOWN,
        lambda row: rows.complaint("outcome", _not_among(options.names[question[row]]), row),
    )
    return winners


def read_choices(
    drafts: Drafts, options: OptionLists, winner: Floats, probability: Floats, on: Bools
) -> None:
    """Read the forecasts on the rows marked `on`: a list in one cell, or a row for each option."""
    rows, question = drafts.rows, drafts.facts.question.codes
    lists, unreadable = read_number_lists(rows.text("probabilities"))
    by_rows = on & (drafts.facts.option.codes >= 0)
    rows.skip(
        on & ~by_rows & unreadable, partial(rows.complaint, "probabilities", "are not numbers")
    )
    rows.skip(on & ~by_rows & (lists.lengths == 0), "it names no option, on a choice question")

    members = np.flatnonzero(by_rows)
    drafts.join(members, options.place[members])
    members, leaders = members[rows.usable[members]], drafts.leaders(by_rows)
    gathered = _blank_lists(options, question[leaders])
    starts = gathered.starts[np.searchsorted(leaders, drafts.leader[members])]
    gathered.values[starts + options.place[members]] = probability[members]
    # An option left out was given no chance, unless a catch-all was there to stand for it.
    covered = ~np.isnan(gathered.values[gathered.starts + gathered.lengths - 1])
    with_catch_all = [code for code, names in options.names.items() if _has_catch_all(names)]
    covered &= np.isin(question[leaders], with_catch_all)
    gathered.values[np.isnan(gathered.values) & ~np.repeat(covered, gathered.lengths)] = 0

    lists, leaders = lists.replacing(leaders, gathered), drafts.leaders(on)
    valid = _normalised(rows, leaders, lists.take(leaders), options.counts[question[leaders]])
    usable = np.flatnonzero(rows.usable[leaders])
    leaders, valid = leaders[usable], valid.take(usable)
    valid = _without_false_gaps(drafts, options, winner, leaders, valid)
    drafts.distribution = drafts.distribution.replacing(leaders, valid)


def _without_false_gaps(
    drafts: Drafts, options: OptionLists, winner: Floats, leaders: Ints, lists: Ragged
) -> Ragged:
    """Give 0 to an option that a forecast leaves out although it was on offer at the time.

    Otherwise leaving options out would let the catch-all's probability win for each of them.
    """
    if not np.isnan(lists.values).any():
        return lists
    owner, place, values = lists.flatten()
    question = drafts.facts.question.codes[leaders][owner]
    made_at = drafts.rows.times["made_at"][leaders]
    when = np.where(np.isnan(made_at), leaders, made_at)[owner]
    option = (np.cumsum(options.counts) - options.counts)[question] + place
    first, last = np.full((2, options.counts.sum()), np.nan)
    priced_at = np.where(np.isnan(values), np.nan, when)
    np.fmin.at(first, option, priced_at)
    np.fmax.at(last, option, priced_at)

    still_offered = (when <= last[option]) | (place == winner[question])
    false_gaps = np.isnan(values) & (when >= first[option]) & still_offered
    if false_gaps.any():
        many = count(len(np.unique(owner[false_gaps])), "forecast")
        text = f"{many} left out an option that others had already forecast, which counts as 0%."
        drafts.rows.notes.append(Note("options", text))
    return Ragged.packed(np.where(false_gaps, 0, values), lists.lengths)


def _blank_lists(options: OptionLists, question: Ints) -> Ragged:
    lengths = options.counts[question]
    return Ragged.packed(np.full(lengths.sum(), np.nan), lengths)


def _normalised(rows: Rows, members: Ints, lists: Ragged, counts: Ints) -> Ragged:
    """Scale each list to sum to 1, and skip the rows whose list is not a distribution."""
    owner, _, values = lists.flatten()
    size = len(members)
    given = ~np.isnan(values)
    total = sum_by(owner, np.where(given, values, 0), size)
    at = partial(np.searchsorted, members)

    rows.skip(
        members[lists.lengths != counts],
        lambda row: (
            f"it has {count(lists.lengths[at(row)], 'probability', 'probabilities')} "
            f"for {count(counts[at(row)], 'option')}"
        ),
    )
    outside = sum_by(owner, (values < 0) | (values > 1), size) > 0
    rows.skip(members[outside], "an option's probability is outside 0 to 1")
    last = np.append(values, np.nan)[np.cumsum(lists.lengths) - 1]
    rows.skip(members[np.isnan(last)], "the last option, the catch-all, has no probability")
    rows.skip(members[sum_by(owner, given, size) < 2], "it covers fewer than two options")
    rows.skip(
        members[np.abs(total - 1) > np.minimum(_ROUNDING * counts, _MOST_ROUNDING)],
        lambda row: f"the options' probabilities sum to {total[at(row)]:.4g}, not 1",
    )
    # Dividing by a sum that is only off in its last bit would turn 0.1 into 0.10000000000000002.
    scaled = rows.usable[members] & (np.abs(total - 1) > 1e-12)
    return Ragged.packed(values / np.where(scaled, total, 1)[owner], lists.lengths)


def _has_catch_all(names: tuple[str, ...]) -> bool:
    return bool(names) and names[-1].lower() == _CATCH_ALL


def _not_among(names: tuple[str, ...]) -> str:
    return f"is not among the options {listing(map(quote, names), most=6)}"


@dataclass(frozen=True, slots=True)
class _Pairs:
    distinct: list[tuple[int, str]]
    """Of question and label, in the order of the input."""
    of_row: Ints
    """Which of them each row has, or -1."""


def _pairs(question: Ints, labels: Labels, on_choice: Bools) -> _Pairs:
    of_row = np.full(len(question), -1, np.int32)
    if len(among := np.flatnonzero(on_choice & (labels.codes >= 0))) == 0:
        return _Pairs([], of_row)
    keys = question[among].astype(np.int64) * len(labels.names) + labels.codes[among]
    distinct = np.sort(pl.Series(keys).unique().to_numpy())
    which = pl.Series(keys).replace_strict(distinct, np.arange(len(distinct))).to_numpy()
    first = first_rows(which, len(distinct))
    order = np.argsort(first)
    heads = among[first[order]]
    pairs = zip(question[heads].tolist(), labels.names.gather(labels.codes[heads]), strict=True)
    of_row[among] = np.argsort(order).take(which)
    return _Pairs(list(pairs), of_row)


def _places(options: dict[int, tuple[str, ...]], pairs: _Pairs) -> Ints:
    """Return which option each row's label names, in any case, or -1."""
    lookups: dict[int, dict[str, int]] = {}
    found = []
    for code, label in pairs.distinct:
        if code not in lookups:
            exact = {name: place for place, name in enumerate(options[code])}
            lookups[code] = {name.lower(): place for name, place in exact.items()} | exact
        name = " ".join(label.split())
        found.append(lookups[code].get(name, lookups[code].get(name.lower(), -1)))
    return np.array([*found, -1], np.int32).take(pairs.of_row)
