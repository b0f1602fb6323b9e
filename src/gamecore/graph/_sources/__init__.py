"""The ways in which a game can be given."""
