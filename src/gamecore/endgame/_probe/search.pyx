"""Finds a position's true WDL value and distance to zeroing from what a table stores of it.

A table is either a Lookup, which reads a Syzygy file, or a ZeroingScores in memory. Each is kept
under the material key of its positions, in a pair with a flag that says whether the colours are
swapped in it. A WDL value runs from -2 for a loss to 2 for a win, with the clock taken as 0. A
distance is a Plies: the least and the most that it can be, which differ where a file has rounded.

A stored value alone can be wrong, in three ways. No table knows of en passant rights. A Syzygy file
stores a don't-care value where a capture, or for DTZ a pawn move, decides the position. And a DTZ
file has only one side to move. So `result` searches the captures, and `distance` the zeroing moves
and if need be every move for one ply. A capture leaves fewer men, and one ply ahead the other side
is to move with no en passant right, so both searches end. The GIL is held throughout.
"""

cimport cython
from gamecore._native.intrinsics cimport count_bits
from gamecore.endgame._chess.position cimport Position
from gamecore.endgame._chess.rules cimport (
    MOST_MOVES, Board, Move, is_zeroing, list_captures, list_moves, material_key, occupied, play,
)
from gamecore.endgame._index.score cimport FIFTY_MOVES, wdl_index
from gamecore.endgame._syzygy.lookup cimport Lookup, Plies

from gamecore.endgame._syzygy.header import DTZ, WDL


cdef enum:
    LOSS = -2
    WIN = 2
    FAILED = -3  # no WDL value, so Cython can signal an exception with it
    MOST_TABLES = 512  # of each kind, to bound the memory of their Huffman codes


cdef inline Position position_of(const Board* board):
    cdef Position position = Position.__new__(Position)
    position.board = board[0]
    return position


cdef inline int side_in_table(const Board* board, tuple source) except -1:
    """Return the side to move as the table has it: the other one if the colours are swapped."""
    return board.side ^ <bint>source[1]


cdef object offset_in_table(const Board* board, tuple source):
    return source[0].layout.offset(position_of(board), source[1])


cdef inline int cost_of_zeroing(int wdl) noexcept:
    """Return the distance of a zeroing move: 1, or by Syzygy's convention 101 if it is cursed."""
    return FIFTY_MOVES + 1 if abs(wdl) == 1 else 1


