"""Marks the moves of real games that changed the result, and those that alone kept it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from gamecore._reading import display_name
from gamecore.endgame._chess.material import MOST_MEN, MOST_MEN_UNASKED, Material
from gamecore.endgame._chess.notation import numbered, san, square_name
from gamecore.endgame._chess.position import Position
from gamecore.endgame._errors import MissingTableError
from gamecore.endgame._rule.judge import Judge
from gamecore.endgame._rule.referee import Referee, queen_first
from gamecore.endgame._rule.ruling import CURSED_WIN, OPPOSITE, OUTCOMES, WIN
from gamecore.endgame._storage.store import Store
from gamecore.endgame._storage.syzygy.header import MOST_MEN_READ, WDL
from gamecore.endgame._study.pgn import EVALUATIONS, BrokenGameError, GameText, read_games
from gamecore.errors import InputError
from gamecore.value import Outcome

if TYPE_CHECKING:
    import chess

_BLUNDER, _FORCED = "$4", "$7"
_SUFFIXES = EVALUATIONS + "#"
_PLAIN_MOVE = re.compile(r"([KQRBN]?)([a-h][1-8])\+?").fullmatch
_SQUARES = {square_name(square): square for square in range(64)}
_RESULTS = {word: None if one is None else one.value for word, one in OUTCOMES.items()}


class Mark(NamedTuple):
    """A move in UCI from `fen`. The categories are the mover's, and `best` keeps `before`."""

    fen: str
    move: str
    before: str
    after: str
    best: str

    @property
    def white(self) -> bool:
        return " w " in self.fen

    @property
    def half_points_lost(self) -> int:
        return (_RESULTS[self.before] or 0) - (_RESULTS[self.after] or 0)

    def written(self, move: str) -> str:
        position = Position.parse(self.fen)
        return numbered(position, [san(position, move)])


@dataclass
class AnnotatedGame:
    """`pgn` is the game's own text with the marks added; a broken game has `error` and none.

    `judged` counts White's moves and Black's that the tables could judge, and `missing` names the
    endings of up to seven men in which they could not.
    """

    number: int
    tags: dict[str, str]
    pgn: str
    mistakes: list[Mark] = field(default_factory=list)
    only_moves: list[Mark] = field(default_factory=list)
    judged: list[int] = field(default_factory=lambda: [0, 0])
    missing: list[str] = field(default_factory=list)
    error: str | None = None


def change_text(before: str, after: str) -> str:
    """What a mistake does, as in "Throws away the win"."""
    if OUTCOMES[after] is Outcome.LOSS:
        return "Turns a win into a loss" if before == WIN else "Throws away the draw"
    return "Throws away the win" + (" by the fifty-move rule" if after == CURSED_WIN else "")


