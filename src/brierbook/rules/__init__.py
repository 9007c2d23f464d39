"""Rulebooks: the thresholds and constants behind every score, as versioned TOML."""
