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
# A large Nim heap has few positions but enough moves to fill the memory, so those count too.
_MOVES_PER_POSITION = 100
_OPTIONS_PER_POSITION = 3
# So do the heaps of all the positions that have more than this many.
_HEAPS_PER_POSITION = 20

# Each heap is size * (number of games) + its game's number; the order of heaps does not matter.
_Key = tuple[int, ...]


class SearchLimitError(LimitError):
    """Holds the cause alone, so that a command can give its own advice."""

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
            # Any other comes from a custom rule.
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
        """A heap with no move is left out, which merges many positions."""
        if code not in self._playable:
            size, number = divmod(code, len(self._games))
            self._playable[code] = self._games[number]._can_move(size)
        return self._playable[code]

    def _moves(self, key: _Key, meter: Meter) -> list[_Key]:
        moves: list[_Key] = []
        for index, code in enumerate(key):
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
        if key not in self._long_keys:
            self._long_keys.add(key)
            self._heaps_kept += len(key)
            self._require_within_limit(self._heaps_kept, _HEAPS_PER_POSITION)
        return key

    def _options_of(self, code: int) -> tuple[list[_Key], int]:
        """A heap's options, and the most heaps in one."""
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
