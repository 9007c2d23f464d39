"""Controls for a lockbox: the same subjects and objects, paired anew.

A plain shuffle is no fair control. Whoever pairs busy subjects with busy objects beats it without
any foresight. So two predictions swap objects only if their subjects, or else their objects, have
about as many records as each other, which leaves the expected number of chance hits as it was.
"""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from hashlib import sha256
from typing import TypeAlias

Names: TypeAlias = tuple[str, str]
_ROUNDS = 40


def partners(
    pairs: Sequence[Names], real: Container[Names], records: Sequence[Mapping[str, int]], seed: str
) -> dict[int, int]:
    """Return, by place, the pair whose object each pair's control takes. Some may find none.

    No control is a `real` pair, or another control. `records` counts those of each subject, and
    then those of each object.
    """
    found: dict[int, int] = {}
    controls: set[Names] = set()
    for round_ in range(_ROUNDS):
        side, alike = round_ % 2, defaultdict[int, list[int]](list)
        free = (place for place in range(len(pairs)) if place not in found)
        # A hash shuffles in the same way in every version of every language.
        for place in sorted(free, key=lambda n: sha256(f"{seed} {round_} {n}".encode()).digest()):
            alike[records[side].get(pairs[place][side], 0).bit_length()].append(place)
        for a, b in (
            two for own in alike.values() for two in zip(own[::2], own[1::2], strict=False)
        ):
            swapped = (pairs[a][0], pairs[b][1]), (pairs[b][0], pairs[a][1])
            if not any(each in real or each in controls for each in swapped):
                found |= {a: b, b: a}
                controls.update(swapped)
    return found
