"""The site. A page parses, calls and renders. It has no rules and no SQL."""
