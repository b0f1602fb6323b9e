"""Syzygy's files of results (WDL) and of distances to zeroing (DTZ)."""
