"""Solves sums of heaps as a graph: for their plies, and for misere play with no quotient."""

from collections.abc import Iterable
from itertools import islice

from gamecore._checks import too_many_positions
from gamecore._progress import Meter
from gamecore.errors import LimitError
from gamecore.graph import Solution, solve
from gamecore.heaps._base import BaseGame, Heap
from gamecore.value import Value

SEARCH_LIMIT = 1_000_000
# A limit on positions alone does not bound the memory: a large Nim heap has few positions but very
# many moves. So for each position that the limit allows, a search may make this many moves, and
# keep this many options of single heaps.
_MOVES_PER_POSITION = 100
_OPTIONS_PER_POSITION = 3
# It may also keep this many heaps. Only those of positions that have more than this are counted.
_HEAPS_PER_POSITION = 20

# A position of the search is a sorted tuple, since the order of heaps does not matter. Each heap in
# it is coded as size * (number of games) + its game's number.
_Key = tuple[int, ...]


class SearchLimitError(LimitError):
    """A search passed its limit. `args[0]` is the cause, to which a command adds its advice."""

    def __str__(self) -> str:
        return f"{self.args[0]}; raise limit="


class SumSearch:
    """The values of some sums of heaps and of all that can follow from them."""

    def __init__(
        self, starts: Iterable[Iterable[Heap]], games: Iterable[BaseGame], misere: bool, limit: int
    ) -> None:
        self._numbers = {game: number for number, game in enumerate(dict.fromkeys(games))}
        self._games = list(self._numbers)
        self._limit = limit
        self._options: dict[int, tuple[list[_Key], int]] = {}
        self._playable: dict[int, bool] = {}
        self._long_keys: set[_Key] = set()
        self._moves_made = self._options_kept = self._heaps_kept = 0
        try:
            with Meter("moves") as meter:
                self._solution: Solution[_Key] = solve(
                    starts=[self._key(heaps) for heaps in starts],
                    moves=lambda key: self._moves(key, meter),
                    misere=misere,
                    limit=limit,
                )
        except LimitError as error:
            # Reword the graph solver's own limit. Any other error, such as one from a custom rule,
            # already says what is wrong.
            if error.args == too_many_positions(limit).args:
                raise self._past_limit() from None
            raise
        finally:
            self._options.clear()
            self._long_keys.clear()

    def __getitem__(self, heaps: Iterable[Heap]) -> Value:
        return self._solution[self._key(heaps)]

    def _key(self, heaps: Iterable[Heap]) -> _Key:
        codes = (size * len(self._games) + self._numbers[game] for game, size in heaps)
        return tuple(sorted([code for code in codes if self._can_move(code)]))

    def _can_move(self, code: int) -> bool:
        """Return whether a heap has a move. Leaving out those with none merges many positions."""
        if code not in self._playable:
            size, number = divmod(code, len(self._games))
            self._playable[code] = self._games[number]._can_move(size)
        return self._playable[code]

    def _moves(self, key: _Key, meter: Meter) -> list[_Key]:
        moves: list[_Key] = []
        for index, code in enumerate(key):
            # Equal heaps are neighbours in the key and have the same moves, so the first will do.
            if index == 0 or code != key[index - 1]:
                others = key[:index] + key[index + 1 :]
                options, longest = self._options_of(code)
                if len(others) + longest <= _HEAPS_PER_POSITION:
                    moves += [tuple(sorted(others + option)) for option in options]
                else:
                    moves += [
                        self._count_heaps(tuple(sorted(others + option))) for option in options
                    ]
        self._moves_made += len(moves)
        self._require_within_limit(self._moves_made, _MOVES_PER_POSITION)
        meter.update(self._moves_made)
        return moves

    def _count_heaps(self, key: _Key) -> _Key:
        """Count the heaps of a long position against the limit, the first time that it is met."""
        if key not in self._long_keys:
            self._long_keys.add(key)
            self._heaps_kept += len(key)
            self._require_within_limit(self._heaps_kept, _HEAPS_PER_POSITION)
        return key

    def _options_of(self, code: int) -> tuple[list[_Key], int]:
        """Return a heap's options as keys, and the most heaps that one of them has."""
        if code not in self._options:
            size, number = divmod(code, len(self._games))
            game = self._games[number]
            options = list(islice(game._options(size), self._limit + 1))
            self._options_kept += len(options)
            self._require_within_limit(len(options), 1)
            self._require_within_limit(self._options_kept, _OPTIONS_PER_POSITION)
            keys = [self._key((game, part) for part in left) for left in options]
            self._options[code] = keys, max(map(len, keys), default=0)
        return self._options[code]

    def _require_within_limit(self, count: int, per_position: int) -> None:
        if count > per_position * self._limit:
            raise self._past_limit()

    def _past_limit(self) -> SearchLimitError:
        return SearchLimitError(
            f"these heaps need a search past the limit of {self._limit:,} positions"
        )


Search = SumSearch  # Pickles of the first two releases know the class by this name.
