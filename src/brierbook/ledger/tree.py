"""The log's Merkle tree, of which only every fourth level is stored.

That is one row for 15 entries, and any proof takes two queries whatever the log's size.
"""

from collections.abc import Sequence

from sqlalchemy import Connection, select

from brierbook.errors import ProofError
from brierbook.ledger.schema import entries, nodes
from brierbook.proofs.merkle import Frontier, Span, joined, leaf_hash, perfect_parts, root_of

_STORED = 4


def grow(frontier: Frontier, leaves: Sequence[bytes]) -> list[tuple[int, bytes]]:
    """Add leaves to a frontier, and return the new rows of `nodes`."""
    new = frontier.extend(map(leaf_hash, leaves), _STORED)
    return [(_id(level, index), node) for level, index, node in new]


def hashes(connection: Connection, spans: Sequence[Span]) -> list[bytes]:
    """Return the hash of each of some nodes."""
    stored = [[_stored(*part) for part in perfect_parts(span)] for span in spans]
    wanted = {node for parts in stored for part in parts for node in part}
    positions = [node + 1 for node in wanted if node < _id(1, 0)]
    leaves = select(entries.c.position, entries.c.leaf).where(entries.c.position.in_(positions))
    found = {at - 1: leaf_hash(leaf.encode()) for at, leaf in connection.execute(leaves)}
    found.update(connection.execute(select(nodes).where(nodes.c.id.in_(wanted))).all())
    if len(found) < len(wanted):
        raise ProofError("Part of the ledger's tree is missing. Run `brierbook verify`.")
    return [joined([root_of(map(found.__getitem__, part)) for part in parts]) for parts in stored]


def _stored(level: int, index: int) -> range:
    """Return the ids of the nearest stored nodes at or under a node."""
    below = level % _STORED
    return range(_id(level - below, index << below), _id(level - below, index + 1 << below))


def _id(level: int, index: int) -> int:
    return level << 48 | index
