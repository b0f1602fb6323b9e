"""Compresses and decompresses whole Syzygy subtables.

To write one, `entries` says what to store for each score, `orders` picks the order of the index,
and `arrays` gathers the entries in that order. Then `learning` finds a grammar, and `coding` parses
the entries with it and packs the Huffman codes into blocks. docs/syzygy.md has an outline.
"""
