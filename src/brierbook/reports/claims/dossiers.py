"""The scores of a ledger's claims, with what a reader should know of how they were coded."""

from collections.abc import Iterable, Iterator
from datetime import date

from brierbook.arena.claims.books import book_of
from brierbook.arena.claims.dossier import Dossier
from brierbook.errors import RulebookError
from brierbook.model.dossiers import Statement
from brierbook.model.intake import Note
from brierbook.model.wording import count, listing
from brierbook.reports.claims.results import ClaimScores
from brierbook.rules.claims.rulebook import ClaimRulebook, by_name


def scores_of(
    dossier: Dossier,
    rulebook: ClaimRulebook,
    as_of: date,
    *,
    person: str | None = None,
    details: bool = False,
) -> ClaimScores:
    book = book_of(dossier)
    used = {*book.items["bin"], *book.items["second_bin"]} - {None}
    if lacking := sorted(used - by_name(rulebook.bins).keys()):
        raise RulebookError(f"The ledger uses bins that this rulebook lacks: {listing(lacking)}.")
    return ClaimScores.of(
        book,
        rulebook,
        as_of,
        position=dossier.position,
        notes=list(disclosures(dossier.statements.values())),
        person=person,
        details=details,
    )


def disclosures(statements: Iterable[Statement]) -> Iterator[Note]:
    """Say where a record falls short of two people coding each statement apart."""
    statements = list(statements)
    coded = [each for each in statements if each.status != "waiting"]

    def some(n: int) -> str:
        if n == len(coded):
            return "Every statement was"
        return f"{n:,} of {len(coded):,} statements {'was' if n == 1 else 'were'}"

    if n := sum(each.coded_by == "one_coder" for each in coded):
        yield Note("one_coder", f"{some(n)} read by one coder, whom no second coder checked.")
    if n := sum(each.coded_by == "import" for each in coded):
        text = "imported already coded, so the ledger cannot vouch that the coding was blind."
        yield Note("imported", f"{some(n)} {text}")
    if n := sum(each.model_labelled for each in coded):
        yield Note("model_labelled", f"{some(n)} model-labelled: a language model was a coder.")
    if n := len(statements) - len(coded):
        yield Note("waiting", f"{count(n, 'statement is', 'statements are')} still to be coded.")
