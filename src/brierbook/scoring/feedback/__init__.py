"""Seldon Vault's loop from accuracy to the next forecast, as pure functions."""
