"""Change an input for the fuzzer.

Most changes of bytes only break the syntax, so two changes in three replace whole values.
"""

import json
import re
from collections.abc import Iterator
from random import Random
from typing import Any

import atheris

_NUMBERS = "0 -1 1 0.5 101% -0.0 1e308 -1e308 1e-320 1e999 1e9999999 NaN inf 2147483648 1/0"
_TIMES = "0001-01-01 9999-12-01 9999-12-31 9999-12-31T23:59:59-23:59 2031-02-30 0000 9999 24:00"
_OTHERS = 'null true NA [] {} [[]] [null] ² ٣ İ ſ ß \u2028 \0 \\ud800 " \n'
_WORDS = [*f"{_NUMBERS} {_TIMES} {_OTHERS}".split(" "), "", " ", "1e" + "9" * 20]
_WORDS += ["9" * digits for digits in (19, 400, 5000)]
_VALUES = [*_WORDS, None, True, 0, -1, 0.5, 2**63, 10**400, 1e308, float("nan"), "\ud800"]
_VALUES += [[], {}, [None], [[]], [{}], {"a": None}, ["a", 1]]
_TOKENS = [re.compile(rb"[\w.]+"), re.compile(rb'[^,;\t\r\n"]+'), re.compile(rb"\d+")]


def mutated(data: bytes, most: int, seed: int) -> bytes:
    random = Random(seed)
    if random.randrange(3) == 0:
        return atheris.Mutate(data, most)
    for _ in range(random.choice([1, 1, 2])):
        changed = _with_other_value(data, random) if random.randrange(4) else None
        data = changed or _with_other_word(data, random)
    return data[:most]


def _with_other_word(data: bytes, random: Random) -> bytes:
    if not (tokens := list(random.choice(_TOKENS).finditer(data))):
        return data
    old = random.choice(tokens)
    new = random.choice([random.choice(_WORDS).encode(), random.choice(tokens)[0]])
    # Some faults show only when a whole column has them.
    if random.randrange(4) == 0:
        return data.replace(old[0], new, 50)
    return data[: old.start()] + new + data[old.end() :]


def _with_other_value(data: bytes, random: Random) -> bytes | None:
    """Replace or drop a value on one line, if that line is JSON."""
    lines = data.split(b"\n")
    at = random.randrange(len(lines))
    try:
        places = list(_places(document := json.loads(lines[at])))
    except (ValueError, RecursionError):
        return None
    if not places:
        return None
    (holder, key), (other, other_key) = random.choices(places, k=2)
    if random.randrange(6) == 0:
        del holder[key]
    else:
        # A copy, or a value could come to hold itself.
        borrowed = json.loads(json.dumps(other[other_key]))
        holder[key] = borrowed if random.randrange(3) == 0 else random.choice(_VALUES)
    lines[at] = json.dumps(document).encode()
    return b"\n".join(lines)


def _places(value: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])
