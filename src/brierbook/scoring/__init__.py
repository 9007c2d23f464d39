"""Scores as pure functions of a book and a rulebook: no file, clock or network."""

VERSION = 1
"""Goes up when the same entries and rulebook give another figure, or another set of them."""
