from types import SimpleNamespace

import pytest

from tests.sites import TERMS

SHAPES = {
    "rain": {},
    "drink": {"options": ["tea", "juice", "water"]},
    "cups": {"range_min": 0, "range_max": 100, "open_upper": True},
    "launch": {"type": "date", "range_min": "2031-03-04", "range_max": "2032-03-04"},
    "goals": {"type": "discrete", "range_min": 0, "range_max": 20},
    "visits": {"range_min": 1, "range_max": 10_000, "zero_point": 0, "open_upper": True},
}


@pytest.fixture
def five_types(site):
    """Ask a question of each type, and one on a log scale, in a tournament named Bot Cup."""
    admin = site.token(site.admin)
    cup = admin.post("/tournaments", {"name": "Bot Cup", "entrants": "all"})["position"]
    asked = {
        slug: site.ledger.ask(f"{slug}?", slug=slug, tournament=cup, **TERMS | shape).position
        for slug, shape in SHAPES.items()
    }
    return SimpleNamespace(admin=admin, cup=cup, asked=asked)
