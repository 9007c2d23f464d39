"""The demo's public claims: two invented columnists, two coders and a blind resolver."""

from collections.abc import Callable, Iterator
from datetime import date, datetime, timedelta
from functools import partial
from random import Random

from brierbook.api.claims.desk import Claims

_WORKS = (
    *("bridge", "tunnel", "library", "stadium", "ferry pier", "tram line", "clinic", "museum"),
    *("market hall", "swimming pool", "cycle path", "school"),
)
_BOLD, _WARY = "Bold columnist (synthetic)", "Wary columnist (synthetic)"
_EVIDENCE = "A seeded random number"


def steps(
    start: datetime, first: Claims, second: Claims, resolver: Claims
) -> Iterator[tuple[datetime, Callable[[], object]]]:
    """Give what is to be done, and when."""
    random = Random(8)

    def take_in(person: str, words: str, key: str, day: date, *, finish: bool) -> None:
        quote = f"The new {key} {words} within 3 months."
        at = first.add(person, quote, said_on=day).position
        first.admit(at, key)
        if finish:
            second.admit(at, key)

    def decline(day: date) -> None:
        at = first.add(_BOLD, "This is a game changer for the town.", said_on=day).position
        for coder in (first, second):
            coder.decline(at, "VAGUE")
        first.reply(at, "I stand by every synthetic word.")

    for person in (_BOLD, _WARY):
        yield start, partial(first.person, person, coverage="A")
    yield start, partial(decline, start.date())
    for number, key in enumerate(_WORKS):
        when, opens = start + timedelta(10 + 26 * number), random.random() < 0.5
        terms = {"area": "society", "template": "milestone", "source": _EVIDENCE}
        yield when, partial(first.register, key, f"The synthetic {key} opens.", **terms)
        wary = "will probably open" if opens == (random.random() < 0.8) else "is unlikely to open"
        for person, words in ((_BOLD, "will open"), (_WARY, wary)):
            # The last ones are left in the second coder's queue.
            yield when, partial(take_in, person, words, key, when.date(), finish=key != _WORKS[-1])
        answer, day = ("yes", when.date() + timedelta(40)) if opens else ("no", None)
        if key != _WORKS[-1]:
            look_up = partial(resolver.resolve, key, answer, on=day, evidence=_EVIDENCE)
            yield when + timedelta(95), look_up
