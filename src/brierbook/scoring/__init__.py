"""Scores as pure functions of a book and a rulebook: no file, clock or network."""
