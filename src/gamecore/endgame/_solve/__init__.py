"""Retrograde analysis of one ending."""
