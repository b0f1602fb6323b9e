"""Learns a subtable's grammar from samples of it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import gcd
from typing import NamedTuple

from gamecore._native import usable_instruction_sets
from gamecore._workers import Workers
from gamecore.endgame._storage.syzygy.bulk.grammar import MOST_SYMBOLS, Grammar

_WORTH = 6  # uses in the whole subtable that pay for a symbol's three bytes
_LEAST_SEEN = 4  # in a sample, or the pair may be there by chance
_FIRST_SYMBOLS = 24
_RUNS_IN_PIECE = 16


class Source(NamedTuple):
    """A subtable's entries. `gather` joins the runs of one length that have these starts."""

    gather: Callable[[Sequence[int], int], memoryview]
    entries: int
    values: int  # exact entries are smaller
    maps: tuple[bytes, ...] = ()


class Effort(NamedTuple):
    run: int  # entries that are sampled together
    share: int  # the sample has one entry in so many, within the next two bounds
    least_entries: int
    most_entries: int
    most_symbols: int
    tokens_per_symbol: int  # in the first rounds
    growth: float  # of the number of symbols in a round
    tokens: int  # in a round, at most; a large subtable gets more
    rounds: int  # of that size, after the grammar has stopped growing


TRIAL = Effort(256, 256, 1 << 16, 1 << 22, 256, 6, 2.0, 2000, 2)
FULL = Effort(1024, 8, 1 << 22, 1 << 26, MOST_SYMBOLS, 8, 1.5, 25_000, 3)


class Sample:
    """Pieces that each hold runs from all over the subtable. They are dealt in turn."""

    def __init__(self, source: Source, effort: Effort, workers: Workers) -> None:
        self._source, self._workers = source, workers
        self._run = min(effort.run, source.entries)
        self._runs = source.entries // self._run
        self._runs_in_piece = min(_RUNS_IN_PIECE, self._runs)
        self.piece_size = self._run * self._runs_in_piece
        wanted = min(max(source.entries // effort.share, effort.least_entries), effort.most_entries)
        self.size = max(1, min(source.entries, wanted) // self.piece_size)
        self._step = self._runs * 618_034 // 1_000_000  # the golden ratio spreads any prefix
        while gcd(self._step, self._runs) != 1:
            self._step += 1
        self._pieces: dict[int, memoryview] = {}
        self._dealt = 0

    def piece(self, number: int) -> memoryview:
        if number not in self._pieces:
            runs = range(number * self._runs_in_piece, (number + 1) * self._runs_in_piece)
            starts = [run * self._step % self._runs * self._run for run in runs]
            self._pieces[number] = self._source.gather(starts, self._run)
        return self._pieces[number]

    def parse(self, grammar: Grammar, pieces: int) -> bytes:
        numbers = [(self._dealt + ahead) % self.size for ahead in range(pieces)]
        self._dealt += pieces
        return b"".join(self._workers.map(lambda at: grammar.parse(self.piece(at)), numbers))


def learn(source: Source, effort: Effort, workers: Workers) -> tuple[Grammar, Sample]:
    """Each round parses some pieces, adds the commonest pairs and drops the rarest symbols."""
    sample = Sample(source, effort, workers)
    grammar = Grammar(source.values, sample.piece(0), "avx2" in usable_instruction_sets())
    most = min(MOST_SYMBOLS, source.values + effort.most_symbols)
    half = max(1, sample.size // 2)  # at most, so that the next round can refute this one's finds
    pieces, tokens_per_symbol, rounds_left, largest = 1, effort.tokens_per_symbol, effort.rounds, 0
    while rounds_left:
        tokens = sample.parse(grammar, pieces)
        scale = source.entries / (pieces * sample.piece_size)
        room = int((grammar.size - source.values) * effort.growth) + source.values + _FIRST_SYMBOLS
        grammar.learn(tokens, min(room, most), max(_LEAST_SEEN, int(_WORTH / scale)))
        count = len(tokens) // 2
        affordable = effort.tokens + count * scale / effort.share / effort.rounds
        wanted = min(
            affordable, tokens_per_symbol * (grammar.size - source.values + _FIRST_SYMBOLS)
        )
        if grammar.size < largest + largest // 8:  # only a larger sample can tell more
            tokens_per_symbol *= 2
            rounds_left -= wanted == affordable or pieces >= half
        largest = max(largest, grammar.size)
        pieces = min(half, 4 * pieces, int(wanted * pieces / count)) or 1
    return grammar, sample
