import pytest
import rfc8785
from hypothesis import example, given
from hypothesis import strategies as st

from brierbook.proofs.canonical import canonical, require_plain

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(1 - 2**53, 2**53 - 1) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(st.characters(codec="ascii")), inner),
)


@given(VALUES)
@example("".join(map(chr, range(0x100))) + "\u2028\ufeff\U0001f600")
def test_bytes_are_those_of_rfc_8785(value):
    require_plain(value)
    assert canonical(value) == rfc8785.dumps(value)


@pytest.mark.parametrize("value", [1.0, [{"p": 1e20}], {"Ａ": 1, "😀": 2}])
def test_what_libraries_write_differently_is_refused(value):
    assert canonical(value) != rfc8785.dumps(value)
    with pytest.raises(ValueError, match="is not"):
        require_plain(value)
