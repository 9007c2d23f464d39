import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from brierbook.scoring.runs import order_within, stable_order


@given(st.lists(st.integers(0, 5) | st.integers(0, 2**62)))
def test_stable_order_equals_pythons_sort(keys):
    expected = sorted(range(len(keys)), key=keys.__getitem__)
    assert stable_order(np.array(keys, np.int64)).tolist() == expected


@given(
    st.lists(
        st.tuples(st.integers(0, 3), st.sampled_from([0, 1e-20, 2e-20]) | st.floats(-1e9, 1e9)),
        min_size=1,
    )
)
def test_order_within_equals_pythons_sort(pairs):
    groups, values = map(np.array, zip(*pairs, strict=True))
    assert order_within(groups, values * 1.0).tolist() == sorted(
        range(len(pairs)), key=pairs.__getitem__
    )
