"""Numbered positions, their moves, and retrograde analysis."""
