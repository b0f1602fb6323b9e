"""Where a position lies in a table, and what its score means."""
