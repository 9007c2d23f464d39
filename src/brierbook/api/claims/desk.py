"""The `Claims` object. Its methods are in the modules beside this one, by subject."""

from typing import Self

from brierbook.api.claims.assisting import Assisting
from brierbook.api.claims.importing import Importing
from brierbook.api.claims.registering import Registering
from brierbook.api.claims.resolving import Resolving
from brierbook.api.claims.reviewing import Reviewing
from brierbook.api.claims.scanning import Scanning
from brierbook.api.claims.scores import Scoring
from brierbook.arena import forecasters, roles


class Claims(Importing, Scanning, Reviewing, Registering, Assisting, Resolving, Scoring):
    """A ledger's public claims, as one person works on them."""

    def for_(self, name: str | None) -> Self:
        """See what a coder or a resolver sees, and enter their work. Its entries say who did."""
        other = type(self)(self._store, self._actor, self._chosen_zone)
        if name is not None:
            with self._store.reading() as view:
                roles.require_proxy(view, self._actor)
                other._proxy_for = forecasters.find(view, name)
        return other
