import json

import pytest

from brierbook.proofs import merkle
from tests.naive import merkle_root


def proof(hashes, spans):
    return [merkle_root(hashes[span.start : span.stop]) for span in spans]


LEAVES = [merkle.leaf_hash(bytes([n])) for n in range(33)]


@pytest.fixture(scope="module")
def vectors(data):
    return json.loads((data / "proofs" / "merkle_vectors.json").read_text())


def test_published_vectors(vectors):
    hashes = [merkle.leaf_hash(bytes.fromhex(leaf)) for leaf in vectors["leaves"]]
    assert [each.hex() for each in hashes] == vectors["leaf_hashes"]
    roots = [merkle.root_of(hashes[:size]) for size in range(9)]
    assert [root.hex() for root in roots] == vectors["roots_by_size"]
    assert len(vectors["inclusion"]) == len(vectors["consistency"]) == 36
    for case in vectors["inclusion"]:
        index, size, path = case["index"], case["size"], list(map(bytes.fromhex, case["proof"]))
        assert proof(hashes, merkle.inclusion_spans(index, size)) == path
        assert merkle.includes(roots[size], size, index, hashes[index], path)
    for case in vectors["consistency"]:
        old, size, path = (
            case["old_size"],
            case["new_size"],
            list(map(bytes.fromhex, case["proof"])),
        )
        assert proof(hashes, merkle.consistency_spans(old, size)) == path
        assert merkle.extends(roots[size], size, roots[old], old, path)


def test_a_frontier_grows_the_same_tree_in_any_steps():
    frontier = merkle.Frontier()
    for start, stop in [(0, 0), (0, 1), (1, 7), (7, 16), (16, 33)]:
        frontier.extend(LEAVES[start:stop])
        assert frontier.root == merkle_root(LEAVES[:stop])


def spoiled(path):
    yield [*path, bytes(32)]
    for place in range(len(path)):
        yield path[:place] + path[place + 1 :]
        yield [bytes(32) if at == place else node for at, node in enumerate(path)]


@pytest.mark.parametrize("size", [1, 2, 3, 7, 8, 13, 33])
def test_only_the_true_proof_holds(size):
    root = merkle_root(LEAVES[:size])
    for index in range(size):
        path = proof(LEAVES, merkle.inclusion_spans(index, size))
        assert merkle.includes(root, size, index, LEAVES[index], path)
        assert not merkle.includes(root, size, index + 1, LEAVES[index], path)
        assert not any(merkle.includes(root, size, index, LEAVES[index], p) for p in spoiled(path))
    for old in range(size + 1):
        path, before = proof(LEAVES, merkle.consistency_spans(old, size)), merkle_root(LEAVES[:old])
        assert merkle.extends(root, size, before, old, path)
        assert not merkle.extends(root, size, bytes(32), old, path)
        assert not any(merkle.extends(root, size, before, old, p) for p in spoiled(path))
