"""Score the public claims of a ledger."""

from os import PathLike
from typing import TYPE_CHECKING

from brierbook.api.session import Session, When
from brierbook.arena.claims import checks
from brierbook.arena.cuts import Cut
from brierbook.model.instants import moment
from brierbook.rules.claims.loading import load_claim_rulebook
from brierbook.rules.writing import as_toml

if TYPE_CHECKING:
    from brierbook.reports.claims.results import ClaimScores


class Scoring(Session):
    def score(
        self,
        *,
        rules: str | PathLike[str] | None = None,
        as_of: When | None = None,
        position: int | None = None,
        person: str | None = None,
        details: bool = False,
    ) -> "ClaimScores":
        """Do as `score_claims`, by the rulebook in force unless `rules` names another."""
        from brierbook.arena.claims import reading
        from brierbook.reports.claims.dossiers import scores_of

        with self._store.reading() as view:
            cut = self._cut(view, position, as_of)
            dossier = reading.read(self._gate(view), cut)
            day = moment(view.now if cut.as_of is None else cut.as_of, self._zone(view)).date()
        rulebook = dossier.rulebook if rules is None else load_claim_rulebook(rules)
        return scores_of(dossier, rulebook, day, person=person, details=details)

    def rulebook(self) -> str:
        """Return the rulebook for claims that is in force, as TOML."""
        with self._store.reading() as view:
            return as_toml(checks.in_force(view, Cut.of(view)))
