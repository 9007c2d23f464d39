"""Names and free texts: checked on the way in, and looked up on the way out."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from sqlalchemy import Executable, func, null, select, true, union_all

from brierbook.arena.cuts import Cut
from brierbook.arena.tables import questions, revisions
from brierbook.errors import TooLargeError, UsageError, about
from brierbook.ledger.erasure import erasures
from brierbook.ledger.handles import tidy
from brierbook.ledger.schema import texts
from brierbook.ledger.view import BATCH, View, batches, many
from brierbook.model.wording import ERASED

_LONGEST_NAME, _LONGEST_TEXT, _SLUG = 1_000, 100_000, 32


def checked_name(what: str, name: object, most: int = _LONGEST_NAME) -> str:
    """Return one line of text that is not empty."""
    line = tidy(checked_text(what, name, most) or "")
    if not line:
        with about(what):
            raise UsageError(f"The {what} is empty.")
    return line


def checked_text(what: str, text: object, most: int = _LONGEST_TEXT) -> str | None:
    with about(what):
        if text is not None and not isinstance(text, str):
            raise UsageError(f"The {what} must be text, not {type(text).__name__}.")
        if text and len(text) > most:
            raise TooLargeError(f"The {what} has {len(text):,} characters. The limit is {most:,}.")
    return (text or "").strip() or None


def slug_of(title: str) -> str:
    """Make a short name from the first words of a title.

    >>> slug_of("Will we ship by Friday?"), slug_of("Café à 3,50 €?"), slug_of("???")
    ('we-ship-by-friday', 'cafe-a-3-50', 'question')
    """
    plain = re.sub(r"['’\u0300-\u036f]", "", unicodedata.normalize("NFKD", title.lower()))
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", plain).removeprefix("will "))
    slug = "-".join(words) + "-"
    return (slug[: _SLUG + 1].rpartition("-")[0] or slug[:_SLUG]).strip("-") or "question"


def texts_of(view: View, positions: Collection[int], field: str) -> dict[int, str]:
    found: dict[int, str] = {}
    for batch in batches(iter(positions)):
        rows = select(texts.c.position, texts.c.text).where(texts.c.position.in_(batch))
        found.update(view.connection.execute(rows.where(texts.c.field == field)).all())
    return found


@dataclass(slots=True)
class Wording:
    """A question's texts, as they were last revised."""

    position: int
    texts: dict[str, str] = field(default_factory=dict)
    erased: set[str] = field(default_factory=set)
    reworded: bool = False
    """A revision changed what it asks."""

    @property
    def slug(self) -> str:
        return self.texts.get("slug", f"@{self.position}")

    @property
    def title(self) -> str:
        return ERASED if "title" in self.erased else self.texts.get("title", self.slug)

    @property
    def lost_its_terms(self) -> bool:
        """What it asked can no longer be read in full."""
        asks = {"title", "criteria"} | (set() if "title" in self.texts else {"slug"})
        return any(name in asks or name.startswith("option.") for name in self.erased)

    def options(self, number: int) -> tuple[str, ...]:
        return tuple(self.texts.get(f"option.{n}", f"[erased {n + 1}]") for n in range(number))


def wordings(view: View, cut: Cut, among: Collection[int]) -> Mapping[int, Wording]:
    """Return the wording of some questions. What is erased is gone at every cut."""
    found = {position: Wording(position) for position in among}
    if not found:
        return found
    # For a third of all questions, one pass over them is quicker than looking each up.
    every = select(func.count()).select_from(questions)
    few = len(found) <= BATCH or 3 * len(found) < (view.connection.scalar(every) or 0)
    given = cut.bindings | ({"among": list(found)} if few else {})
    rows = _query(cut.as_of is not None, cut.retracted, few)
    for position, question, name, text in view.connection.execute(rows, given):
        if (own := found.get(question)) and text is None:
            own.erased.add(name)
        elif own:
            own.texts[name] = text
            own.reworded |= position != question and name in ("title", "criteria")
    return found


@lru_cache(maxsize=16)
def _query(has_time: bool, retracted: tuple[int, ...], few: bool) -> Executable:
    """Select each text in order, with none for one that is erased. It is slow to build."""
    cut = Cut.unbound(has_time=has_time, retracted=retracted)
    among, parts = many("among"), []
    for at, question, kept in (
        (questions.c.position, questions.c.position, true()),
        (revisions.c.position, revisions.c.question, cut.keeps(revisions)),
    ):
        own = select(at.label("at"), question.label("question"))
        own = own.where(kept, question.in_(among) if few else true())
        parts += [
            own.add_columns(texts.c.field, texts.c.text).join_from(
                at.table, texts, texts.c.position == at
            ),
            own.add_columns(erasures.c.field, null()).join_from(
                at.table, erasures, erasures.c.target == at
            ),
        ]
    return union_all(*parts).order_by("at")
