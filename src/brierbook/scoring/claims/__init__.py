"""The scores of public claims. `ClaimScorer` is the way in."""
