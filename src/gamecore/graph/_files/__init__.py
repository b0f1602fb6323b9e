"""Games in files: a parser for each format."""
