"""The private parts of graph that other packages may use."""

from gamecore.graph import _files as files

__all__ = ["files"]
