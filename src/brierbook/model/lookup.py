"""Find what a user named, or say what they may have meant."""

from collections.abc import Collection
from difflib import get_close_matches
from typing import TYPE_CHECKING

from brierbook.errors import UsageError
from brierbook.model.wording import listing, quote

if TYPE_CHECKING:
    import polars as pl

_MOST_COMPARED = 20_000


def find(what: str, name: object, names: "pl.Series") -> int:
    """Return the place of a name, in any case if that leaves no doubt."""
    wanted = " ".join(str(name).split())
    for matches in (names == wanted, names.str.to_lowercase() == wanted.lower()):
        if matches.sum() == 1:
            return int(matches.arg_true()[0])
    known = names.head(_MOST_COMPARED).to_list()
    near = get_close_matches(wanted, known)
    hint = f"Did you mean {quote(near[0])}?" if near else f"There are {listing(map(quote, known))}."
    raise UsageError(f"There is no {what} {quote(name)}. {hint}")


def check_choice(name: str, given: object, choices: Collection[str]) -> None:
    if given is not None and given not in choices:
        raise UsageError(f"{name} must be {listing(choices, last='or')}, not {quote(given)}.")
