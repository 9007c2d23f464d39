import pytest

from tests.claims_ledgers import newsroom, register


@pytest.fixture
def place(request):
    """Most rules are tried on SQLite alone. `on_both` adds PostgreSQL."""
    return request.getfixturevalue(getattr(request, "param", "sqlite"))


@pytest.fixture
def desk(ledger):
    """That of a journalist who works alone, with one event."""
    register(ledger.claims)
    return ledger.claims


@pytest.fixture
def room(ledger, desk):
    return newsroom(ledger)
