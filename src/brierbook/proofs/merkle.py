"""The Merkle tree of RFC 6962. Leaves count from 0, and a proof runs from leaf to root."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from hashlib import sha256
from typing import TypeAlias

Span: TypeAlias = range
"""The leaves under one node."""


def leaf_hash(leaf: bytes) -> bytes:
    return sha256(b"\0" + leaf).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()


def joined(peaks: Sequence[bytes]) -> bytes:
    """Return the root over perfect subtrees that stand side by side, the largest first."""
    if not peaks:
        return sha256().digest()
    return reduce(lambda right, left: node_hash(left, right), reversed(peaks))


@dataclass(slots=True)
class Frontier:
    """All that is needed to grow a tree: the roots of its perfect subtrees."""

    size: int = 0
    peaks: list[bytes] = field(default_factory=list)

    @property
    def root(self) -> bytes:
        return joined(self.peaks)

    def copy(self) -> "Frontier":
        return Frontier(self.size, self.peaks.copy())

    def extend(self, hashes: Iterable[bytes], every: int = 64) -> list[tuple[int, int, bytes]]:
        """Add leaves. Return the level, index and hash of the new nodes on `every` nth level."""
        peaks, size, nodes = self.peaks, self.size, []
        for node in hashes:
            size += 1
            level = 0
            while not size >> level & 1:
                node = node_hash(peaks.pop(), node)
                level += 1
                if not level % every:
                    nodes.append((level, (size >> level) - 1, node))
            peaks.append(node)
        self.size = size
        return nodes


def root_of(hashes: Iterable[bytes]) -> bytes:
    frontier = Frontier()
    frontier.extend(hashes)
    return frontier.root


def perfect_parts(span: Span) -> Iterator[tuple[int, int]]:
    """Split a node into perfect subtrees, and give the level and index of each."""
    start = span.start
    while start < span.stop:
        level = (span.stop - start).bit_length() - 1
        yield level, start >> level
        start += 1 << level


def inclusion_spans(index: int, size: int) -> list[Span]:
    """Return the nodes whose hashes prove that a leaf is in a tree.

    >>> inclusion_spans(2, 7)
    [range(3, 4), range(0, 2), range(4, 7)]
    """
    siblings, span = [], range(size)
    while len(span) > 1:
        left, right = _halves(span)
        span, sibling = (left, right) if index in left else (right, left)
        siblings.append(sibling)
    return siblings[::-1]


def consistency_spans(old: int, size: int) -> list[Span]:
    """Return the nodes whose hashes prove that a tree begins with the tree of `old` leaves."""
    if old in (0, size):
        return []
    spans, span = [], range(size)
    while span.stop != old:
        left, right = _halves(span)
        span, sibling = (left, right) if old <= left.stop else (right, left)
        spans.append(sibling)
    # A node that starts at 0 is the old root, which the verifier has.
    return [*spans, span][::-1] if span.start else spans[::-1]


def includes(root: bytes, size: int, index: int, leaf: bytes, proof: Sequence[bytes]) -> bool:
    """Tell whether a proof puts a leaf's hash at `index`. Root and size must be signed as one."""
    if not 0 <= index < size or len(proof) != len(spans := inclusion_spans(index, size)):
        return False
    node = leaf
    for span, sibling in zip(spans, proof, strict=True):
        node = node_hash(sibling, node) if span.start < index else node_hash(node, sibling)
    return node == root


def extends(root: bytes, size: int, old_root: bytes, old: int, proof: Sequence[bytes]) -> bool:
    """Tell whether a proof shows that a tree only added leaves to an older one."""
    if not 0 <= old <= size or len(proof) != len(spans := consistency_spans(old, size)):
        return False
    if not spans:
        return old_root == (root if old else joined([]))
    nodes = list(zip(spans, proof, strict=True))
    before = after = nodes.pop(0)[1] if spans[0].stop == old else old_root
    for span, node in nodes:
        if span.start < old:
            before, after = node_hash(node, before), node_hash(node, after)
        else:
            after = node_hash(after, node)
    return (before, after) == (old_root, root)


def _halves(span: Span) -> tuple[Span, Span]:
    split = 1 << (len(span) - 1).bit_length() - 1
    return span[:split], span[split:]
