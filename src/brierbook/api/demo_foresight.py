"""The demonstration's predicted pairs, its registry and its lockbox. All are invented."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import partial
from itertools import product
from random import Random

from brierbook.api.foresight import Foresight

_DRUGS = [f"Examplin {letter}" for letter in "ABCDEFGHJKLM"]
_ILLNESSES = [f"Synthetic fever {number}" for number in range(1, 21)]


def steps(
    start: datetime, author: Foresight, reviewer: Foresight
) -> Iterator[tuple[datetime, Callable[[], object]]]:
    random, pairs = Random(3), list(product(_DRUGS, _ILLNESSES))
    said = random.sample(pairs, 40)
    days = {pair: random.randint(-200, 380) for pair in random.sample(pairs, 40)}
    days |= {pair: random.randint(130, 280) for pair in said[:9]}

    def registry(by: int) -> list[dict[str, object]]:
        return [
            {"record": f"SYN-{place}", "subject": subject, "object": object_}
            | {"registered_at": (start + timedelta(day)).date()}
            for place, ((subject, object_), day) in enumerate(days.items(), 1)
            if day <= by
        ]

    def seal() -> None:
        read_on = (start + timedelta(300)).date()
        author.seal(registry(120), read_on=read_on, title="A synthetic half-year", stamp=False)

    def read_out() -> None:
        reviewer.read_out(reviewer.lockboxes()[0].position, registry(305))

    for place, pair in enumerate(said):
        yield start + timedelta(70 + place), partial(author.predict, *pair)
    yield start + timedelta(120), seal
    yield start + timedelta(305), read_out
    yield start + timedelta(400), partial(reviewer.match, registry(400))
