"""Minimax by the literal rules of the clock and of repetition, for a clock near 100."""

from gamecore import endgame


def literal_result(board):
    """1, 0 or -1 for the side to move. The rule changes nothing for four men at a fresh clock."""
    if board.is_checkmate():
        return -1
    if board.halfmove_clock >= 100 or board.is_repetition(3):
        return 0
    if board.halfmove_clock == 0:
        return endgame.probe(board).outcome.value
    best = -1 if any(board.legal_moves) else 0
    for _, result in _results(board):
        if (best := max(best, result)) == 1:
            break
    return best


def literal_results(board):
    return dict(_results(board))


def _results(board):
    for move in list(board.legal_moves):
        board.push(move)
        result = -literal_result(board)
        board.pop()
        yield move.uci(), result
