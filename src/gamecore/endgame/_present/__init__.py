"""Answers as people and chess programs read them."""
