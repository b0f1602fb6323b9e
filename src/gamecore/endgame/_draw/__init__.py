"""Boards and charts as text and as SVG."""
