"""The append-only log, and the database that holds it. It knows no kind of entry by name."""
