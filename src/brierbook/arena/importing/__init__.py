"""Bring a table that has been read into a ledger, adding only what is new."""
