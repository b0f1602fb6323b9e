"""Positions judged under the fifty-move rule."""
