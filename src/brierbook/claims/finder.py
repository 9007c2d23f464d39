"""Sort a document's sentences into candidates and the rest, and check what that misses."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from math import ceil
from typing import TYPE_CHECKING, TypeVar

from brierbook.claims.anchors import is_annual_list
from brierbook.claims.lexicon import phrases
from brierbook.claims.passages import Passage, grammar
from brierbook.claims.readings import Label, Words
from brierbook.claims.sentences import sentences
from brierbook.claims.stated import stated
from brierbook.claims.times import times
from brierbook.errors import UsageError
from brierbook.formats.texts.documents import Document
from brierbook.model.provenance import Provenance
from brierbook.rules.claims.rulebook import ClaimRulebook

if TYPE_CHECKING:
    from brierbook.model.figures import Estimate

_T = TypeVar("_T")
_TAIL = 0.025
_FORWARD = grammar(
    r"\b(?:predict\w*|forecast\w*|foresee|(?:set|poised|bound|due|about|sure|destined) to"
    r"|headed (?:for|to)|mark my words|a matter of time|on the (?:verge|brink|way)|imminent"
    r"|(?:is|are|lies?) ahead|around the corner|days are numbered|doomed|soon|eventually)\b"
)
_AHEAD = grammar(r"(?:\b(?:by|before|within|next|this)\b[\w\s]{1,25}|[0-9]{4}|tomorrow|from now)$")


@dataclass(frozen=True, slots=True)
class Sifted:
    """Every sentence is either a candidate or set aside. Their places are in `document.text`."""

    document: Document
    candidates: tuple[Words, ...]
    set_aside: tuple[Words, ...]
    label: Label = "rule-based"
    provenance: tuple[Provenance, ...] = ()

    @property
    def annual_list(self) -> bool:
        return lists_the_year(self.document)


def sift(document: Document, rulebook: ClaimRulebook) -> Sifted:
    """Propose whatever looks ahead. A coder can turn one down, but never sees one set aside."""
    candidates: list[Words] = []
    set_aside: list[Words] = []
    # A list of predictions often states them bare: “The bridge opens.”
    everything = lists_the_year(document)
    for sentence in sentences(document.text):
        wanted = everything or _looks_ahead(Passage.of(sentence.text), document, rulebook)
        (candidates if wanted else set_aside).append(sentence)
    return Sifted(document, tuple(candidates), tuple(set_aside))


def lists_the_year(document: Document) -> bool:
    return bool(document.published and is_annual_list(document.title, document.published))


def sample(set_aside: Sequence[_T], *, seed: int, share: float) -> list[_T]:
    """Draw the sentences to be read again, and return them in their order.

    They are those with the lowest SHA-256 of `SEED:PLACE`, counting places from 0, so anyone can
    repeat the draw in any language.
    """
    if not 0 <= share <= 1:
        raise UsageError(f"The share to read again must be from 0 to 1, and is {share}.")
    places = sorted(range(len(set_aside)), key=lambda at: sha256(f"{seed}:{at}".encode()).digest())
    return [set_aside[at] for at in sorted(places[: ceil(round(share * len(places), 9))])]


def missed(*, set_aside: int, reread: int, admitted: int) -> "Estimate | None":
    """Estimate the forecasts among all that were set aside: set_aside × admitted / reread.

    Those that were read again are known, and Wilson's 95% interval bounds the share in the rest.
    """
    import numpy as np

    from brierbook.model.figures import Estimate
    from brierbook.scoring.intervals import wilson_interval

    if not reread:
        return None
    share = admitted / reread
    bounds = wilson_interval(np.array([share]), np.array([float(reread)]), _TAIL)
    low, high = (admitted + (set_aside - reread) * float(bound[0]) for bound in bounds)
    return Estimate(set_aside * share, low, high)


def _looks_ahead(sentence: Passage, document: Document, rulebook: ClaimRulebook) -> bool:
    if _FORWARD.search(sentence.text) or phrases(sentence, rulebook):
        return True
    if any(stated(sentence, rulebook)):
        return True
    # A bare month or weekday is more often the last one than the next.
    return (day := document.published) is not None and any(
        time.span and time.span.last > day and _AHEAD.search(sentence.before(time.words.end))
        for time in times(sentence, day)
    )
