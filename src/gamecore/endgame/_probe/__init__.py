"""What the tables say of a single position, and which move to play in it."""
