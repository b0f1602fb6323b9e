"""Learns a subtable's grammar from samples of it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import gcd
from typing import NamedTuple

from gamecore._native import usable_instruction_sets
from gamecore._workers import Workers
from gamecore.endgame._storage.syzygy.bulk.grammar import MOST_SYMBOLS, Grammar

_BREAK_EVEN_USES = 6  # uses in the whole subtable that pay for a symbol's three bytes
_LEAST_SEEN = 4  # in a sample, or the pair may be there by chance
_FIRST_SYMBOLS = 24
_RUNS_IN_SEGMENT = 16


class EntrySource(NamedTuple):
    """A subtable's entries. `gather` joins the runs of one length that have these starts."""

    gather: Callable[[Sequence[int], int], memoryview]
    entries: int
    values: int  # exact entries are smaller
    maps: tuple[bytes, ...] = ()


class Budget(NamedTuple):
    run: int  # entries that are sampled together
    share: int  # the sample has one entry in so many, within the next two bounds
    least_entries: int
    most_entries: int
    most_symbols: int
    tokens_per_symbol: int  # in the first rounds
    growth: float  # of the number of symbols in a round
    tokens: int  # in a round, at most; a large subtable gets more
    rounds: int  # of that size, after the grammar has stopped growing


TRIAL = Budget(256, 256, 1 << 16, 1 << 22, 256, 6, 2.0, 2000, 2)
FULL = Budget(1024, 8, 1 << 22, 1 << 26, MOST_SYMBOLS, 8, 1.5, 25_000, 3)


class Sample:
    """Pieces that each hold runs from all over the subtable. They are dealt in turn."""

    def __init__(self, source: EntrySource, budget: Budget, workers: Workers) -> None:
        self._source, self._workers = source, workers
        self._run = min(budget.run, source.entries)
        self._runs = source.entries // self._run
        self._runs_in_segment = min(_RUNS_IN_SEGMENT, self._runs)
        self.segment_size = self._run * self._runs_in_segment
        wanted = min(max(source.entries // budget.share, budget.least_entries), budget.most_entries)
        self.size = max(1, min(source.entries, wanted) // self.segment_size)
        self._step = self._runs * 618_034 // 1_000_000  # the golden ratio spreads any prefix
        while gcd(self._step, self._runs) != 1:
            self._step += 1
        self._segments: dict[int, memoryview] = {}
        self._next_segment = 0

    def segment(self, number: int) -> memoryview:
        if number not in self._segments:
            runs = range(number * self._runs_in_segment, (number + 1) * self._runs_in_segment)
            starts = [run * self._step % self._runs * self._run for run in runs]
            self._segments[number] = self._source.gather(starts, self._run)
        return self._segments[number]

    def parse(self, grammar: Grammar, segments: int) -> bytes:
        numbers = [(self._next_segment + ahead) % self.size for ahead in range(segments)]
        self._next_segment += segments
        return b"".join(self._workers.map(lambda at: grammar.parse(self.segment(at)), numbers))


def learn(source: EntrySource, budget: Budget, workers: Workers) -> tuple[Grammar, Sample]:
    """Each round parses some segments, adds the commonest pairs and drops the rarest symbols."""
    sample = Sample(source, budget, workers)
    grammar = Grammar(source.values, sample.segment(0), "avx2" in usable_instruction_sets())
    most = min(MOST_SYMBOLS, source.values + budget.most_symbols)
    half = max(1, sample.size // 2)  # at most, so that the next round can refute this one's finds
    segments, tokens_per_symbol, rounds_left, largest = (
        1,
        budget.tokens_per_symbol,
        budget.rounds,
        0,
    )
    while rounds_left:
        tokens = sample.parse(grammar, segments)
        scale = source.entries / (segments * sample.segment_size)
        room = int((grammar.size - source.values) * budget.growth) + source.values + _FIRST_SYMBOLS
        grammar.learn(tokens, min(room, most), max(_LEAST_SEEN, int(_BREAK_EVEN_USES / scale)))
        count = len(tokens) // 2
        affordable = budget.tokens + count * scale / budget.share / budget.rounds
        wanted = min(
            affordable, tokens_per_symbol * (grammar.size - source.values + _FIRST_SYMBOLS)
        )
        if grammar.size < largest + largest // 8:  # only a larger sample can tell more
            tokens_per_symbol *= 2
            rounds_left -= wanted == affordable or segments >= half
        largest = max(largest, grammar.size)
        segments = min(half, 4 * segments, int(wanted * segments / count)) or 1
    return grammar, sample
