"""The `Ledger` object. Its methods are in the modules beside this one, by subject."""

from datetime import tzinfo
from typing import Self

from brierbook.api.branches import Branches
from brierbook.api.feedback import Feedback
from brierbook.api.moving import Moving
from brierbook.api.proving import Proving
from brierbook.api.recording import Recording
from brierbook.api.resolving import Resolving
from brierbook.arena.catalogue import KINDS
from brierbook.arena.forecasters import ME
from brierbook.arena.founding import intentions
from brierbook.ledger.locations import Location, database_at
from brierbook.ledger.store import Clock, Store, real_clock
from brierbook.model.instants import read_zone


class Ledger(Recording, Resolving, Feedback, Moving, Proving, Branches):
    """A record of forecasts that cannot be quietly rewritten. It acts as the ledger's owner.

    `location` is a path or a postgresql:// URL: by default `BRIERBOOK_LEDGER`, or else the personal
    ledger. One is made there if there is none, unless `create` is false. `timezone` overrides the
    ledger's own zone, and `patience` is how many seconds to wait for another writer.
    """

    def __init__(
        self,
        location: Location | None = None,
        *,
        create: bool = True,
        timezone: str | tzinfo | None = None,
        clock: Clock = real_clock,
        patience: float = 10,
    ) -> None:
        self._chosen_zone = None if timezone is None else read_zone(timezone)
        store = Store(database_at(location, patience), KINDS, clock)
        self._store = store.open(intentions if create else None)

    @classmethod
    def create(
        cls,
        location: Location | None = None,
        *,
        shared: bool = False,
        timezone: str | None = None,
        name: str = ME,
        clock: Clock = real_clock,
    ) -> Self:
        """Make a new ledger, by default in this computer's zone. `name` is the owner's."""
        secrets = intentions(timezone=timezone, shared=shared, name=name)
        Store(database_at(location), KINDS).create(secrets).close()
        return cls(location, clock=clock)

    @property
    def location(self) -> str:
        """The path, or the URL without its password."""
        return self._store.database.name

    def close(self) -> None:
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return f"Ledger({self.location!r})"
