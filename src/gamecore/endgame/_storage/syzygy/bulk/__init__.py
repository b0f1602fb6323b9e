"""What it takes to write or load a whole subtable: its order, its grammar and its blocks."""
