import pytest


@pytest.fixture
def place(sqlite):
    return sqlite
