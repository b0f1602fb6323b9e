"""The UCI protocol: a line from the GUI in, the engine's lines out."""

from __future__ import annotations

from itertools import islice, takewhile

from gamecore import __version__
from gamecore.endgame._chess.notation import moves_to_mate
from gamecore.endgame._chess.position import Position
from gamecore.endgame._errors import TableFileError
from gamecore.endgame._present.analysis import Analysis
from gamecore.endgame._tablebase import Tablebase
from gamecore.errors import InputError

_START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
_MOST_VARIATIONS = 256
_NO_MOVE = "0000"


class Engine:
    """Answers come straight from the tables, so no search runs while the GUI talks."""

    def __init__(self, folder: str | None) -> None:
        self.finished = False
        self._default_folder = folder
        self._tables = Tablebase(folder, keep=True)
        self._position: Position | None = Position.parse(_START)
        self._line = ""
        self._variations = 1
        self._held: list[str] = []  # a bestmove that has to wait for stop or ponderhit

    def respond(self, line: str) -> list[str]:
        self._line = line
        words = line.split()
        # The protocol has an engine skip the words that it does not know.
        for at, word in enumerate(words):
            if handler := getattr(self, f"_on_{word}", None):
                try:
                    return list(handler(words[at + 1 :]) or ())
                except InputError as error:
                    return [f"info string {error}"]
        return [f"info string unknown command {words[0][:20]!a}"] if words else []

    def _on_uci(self, _: list[str]) -> list[str]:
        return [
            f"id name gamecore {__version__}",
            "id author the gamecore authors",
            f"option name Tables type string default {self._default_folder or '<empty>'}",
            f"option name MultiPV type spin default 1 min 1 max {_MOST_VARIATIONS}",
            "uciok",
        ]

    def _on_isready(self, _: list[str]) -> list[str]:
        return ["readyok"]

    def _on_ucinewgame(self, _: list[str]) -> None:
        """Nothing carries over between games."""

    _on_debug = _on_ucinewgame

    def _on_quit(self, _: list[str]) -> None:
        self.finished = True

    def _on_setoption(self, words: list[str]) -> None:
        name = " ".join(takewhile(lambda word: word != "value", words[1:])).lower()
        value = self._line.partition("value")[2].strip()  # a path keeps its own spaces
        if name == "tables" and "\0" not in value:
            folder = self._default_folder if value in ("", "<empty>") else value
            self._tables = Tablebase(folder, keep=True)
        elif name == "multipv" and value in map(str, range(1, _MOST_VARIATIONS + 1)):
            self._variations = int(value)
        else:
            raise InputError(f"no option {name[:20]!a} with the value {value[:20]!a}")

    def _on_position(self, words: list[str]) -> None:
        self._position = None
        setup = list(takewhile(lambda word: word != "moves", words))
        if setup[:1] not in (["startpos"], ["fen"]):
            raise InputError("position needs startpos or fen")
        position = Position.parse(_START if setup[0] == "startpos" else " ".join(setup[1:]))
        for move in words[len(setup) + 1 :]:
            position = position.after(move.lower())
        self._position = position

    def _on_go(self, words: list[str]) -> list[str]:
        overdue = self._on_stop([])
        information, move = self._choose(words)
        self._held = [f"bestmove {move}"]
        waits = "infinite" in words or "ponder" in words
        return overdue + information + ([] if waits else self._on_stop([]))

    def _on_stop(self, _: list[str]) -> list[str]:
        held, self._held = self._held, []
        return held

    _on_ponderhit = _on_stop

    def _choose(self, words: list[str]) -> tuple[list[str], str]:
        if self._position is None:
            return ["info string there is no legal position to search"], _NO_MOVE
        legal = self._position.legal_moves()
        allowed = [move for move in legal if move in words] or legal  # searchmoves
        try:
            analysis = Analysis.of(self._position, self._tables)
            ranked = [move for move in analysis.moves if move in allowed]
            return self._describe(analysis, ranked), ranked[0] if ranked else _NO_MOVE
        except InputError as error:
            # A legal move keeps the GUI's game going; the lack of a score shows it is a guess.
            trouble = (
                "a table is damaged" if isinstance(error, TableFileError) else "outside the tables"
            )
            message = f"info string {trouble}, so any move is played: {error}"
            return [message], allowed[0] if allowed else _NO_MOVE

    def _describe(self, analysis: Analysis, ranked: list[str]) -> list[str]:
        if not ranked:
            return [f"info depth 0 score {'mate' if analysis.position.in_check else 'cp'} 0"]
        lines = [f"info string {analysis.warning}"] if analysis.warning else []
        for number, move in enumerate(islice(ranked, self._variations), 1):
            value = analysis.moves[move]
            score = "cp 0" if value.plies is None else f"mate {moves_to_mate(value)}"
            line = [move, *self._tables._line(analysis.position.after(move))]
            lines.append(
                f"info depth {len(line)} multipv {number} score {score} "
                f"tbhits {len(ranked)} pv {' '.join(line)}"
            )
        return lines
