"""The public solve functions, each with the loops that only it needs."""
