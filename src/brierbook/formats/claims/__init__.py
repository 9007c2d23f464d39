"""Tables of public claims and of their outcomes, to a `ClaimBook`."""