@cython.final
cdef class Search:
    cdef object find
    cdef dict results, distances

    def __cinit__(self, find):
        self.find = find
        self.forget()

    def forget(self):
        self.results, self.distances = {}, {}

    def wdl(self, Position position not None):
        if position.board.castling:
            self.find(position, WDL)  # It raises. The material key would hide the right.
        return self.result(&position.board, LOSS, WIN)

    def plies(self, Position position not None, int wdl):
        cdef Plies plies = Plies(0, 0)
        if wdl:
            self.distance(&position.board, wdl, &plies)
        return plies.least, plies.most

    cdef tuple source(self, const Board* board, dict known, str suffix):
        """Return the table for the board's men, and whether the colours are swapped in it."""
        key = material_key(board)
        found = known.get(key)
        if found is None:
            found = self.find(position_of(board), suffix)
            if len(known) >= MOST_TABLES:
                known.clear()
            known[key] = found
        return found

    cdef int result(self, const Board* board, int alpha, int beta) except? FAILED:
        """Return the WDL value, or only a bound on it if it is not between alpha and beta.

        Where a capture is at least as good as any other move, a Syzygy file may store any value
        that is no better than the true one, to compress well. So this takes the maximum of the
        stored value and of every capture, by alpha-beta search.
        """
        if count_bits(occupied(board)) == 2:
            return 0
        cdef tuple source = self.source(board, self.results, WDL)
        cdef int best
        if isinstance(source[0], Lookup):
            best = (<Lookup>source[0]).wdl(board, source[1])
        else:
            score = source[0].score(side_in_table(board, source), offset_in_table(board, source))
            best = wdl_index(score) - 2
            # A table in memory has no don't-care values, so only en passant can change this.
            if board.en_passant < 0:
                return best
        cdef Move[MOST_MOVES] moves
        cdef int count = list_captures(board, moves), at
        cdef Board after
        if board.en_passant >= 0 and list_moves(board, &moves[count]) == count:
            # Every move is a capture. If en passant is the only one, the table has stored the draw
            # of a stalemate, which the side to move cannot have. So the captures alone decide.
            best = LOSS
        for at in range(count):
            if best >= beta:
                break
            after = board[0]
            play(&after, moves[at])
            best = max(best, -self.result(&after, -beta, -max(alpha, best)))
        return best

    cdef int distance(self, const Board* board, int wdl, Plies* plies) except -1:
        """Set `plies` to the distance to zeroing of a position whose WDL value, `wdl`, is not 0."""
        cdef tuple source = self.source(board, self.distances, DTZ)
        cdef bint stored = isinstance(source[0], Lookup)
        cdef Move[MOST_MOVES] moves
        # A table in memory is exact but for en passant, so no moves are listed for it: -1.
        cdef int count = list_moves(board, moves) if stored or board.en_passant >= 0 else -1, at
        cdef Board after
        if count == 0:  # Checkmate, since a stalemate would be a draw.
            plies[0] = Plies(0, 0)
            return 0
        # If a zeroing move keeps the win, the file's entry is a don't-care value. The null window
        # asks only whether the move reaches `wdl`.
        for at in range(count if wdl > 0 else 0):
            if is_zeroing(board, moves[at]):
                after = board[0]
                play(&after, moves[at])
                if -self.result(&after, -wdl, 1 - wdl) >= wdl:
                    plies[0] = Plies(cost_of_zeroing(wdl), cost_of_zeroing(wdl))
                    return 0
        # An en passant capture that does not win leaves a win's distance as it is. But it may be a
        # loser's best defence, which the table's entry leaves out.
        if wdl > 0 or board.en_passant < 0:
            if not stored:
                side, offset = side_in_table(board, source), offset_in_table(board, source)
                plies.least = plies.most = source[0].plies(side, offset)
                return 0
            if (<Lookup>source[0]).plies(board, source[1], wdl, plies):
                return 0
        # The file has only the other side to move, or the loser may take en passant.
        self.look_ahead(board, wdl, moves, count, plies)
        if plies.least == 0:
            file = (<Lookup>source[0]).file
            raise file.damaged("it or an .rtbw file that it rests on contradicts itself")
        return 0

    cdef int look_ahead(
        self, const Board* board, int wdl, const Move* moves, int count, Plies* best
    ) except -1:
        """Set `best` to the distance by the moves: the winner's least, or the loser's greatest.

        It is left at 0 if no move fits `wdl`, which only a damaged file can bring about.
        """
        cdef Board after
        cdef Plies cost
        cdef int at, reply
        best[0] = Plies(0, 0)
        for at in range(count):
            if wdl > 0 and is_zeroing(board, moves[at]):
                continue  # `distance` has found that none of these keeps the value.
            after = board[0]
            play(&after, moves[at])
            reply = self.result(&after, LOSS, WIN)
            if reply * wdl >= 0:
                continue  # The move gives up the win.
            if after.halfmoves == 0:
                cost = Plies(cost_of_zeroing(reply), cost_of_zeroing(reply))
            else:
                self.distance(&after, reply, &cost)
                cost = Plies(cost.least + 1, cost.most + 1)
            if wdl > 0 and best.least:
                best[0] = Plies(min(best.least, cost.least), min(best.most, cost.most))
            else:
                best[0] = Plies(max(best.least, cost.least), max(best.most, cost.most))
        # The WDL value is exact, so it narrows what rounding has left open: a win takes at most 100
        # plies, and a cursed one more.
        if abs(wdl) == WIN:
            best[0] = Plies(min(best.least, FIFTY_MOVES), min(best.most, FIFTY_MOVES))
        elif best.least:
            best[0] = Plies(max(best.least, FIFTY_MOVES + 1), max(best.most, FIFTY_MOVES + 1))
        return 0
