from tests.web.conftest import place  # noqa: F401 (SQLite alone, unless a test says otherwise)
