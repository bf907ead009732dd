"""One person's history, in SQLite."""
