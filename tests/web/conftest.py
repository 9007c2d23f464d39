import pytest

from tests.sites import serving


@pytest.fixture
def place(request):
    """Most pages are tried on SQLite alone. `on_both` adds PostgreSQL."""
    return request.getfixturevalue(getattr(request, "param", "sqlite"))


@pytest.fixture
def site(new_ledger):
    with serving(new_ledger(shared=True, name="Owner")) as running:
        yield running
