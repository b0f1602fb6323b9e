"""Finds, builds and checks stored tables."""
