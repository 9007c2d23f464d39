import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from brierbook.scoring.runs import stable_order


@given(st.lists(st.integers(0, 5) | st.integers(0, 2**62)))
def test_stable_order_equals_pythons_sort(keys):
    expected = sorted(range(len(keys)), key=keys.__getitem__)
    assert stable_order(np.array(keys, np.int64)).tolist() == expected
