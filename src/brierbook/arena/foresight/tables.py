"""The tables of foresight. Names are texts, so pairs are told apart only when they are read."""

from sqlalchemy import BigInteger, Boolean, Column, Double

from brierbook.arena.cuts import provenance
from brierbook.ledger.schema import Position, derived, position

predictions = derived("predictions", *provenance(), Column("forecaster", Position, nullable=False))

surveys = derived(
    "surveys",
    *provenance(),
    Column("through", Position, nullable=False),
    Column("complete", Boolean, nullable=False),
)

sightings = derived(
    "sightings",
    *provenance(),
    Column("prediction", Position, nullable=False),
    Column("earliest", BigInteger),
    Column("similarity", Double),
)

lockboxes = derived("lockboxes", position(), Column("readout", Position))
