"""The parts of a ledger that have methods of their own. Each is loaded when it is first used."""

from typing import TYPE_CHECKING

from brierbook.api.session import Session

if TYPE_CHECKING:
    from brierbook.api.claims.desk import Claims
    from brierbook.api.foresight import Foresight
    from brierbook.api.panel import Panel
    from brierbook.api.resolver import Resolver
    from brierbook.api.storylines import Storylines


class Branches(Session):
    @property
    def claims(self) -> "Claims":
        """What public figures said would happen, and the work of coding and resolving it."""
        from brierbook.api.claims.desk import Claims

        return Claims(self._store, self._actor, self._chosen_zone)

    @property
    def resolver(self) -> "Resolver":
        """Outcomes from public data."""
        from brierbook.api.resolver import Resolver

        return Resolver(self._store, self._actor, self._chosen_zone)

    @property
    def foresight(self) -> "Foresight":
        """Predictions that a pair will appear in a registry."""
        from brierbook.api.foresight import Foresight

        return Foresight(self._store, self._actor, self._chosen_zone)

    @property
    def panel(self) -> "Panel":
        """A house forecaster made of language models."""
        from brierbook.api.panel import Panel

        return Panel(self._store, self._actor, self._chosen_zone)

    @property
    def storylines(self) -> "Storylines":
        """Competing interpretations, and links between questions."""
        from brierbook.api.storylines import Storylines

        return Storylines(self._store, self._actor, self._chosen_zone)