class Annotator:
    def __init__(self, store: Store, referee: Referee, judge: Judge) -> None:
        try:
            import chess.pgn
        except ImportError:
            raise InputError(
                "reading PGN needs python-chess: pip install 'gamecore[pgn]'"
            ) from None
        self._headers = chess.pgn.Headers
        self._store, self._referee, self._judge = store, referee, judge
        # By the men: the ending, and whether the referee and the judge have a table for it.
        self._sources: dict[int, tuple[str, bool, bool]] = {}

    def games(self, path: str) -> Iterator[AnnotatedGame]:
        number = 0
        for number, text in enumerate(read_games(path), 1):
            game = AnnotatedGame(number, text.tags, "")
            try:
                game.pgn = text.with_notes(self._review(text, game))
            except BrokenGameError as error:
                line = text.line_of(error.place) if error.place >= 0 else text.first_line
                fault = f"{display_name(path)}:{line}: game {number}: {error}"
                game = AnnotatedGame(number, text.tags, text.head + text.moves, error=fault)
            yield game
        if not number:
            raise InputError(f"{display_name(path)}: no games")

    def _review(self, text: GameText, game: AnnotatedGame) -> list[tuple[int, str, str]]:
        board, notes = self._start(text), []
        position: Position | None = None  # takes over from the board once the tables may apply
        before, missing = None, dict[str, None]()
        for word in text.main_line():
            if position is None:
                if board.occupied.bit_count() > MOST_MEN_READ or board.clean_castling_rights():
                    board.push(_parsed(board, word))
                    board.clear_stack()  # it would grow with the game
                    continue
                position = _position_of(board, word.start())
                before = self._category(position, missing)
            following = position.successors()
            move = _plain_move(position, following, word[0])
            if move is None:
                board.set_fen(position.fen())
                move = (parsed := _parsed(board, word)).uci()
                if not parsed:  # a null move is nobody's choice
                    board.push(parsed)
                    position = None
                    continue
            after = following.pop(move)
            reply = self._category(after, missing)
            if before and reply:
                game.judged[not position.white_to_move] += 1
                if note := self._note(position, move, before, OPPOSITE[reply], following, game):
                    notes.append((word.end(), *note))
            position, before = after, reply
        game.missing = list(missing)
        return notes

    def _start(self, text: GameText) -> chess.Board:
        if broken := text.tags.pop("", None):
            raise BrokenGameError(f"a broken tag, {broken[:40]!r}", -1)
        setup = {name: text.tags[name] for name in ("FEN", "Variant") if text.tags.get(name)}
        try:
            board = self._headers(setup).board()
        except ValueError as error:
            raise BrokenGameError(str(error)[:150], -1) from None
        if board.uci_variant != "chess":
            cause = f"the tables are for chess, not for the variant {board.uci_variant}"
            raise BrokenGameError(cause, -1)
        if "FEN" in setup and (board.was_into_check() or board.kings.bit_count() != 2):
            _position_of(board, -1)
        return board

    def _note(
        self,
        position: Position,
        move: str,
        before: str,
        after: str,
        others: dict[str, Position],
        game: AnnotatedGame,
    ) -> tuple[str, str] | None:
        result, left = _RESULTS[before] or 0, _RESULTS[after] or 0
        if left < result:
            best = next(self._keepers(position, result), None)
            if best is None:
                return None
            game.mistakes.append(mark := Mark(position.fen(), move, before, after, best))
            return _BLUNDER, f"{{{change_text(before, after)}.}} ({mark.written(best)})"
        if left == result >= 0 and others and not self._may_keep(others, result):
            game.only_moves.append(Mark(position.fen(), move, before, after, move))
            return _FORCED, f"{{The only move that {'wins' if result else 'draws'}.}}"
        return None

    def _may_keep(self, moves: dict[str, Position], result: int) -> bool:
        for after in moves.values():
            reply = self._category(after, {})
            if reply is None or _RESULTS[reply] == -result:
                return True
        return False

    def _keepers(self, position: Position, result: int) -> Iterator[str]:
        """The moves that are known to keep the result, best first."""
        try:
            moves = list(self._referee.moves(position))
        except MissingTableError:
            moves = self._by_mate(position)
        for move in moves:
            reply = self._category(position.after(move), {})
            if reply and _RESULTS[reply] == -result:
                yield move

    def _by_mate(self, position: Position) -> list[str]:
        values = {move: self._judge.value(after) for move, after in position.successors().items()}
        known = {move: value for move, value in values.items() if value is not None}
        return sorted(known, key=lambda move: (known[move], queen_first(move))) + [
            move for move in values if move not in known
        ]

    def _category(self, position: Position, missing: dict[str, None]) -> str | None:
        """None unless the result is certain."""
        name, ruled, judged = self._sources.get(position.material_key) or self._look_for(position)
        if ruled:
            try:
                category = self._referee.category(position)
                if _RESULTS[category] is not None:
                    return category
                name = ""  # a rounded file leaves the doubt, and no table is missing
            except MissingTableError as error:
                name = error.ending or name
        if judged:
            try:
                category = self._judge.category(position)
                if _RESULTS[category] is not None:
                    return category
            except MissingTableError:
                pass
        if name:
            missing[name] = None
        return None

    def _look_for(self, position: Position) -> tuple[str, bool, bool]:
        ending = Material.of(position.men().values(), MOST_MEN_READ).canonical
        small = ending.men <= MOST_MEN_UNASKED
        ruled = small or self._store.syzygy.path(ending, WDL) is not None
        judged = small or (ending.men <= MOST_MEN and self._store.is_stored(ending))
        found = self._sources[position.material_key] = ending.name, ruled, judged
        return found


def _position_of(board: chess.Board, place: int) -> Position:
    try:
        return Position.parse(board.fen())
    except InputError as error:
        raise BrokenGameError(str(error), place) from None


def _plain_move(position: Position, moves: Iterable[str], word: str) -> str | None:
    """Most moves of an ending, in a fraction of python-chess's time. It is left the others."""
    if not (plain := _PLAIN_MOVE(word)):
        return None
    letter, end = plain[1] or "P", plain[2]
    men = position.men()
    found = [
        move
        for move in moves
        if move[2:] == end
        and men[_SQUARES[move[:2]]].upper() == letter
        and (letter != "P" or move[0] == end[0])
    ]
    return found[0] if len(found) == 1 else None


def _parsed(board: chess.Board, word: re.Match[str]) -> chess.Move:
    try:
        move = word[0].rstrip(_SUFFIXES).removesuffix("e.p.").removesuffix("ep")
        return board.parse_san(move or word[0])
    except ValueError as error:
        causes = {"IllegalMoveError": "is illegal", "AmbiguousMoveError": "is ambiguous"}
        cause = causes.get(type(error).__name__, "is not a move in SAN")
        turn = f"{'White' if board.turn else 'Black'}'s move {board.fullmove_number}"
        raise BrokenGameError(f"{turn}, {word[0][:20]!r}, {cause}", word.start()) from None
