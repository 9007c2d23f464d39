"""The immutable nouns that every other layer shares."""
