# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
"""The loop of syzygy.py. Results are Fathom's; distances come from the decoded .rtbz file."""

from libc.stdint cimport uint64_t, uint8_t
from libc.string cimport memset

from gamecore._native.intrinsics cimport count_bits, lowest_bit
from gamecore.endgame._chess.geometry cimport (
    BISHOP, BLACK, IMAGE, KINDS, KING, KNIGHT, PAWN, QUEEN, ROOK, WHITE, bit, kind_of,
)
from gamecore.endgame._chess.rules cimport (
    MOST_MOVES, Board, Move, generate_moves, is_in_check, is_zeroing, list_moves, occupied, play,
    put,
)
from gamecore.endgame._index.indexing cimport (
    BLOCK_POSITIONS, MOST_INDEXED, Shape, locate, place_block,
)
from gamecore.endgame._index.layout cimport Layout
from gamecore.endgame._index.score cimport SCORES, Score, class_of
from gamecore.endgame._syzygy.lookup cimport Lookup, SubtableReader, Plies

from gamecore.endgame._syzygy import header
from gamecore.endgame._syzygy.decoding import BlockDecoder


cdef extern from "tbprobe.h":
    unsigned tb_probe_wdl_impl(
        uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t,
        unsigned, bint,
    )


cdef int fathom_wdl(const Board* board) noexcept:
    cdef uint64_t[KINDS] men = [0, 0, 0, 0, 0, 0]
    cdef uint64_t left = occupied(board)
    while left:
        men[kind_of(board.piece[lowest_bit(left)])] |= bit(lowest_bit(left))
        left &= left - 1
    return <int>tb_probe_wdl_impl(
        board.men[WHITE], board.men[BLACK], men[KING], men[QUEEN], men[ROOK], men[BISHOP],
        men[KNIGHT], men[PAWN], max(board.en_passant, 0), board.side == WHITE,
    ) - 2


cdef class Entries:
    """Each entry of a subtable as the least distance that it stands for, by wins and losses."""

    cdef bytes wins, losses
    cdef bint rounded[2]

    def __init__(self, file, table):
        entries = bytearray(table.entries)
        if table.constant is None:
            blocks = file.read(table.blocks_at, table.blocks << table.block_bits)
            counts = file.read(table.counts_at, 2 * table.blocks)
            BlockDecoder(table).decode(blocks, counts, entries)
        both = []
        for lost, flag in enumerate((header.WINS_IN_PLIES, header.LOSSES_IN_PLIES)):
            self.rounded[lost] = not table.flags & flag
            meanings = table.maps[lost] if table.maps else range(100)
            plies = bytes([entry * (1 + self.rounded[lost]) + 1 for entry in meanings])
            both.append(bytes(entries.translate(plies.ljust(256, b"\0"))))
        self.wins, self.losses = both


cdef class Table:
    cdef Layout layout
    cdef object scores
    cdef const uint8_t* sides[2]
    cdef int plies[SCORES]

    def __init__(self, scores, plies):
        cdef const uint8_t[::1] view
        self.layout, self.scores = scores.layout, scores
        self.plies = [count or 0 for count in plies]
        for side in range(2):
            view = scores.whole(side)
            self.sides[side] = &view[0]

    cdef Score score(self, const Board* board) noexcept:
        cdef int[MOST_INDEXED] squares
        cdef uint64_t left = occupied(board), found
        cdef int man, symmetry
        for man in range(self.layout.shape.men):
            found = left
            while board.piece[lowest_bit(found)] != self.layout.shape.piece[man]:
                found &= found - 1
            squares[man] = lowest_bit(found)
            left ^= bit(squares[man])
        cdef Py_ssize_t word = locate(&self.layout.shape, squares, &symmetry)
        return self.sides[board.side][64 * word + IMAGE[symmetry][board.king[BLACK]]]


cdef class Scan:
    cdef Lookup lookup
    cdef dict entries

    def __init__(self, Lookup lookup):
        cdef SubtableReader reader
        self.lookup, self.entries = lookup, {}
        for reader in filter(None, lookup.readers):
            self.entries[reader] = Entries(lookup.file, reader.header)

    cdef bint stored(self, const Board* board, bint lost, Plies* plies) except -1:
        cdef int[7] squares
        cdef SubtableReader reader = self.lookup.reader_for(board, False, squares)
        if reader is None:
            return False
        cdef Entries entries = self.entries[reader]
        cdef const uint8_t* least = entries.losses if lost else entries.wins
        plies.least = least[reader.indexer.locate(squares)]
        plies.most = plies.least + entries.rounded[lost]
        return True

    cdef bint agrees(
        self, const Board* board, int wdl, int ours, bint pawns, Table table
    ) except -1:
        """`table` points out the losses and the wins in one ply, which are compared in turn."""
        cdef Move[MOST_MOVES] moves
        cdef Plies plies, cost
        cdef Board after
        cdef bint stored = self.stored(board, wdl < 0, &plies)
        if stored and wdl < 0 and ours:
            return plies.least <= ours <= plies.most
        cdef int at, count = generate_moves(board, moves, stored and wdl > 0 and not pawns)
        if not stored or wdl < 0:
            plies = Plies(0, 0) if wdl < 0 else Plies(999, 999)
        for at in range(count):
            if stored and wdl > 0 and not is_zeroing(board, moves[at]):
                continue
            after = board[0]
            play(&after, moves[at])
            cost = Plies(0, 0)
            if after.halfmoves == 0:
                if wdl > 0 and fathom_wdl(&after) == -2:
                    return ours == 1
            elif wdl < 0 and table.plies[table.score(&after)] == 1:
                cost = Plies(1, 1)  # its entry may be free
            elif wdl < 0 or class_of(table.score(&after)) == 0:
                self.stored(&after, wdl > 0, &cost)
                if wdl > 0 and cost.least == 1 and not list_moves(&after, &moves[count]):
                    return ours == 1
            else:
                continue
            if wdl < 0:
                plies = Plies(max(plies.least, cost.least + 1), max(plies.most, cost.most + 1))
            elif after.halfmoves:
                plies = Plies(min(plies.least, cost.least + 1), min(plies.most, cost.most + 1))
        return plies.least <= ours <= plies.most

    def compare(self, Table table, int side):
        """The legal positions of our layout, and those of them that differ."""
        cdef const Shape* shape = &table.layout.shape
        cdef Py_ssize_t offset, positions = 0, differences = 0
        cdef int[MOST_INDEXED] squares
        cdef int man, wdl, last = shape.men - 1
        cdef bint pawns = "Pp"[side] in table.layout.men
        cdef Board board
        cdef Score score
        for offset in range(table.layout.positions):
            if offset % BLOCK_POSITIONS == 0:
                place_block(shape, offset // BLOCK_POSITIONS, squares)
            squares[last] = offset >> 6 & 63
            memset(&board, 0, sizeof(board))
            board.side, board.en_passant = side, -1
            for man in range(shape.men):
                put(&board, squares[man], shape.piece[man])
            put(&board, offset & 63, KING + KINDS)
            if count_bits(occupied(&board)) <= shape.men or is_in_check(&board, side ^ 1):
                continue
            positions += 1
            score, wdl = table.sides[side][offset], fathom_wdl(&board)
            if class_of(score) - 2 != wdl:
                differences += 1
            elif wdl:
                differences += not self.agrees(&board, wdl, table.plies[score], pawns, table)
        return positions, differences
