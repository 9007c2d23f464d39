"""The rulebook for public claims."""
