"""From the codings of a statement to the items that are scored."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import zip_longest

from brierbook.model.dossiers import Coded, Coding, Finding
from brierbook.model.months import add_months
from brierbook.rules.claims.rulebook import ClaimRulebook

AMBIGUOUS = "AMBIGUOUS"


def settle(
    codings: Sequence[Coding], rulebook: ClaimRulebook
) -> tuple[str | None, tuple[Coded, ...]]:
    """Return why a statement is not admitted, as either coder may say, or else its items."""
    if reasons := [coding.reason for coding in codings if coding.reason]:
        return reasons[0], ()
    if len(codings) == 1:
        return None, codings[0].items
    return None, tuple(_merged(a, b, rulebook) for a, b in pairs(*codings))


def pairs(first: Coding, second: Coding) -> list[tuple[Coded | None, Coded | None]]:
    """Set each item beside the other coder's: the same one, else one on its event, else any."""
    found: list[tuple[Coded | None, Coded | None]] = []
    left, right = list(first.items), list(second.items)
    for alike in (agree, lambda a, b: a.event == b.event):
        for item in left.copy():
            if match := next((other for other in right if alike(item, other)), None):
                found.append((item, match))
                left.remove(item)
                right.remove(match)
    return found + list(zip_longest(left, right))


def agree(a: Coded, b: Coded) -> bool:
    return (a.event, a.condition, a.deadline) == (b.event, b.condition, b.deadline)


def due_on(item: Coded, said_on: date, rulebook: ClaimRulebook) -> date:
    return item.deadline or add_months(said_on, rulebook.windows.undated_months)


def tagged(item: Coded, fixed_on: date, due: date, finding: Finding | None) -> Coded:
    """Add the tags that follow from an item, given the day on which the log had all its terms.

    It is prospective if by then its deadline had not come, and its event had not happened.
    """
    known_on = due
    if finding and finding.state == "occurred":
        known_on = min(due, finding.happened_on or date.min)
    is_early = fixed_on < known_on and "retrospective" not in item.tags
    tags = {*item.tags, "prospective" if is_early else "retrospective"}
    tags |= set() if item.asserts else {"denial"}
    tags |= set() if item.stated_probability is None else {"stated_number"}
    return replace(item, tags=tuple(sorted(tags)))


def _merged(a: Coded | None, b: Coded | None, rulebook: ClaimRulebook) -> Coded:
    if not (a and b and agree(a, b)):
        return replace(next(item for item in (a, b) if item), void=AMBIGUOUS)
    second = b.bin
    if second and a.asserts != b.asserts:
        # One item has one side, and denying the likeliest bin is asserting the least likely.
        names = [each.name for each in rulebook.bins]
        second = names[-1 - names.index(second)]
    return replace(
        a,
        second_bin=None if second == a.bin or a.bin is None else second,
        tags=tuple(sorted({*a.tags, *b.tags})),
    )
