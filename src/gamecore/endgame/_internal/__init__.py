"""What the other packages of gamecore use beyond the public names. Sah needs it to be light."""

from gamecore.endgame._chess.notation import fen_of, game_pgn, moves_to_mate
from gamecore.endgame._chess.position import Position
from gamecore.endgame._draw.picture import board_svg, diagram

__all__ = ["Position", "board_svg", "diagram", "fen_of", "game_pgn", "moves_to_mate"]
