from datetime import timedelta

import pytest


@pytest.fixture
def place(sqlite):
    return sqlite


@pytest.fixture
def tried(ledger, clock, world):
    """Ask on 3 March 2031, wait, run the resolver, and return the question's attempt."""

    def run(criterion, *, days=60, **terms):
        start = clock.now
        asked = ledger.ask("Will the harbour bridge open?", criterion=criterion, **_CLOSE | terms)
        clock.now = max(clock.now, start.replace(month=3, day=3) + timedelta(days))
        own = [each for each in ledger.resolver.run().attempts if each.question == asked.slug]
        return own[0] if own else None

    return run


_CLOSE = {"closes": "2031-04-30"}
