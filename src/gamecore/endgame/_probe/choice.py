"""Which move to play: keep the result, then mate soon, or else make the opponent work."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from math import inf
from typing import NamedTuple

from gamecore.endgame._chess.notation import without_castling
from gamecore.endgame._chess.position import Position
from gamecore.endgame._errors import MissingTableError
from gamecore.endgame._index.score import PLIES_ALLOWED
from gamecore.endgame._probe.judge import Judge, mates_in_time
from gamecore.endgame._probe.referee import queen_first
from gamecore.endgame._probe.repetition import Repetitions
from gamecore.endgame._probe.ruling import (
    DRAW,
    LOSS,
    MAYBE_LOSS,
    MAYBE_WIN,
    OPPOSITE,
    OUTCOMES,
    RANK,
    WIN,
    is_mated,
)
from gamecore.value import Outcome, Value

_WORTH = {"K": 0, "Q": 9, "R": 5, "B": 3, "N": 3, "P": 1}


class Choice(NamedTuple):
    move: str
    after: Position
    category: str  # for the mover, by the clock and by repetition
    reply: Value | None  # the opponent's depth to mate, if a table has it
    guessed: bool = False  # a castling right outlasts the move, and `after` leaves it out


class Player:
    """For the last position of `game`. Without `rule`, the clock and repetition are ignored."""

    def __init__(self, judge: Judge, game: Sequence[Position], rule: bool = True) -> None:
        self._judge, self._rule = judge, rule
        self._position, self._following = without_castling(game[-1]), game[-1].successors()
        self._repetitions = Repetitions(judge, game if rule else game[-1:])

    def choices(
        self, allowed: Collection[str] | None = None, most: int | None = None
    ) -> list[Choice]:
        """The legal moves, or the allowed ones among them, best first and `most` at most."""
        self._judge.outcome(self._position)  # so that an error speaks of this position
        choices = [
            self._choice(move, after)
            for move, after in self._following.items()
            if allowed is None or move in allowed
        ]
        ranked = self._ranked(choices)
        checked: list[Choice] = []
        for choice in ranked:
            if sum(one.category == WIN for one in checked) == most:
                break  # no later move is better
            checked.append(self._with_repetition(choice))
        return (checked if checked == ranked[: len(checked)] else self._ranked(checked))[:most]

    def mates(self, choice: Choice, line: Sequence[str]) -> bool:
        """Whether neither rule can get in the way of the fastest mate, `line`, after this move."""
        if choice.reply is None or choice.category not in (WIN, LOSS):
            return False
        position = choice.after
        for move in line:
            position = position.after(move)
            if self._repetitions.draws(position):
                return False
        return not self._rule or mates_in_time(choice.after, choice.reply)

    def _choice(self, move: str, after: Position) -> Choice:
        judge, plain = self._judge, without_castling(after)
        category = OPPOSITE[judge.category(plain, self._rule)]
        if not is_outside_tables(after):
            return Choice(move, plain, category, judge.value(plain))
        # The position without the right is a good guess, unless castling at once refutes it.
        for castling in set(after.legal_moves()) - set(plain.legal_moves()):
            castled = judge.category(without_castling(after.after(castling)), self._rule)
            category = min(category, castled, key=RANK.__getitem__)
        category = {WIN: MAYBE_WIN, LOSS: MAYBE_LOSS}.get(category, category)
        return Choice(move, plain, category, None, guessed=True)

    def _with_repetition(self, choice: Choice) -> Choice:
        if self._repetitions.draws(choice.after):
            return choice._replace(category=DRAW)
        if OUTCOMES[choice.category] is Outcome.DRAW:
            return choice
        stands = self._repetitions.win_stands(choice.after, RANK[choice.category] < 0)
        if stands is False:
            return choice._replace(category=DRAW)
        if stands is None:
            return choice._replace(category=MAYBE_WIN if RANK[choice.category] > 0 else MAYBE_LOSS)
        return choice

    def _ranked(self, choices: list[Choice]) -> list[Choice]:
        ranked: list[Choice] = []
        for category in sorted({choice.category for choice in choices}, key=RANK.__getitem__):
            group = [choice for choice in choices if choice.category == category]
            by_mate = category in (WIN, LOSS) and all(one.reply is not None for one in group)
            ranked[:0] = sorted(group, key=lambda choice: self._order(choice, by_mate))
        return ranked

    def _order(self, choice: Choice, by_mate: bool) -> tuple[object, ...]:
        """Among the moves of one category, the least is the best."""
        if choice.category == DRAW:
            ease = self._ease(choice.after, look_ahead=True)
            return choice.guessed, *ease, *queen_first(choice.move)
        sign = 1 if RANK[choice.category] > 0 else -1
        to_mate = sign * (choice.reply.plies or 0) if choice.reply is not None else inf
        if by_mate and (sign > 0 or not self._rule):
            return to_mate, choice.move
        to_zeroing = 0 if by_mate else sign * self._cost(choice.after)
        if sign > 0:
            return to_zeroing, to_mate, *queen_first(choice.move)
        return to_zeroing, to_mate, *self._ease(choice.after), *queen_first(choice.move)

    def _cost(self, after: Position) -> int:
        if is_mated(after):
            return 0
        if after.halfmoves == 0 and self._judge.dtz(self._position) is not None:
            return 1 if self._judge.category(after) in (WIN, LOSS) else PLIES_ALLOWED + 1
        return 1 + self._judge.distance(after)

    def _ease(self, after: Position, look_ahead: bool = False) -> tuple[int, ...]:
        """How easy a move makes it for the opponent: by what he can take, then by safe replies."""
        replies = len(after.legal_moves())
        try:
            safe = list(self._safe_moves(after))
            forked = look_ahead and any(map(self._must_give_man, safe))
        except MissingTableError:
            safe, forked = list(after.successors().values()), False
        takes = [reply for reply in safe if reply.man_count < after.man_count]
        lead = max(_lead(one, after.white_to_move) for one in [after, *takes])
        seen = self._repetitions.seen[after.repetition_key]
        ends_game = not replies or seen > 1
        return lead, bool(takes), ends_game, forked, len(safe) == replies, seen, len(safe)

    def _must_give_man(self, position: Position) -> bool:
        return bool(position.legal_moves()) and all(
            any(self._safe_moves(after, captures_only=True)) for after in self._safe_moves(position)
        )

    def _safe_moves(self, position: Position, captures_only: bool = False) -> Iterator[Position]:
        """The positions that the side to move can reach without worsening its result."""
        result = self._result(position)
        for after in position.successors().values():
            wanted = not captures_only or after.man_count < position.man_count
            if wanted and -self._result(after) >= result:
                yield after

    def _result(self, position: Position) -> int:
        return int(RANK[self._judge.category(position, self._rule)] / 2)  # a maybe counts in full


def is_outside_tables(position: Position) -> bool:
    """Whether it has a castling right that may still matter."""
    return position.can_castle and bool(position.legal_moves())


def _lead(position: Position, white: bool) -> int:
    """In pawns' worth of men."""
    men = position.men().values()
    return sum(_WORTH[man.upper()] * (1 if man.isupper() == white else -1) for man in men)
