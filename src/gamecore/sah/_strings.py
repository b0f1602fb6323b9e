"""Converts the statement's strings ("RA1DE3RD7", "DE4") to and from positions and UCI moves.

The letters are Romanian: R (rege) is a king of either colour, and D (damă) is the queen.
"""

import re

from gamecore.endgame._chess.notation import fen_of
from gamecore.endgame._chess.position import Position
from gamecore.errors import InputError

EXAMPLE = "RA1DE3RD7"
MOVE = re.compile("[RD][A-H][1-8]")
SQUARES = [file + rank for rank in "12345678" for file in "ABCDEFGH"]
_START = re.compile("R([A-H][1-8])D([A-H][1-8])R([A-H][1-8])")
_NUMBERS = {name: square for square, name in enumerate(SQUARES)}


def start_text(king: int, queen: int, black_king: int) -> str:
    return f"R{SQUARES[king]}D{SQUARES[queen]}R{SQUARES[black_king]}"


def read_start(text: str) -> Position:
    """Return the position for a string such as `init` gives, or raise InputError if illegal."""
    if not isinstance(text, str):
        raise InputError(f"a position is a string such as {EXAMPLE}, not {type(text).__name__}")
    match = _START.fullmatch(text)
    if match is None:
        shown = ascii(text if len(text) <= 24 else f"{text[:24]}...")
        if _START.fullmatch(text[:10].upper()):
            raise InputError(f"position {shown}: the letters must be capitals")
        raise InputError(
            f"position {shown}: expected the white king, the queen and the black king, "
            f"as in {EXAMPLE}"
        )
    men = {_NUMBERS[name]: letter for name, letter in zip(match.groups(), "KQk", strict=True)}
    if len(men) < 3:
        raise InputError(f"position {text}: two pieces share a square")
    try:
        return Position.parse(fen_of(men, white_to_move=True))
    except InputError as error:
        cause = str(error).removeprefix("illegal position: ")
        raise InputError(f"position {text}: {cause}") from None


def piece_squares(position: Position) -> dict[str, str]:
    """Return the square of each piece, by FEN letter: {"K": "A1", "Q": "E3", "k": "D7"}."""
    return {letter: SQUARES[square] for square, letter in position.men().items()}


def to_uci(position: Position, move: str) -> str:
    """Convert a well-formed move of the side to move, whether it is legal or not."""
    piece = "Q" if move[0] == "D" else "K" if position.white_to_move else "k"
    return (piece_squares(position)[piece] + move[1:]).lower()


def from_uci(position: Position, uci: str) -> str:
    start, end = uci[:2].upper(), uci[2:].upper()
    return ("D" if position.men()[_NUMBERS[start]] == "Q" else "R") + end


def explain_illegal(position: Position, move: str) -> str:
    """Say why a move of White's is illegal. The caller has already found that it is."""
    at, target = piece_squares(position), move[1:]
    start = at["Q" if move[0] == "D" else "K"]
    if target == start:
        return f"the {'queen' if move[0] == 'D' else 'king'} is already on {target}"
    for letter, name in (("K", "white king"), ("Q", "queen"), ("k", "black king")):
        if at[letter] == target:
            return f"the {name} stands on {target}"
    files, ranks = (ord(there) - ord(here) for here, there in zip(start, target, strict=True))
    if move[0] == "R":
        if max(abs(files), abs(ranks)) > 1:
            return f"the king moves one square, and {target} is not next to {start}"
        return "the kings would be adjacent"
    if files and ranks and abs(files) != abs(ranks):
        return f"no rank, file or diagonal leads from {start} to {target}"
    # With White to move the queen does not see the black king, so her own king is in the way.
    return f"the queen would pass over the white king on {at['K']}"
