"""Reads and writes FEN and EPD. It is compiled because reading is most of the cost of a probe.

The text is split into fields, and each is read in one pass into a zeroed Board (rules.pxd). Every
field after the placement may be missing. A Board that is accepted has one king a side, no pawn on
an end rank, and no check on the side that has just moved. Its castling and en passant rights are
only those that the men allow. All other kernels rely on this and check nothing again.
"""

from libc.stdint cimport uint64_t

from gamecore._native.intrinsics cimport lowest_bit
from gamecore.endgame._chess.geometry cimport (
    ATTACKS, BLACK, KINDS, KING, PAWN, ROOK, WHITE, bit, colour_of, kind_of, own_rank, pawn_step,
)
from gamecore.endgame._chess.rules cimport Board, holds, is_in_check, occupied, put, set_en_passant

from gamecore.errors import InputError, LimitError


cdef enum:
    LONGEST_TEXT = 100_000
    MOST_MEN_ON_BOARD = 32

LETTERS = "PNBRQKpnbrqk"
SQUARE_NAMES = tuple([file + rank for rank in "12345678" for file in "abcdefgh"])
cdef tuple MISPLACED_FIELDS = ("w", "b", "W", "B", "-", "K", "Q", "k", "q") + SQUARE_NAMES
cdef tuple SIDE_NAMES = ("White", "Black")


cdef object malformed(str cause):
    return InputError(f"malformed FEN: {cause}")


cdef object illegal(str cause):
    return InputError(f"illegal position: {cause}")


cdef int piece_of(Py_UCS4 letter) noexcept:
    """Return the piece of a FEN letter, or -1 if it is none."""
    cdef const char* letters = b"PNBRQKpnbrqk"
    cdef int piece
    for piece in range(2 * KINDS):
        if <Py_UCS4>letters[piece] == letter:
            return piece
    return -1


cdef int read_placement(Board* board, str text) except -1:
    """Put the men on the board. A FEN lists the ranks from the eighth down."""
    cdef int rank = 7, file = 0, piece
    cdef Py_UCS4 letter
    for letter in text:
        if letter == "/":
            if file != 8:
                break
            if rank == 0:
                raise malformed("more than 8 ranks")
            rank, file = rank - 1, 0
        elif "1" <= letter <= "8":
            file += <int>letter - ord("0")
        else:
            piece = piece_of(letter)
            if piece < 0:
                raise malformed(f"{letter!r} in rank {rank + 1} is neither a piece nor 1 to 8")
            if file < 8:  # A rank that is too long is counted to its end, for the message.
                put(board, rank * 8 + file, piece)
            file += 1
    if file != 8:
        raise malformed(f"rank {rank + 1} has {file} squares, not 8")
    if rank != 0:
        raise malformed(f"{8 - rank} ranks, not 8")
    return 0


cdef int check_men(const Board* board) except -1:
    """Raise InputError if the position is illegal. One that no game can reach is accepted."""
    cdef uint64_t squares = occupied(board)
    cdef int square, side, men = 0
    cdef int[2] kings = [0, 0]
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        men += 1
        if kind_of(board.piece[square]) == KING:
            kings[colour_of(board.piece[square])] += 1
        elif kind_of(board.piece[square]) == PAWN and not 8 <= square < 56:
            raise illegal(f"a pawn on {SQUARE_NAMES[square]}, on the first or last rank")
    for side in range(2):
        if kings[side] != 1:
            raise illegal(f"{SIDE_NAMES[side]} has {kings[side]} kings, not one")
    if men > MOST_MEN_ON_BOARD:
        raise illegal(f"too many men for a game of chess: {men}")
    if ATTACKS[KING][board.king[WHITE]] & bit(board.king[BLACK]):
        raise illegal("the kings are adjacent")
    if is_in_check(board, board.side ^ 1):
        raise illegal(f"{SIDE_NAMES[board.side ^ 1]} is in check but is not to move")
    return 0


cdef int read_castling(Board* board, str text) except -1:
    """Keep only the rights whose king and rook are at home: board editors leave the others."""
    cdef Py_UCS4 letter
    cdef int side, home, rook
    if text == "-":
        return 0
    for letter in text:
        side = letter >= "a"  # Lower case is Black's.
        home = 56 * side
        if letter in "KQkq":
            rook = home + (7 if letter in "Kk" else 0)
            if board.king[side] != home + 4:
                continue
        elif letter in "ABCDEFGHabcdefgh":
            # Chess960 names the rook's file. Setting bit 5 makes an ASCII letter lower case.
            rook = home + (<int>letter | 32) - ord("a")
            if not home < board.king[side] < home + 7:
                continue
        else:
            raise malformed(f"{text[:20]!r} is not a set of castling rights")
        if holds(board, rook, ROOK + side * KINDS):
            board.castling |= bit(rook)
    return 0


cdef int read_en_passant(Board* board, str text) except -1:
    """Keep the square only if a double push explains it."""
    if text == "-":
        return 0
    if text not in SQUARE_NAMES:
        raise malformed(f"{text[:20]!r} is not an en passant square")
    cdef int target = SQUARE_NAMES.index(text), step = pawn_step(board.side)
    # The pawn has left `target + step`, passed over `target`, and stands on `target - step`.
    if own_rank(board.side, target) != 5 or occupied(board) & (bit(target) | bit(target + step)):
        return 0
    if holds(board, target - step, PAWN + (board.side ^ 1) * KINDS):
        set_en_passant(board, target)
    return 0


cdef int read_counter(str text, str meaning) except -1:
    """Return a number of at most six digits, which cannot overflow."""
    cdef Py_UCS4 digit
    cdef int number = 0
    for digit in text:
        if not "0" <= digit <= "9" or len(text) > 6:
            raise malformed(f"{text[:20]!r} is not a {meaning}")
        number = number * 10 + <int>digit - ord("0")
    return number


cdef int read_tail(Board* board, list fields, str operations) except -1:
    """Read what follows the fourth field: a FEN's two counters, or EPD's hmvc and fmvn.

    Other operations are ignored, but not text whose neglect would mean answering for another
    position, such as a list of moves.
    """
    cdef Py_ssize_t at = 4
    cdef list words
    if at < len(fields) and not (<str>fields[at])[0].isalpha():
        board.halfmoves = read_counter(fields[at], "halfmove clock")
        at += 1
        if at < len(fields) and not (<str>fields[at])[0].isalpha():
            board.move_number = max(1, read_counter(fields[at], "move number"))
            at += 1
    if at < len(fields) and not (<str>fields[at])[0].isalpha():
        raise malformed(f"{fields[at][:20]!r} follows the move number")
    if at < len(fields) or operations:
        for words in split_operations(f"{' '.join(fields[at:])};{operations}"):
            if words[:1] == ["moves"]:
                raise malformed("moves follow it; give the position after them")
            if len(fields) < 4 and len(words) == 1 and words[0] in MISPLACED_FIELDS:
                raise malformed("its fields are parted by semicolons, not spaces")
            if any(word[0] != '"' and names_counter(word) for word in words):
                read_counter_operation(board, words)
    return 0


cdef bint names_counter(str text):
    text = text.lower()
    return "hmvc" in text or "fmvn" in text


cdef list split_operations(str text):
    """Return the words of each EPD operation. A string is one word, which keeps its opening quote.

    Once escapes are blanked and the text is split at its quotes, the odd parts are the strings.
    Their spaces and semicolons are blanked too, so that they part nothing.
    """
    cdef list parts = text.replace("\\\\", "_").replace('\\"', "_").split('"')
    if len(parts) % 2 == 0 and names_counter(text):
        raise malformed("a quote is never closed, so its hmvc or fmvn is in doubt")
    parts[1::2] = [f' "{"_".join(part.replace(";", "_").split())} ' for part in parts[1::2]]
    return [operation.split() for operation in "".join(parts).split(";")]


cdef int read_counter_operation(Board* board, list words) except -1:
    """Read hmvc or fmvn. The clock can change the result, so a doubtful one is refused."""
    opcode = words[0].lower()
    if len(words) != 2 or opcode not in ("hmvc", "fmvn"):
        raise malformed(f"{' '.join(words)[:30]!r} is not an operation such as 'hmvc 60;'")
    operand = words[1].removeprefix('"').removeprefix("+") or words[1]
    if opcode == "hmvc":
        board.halfmoves = read_counter(operand, "halfmove clock")
    else:
        board.move_number = max(1, read_counter(operand, "move number"))
    return 0


cdef int read_fen(Board* board, str text) except -1:
    """Fill a zeroed Board, or raise InputError with the cause."""
    if len(text) > LONGEST_TEXT:
        raise LimitError(f"malformed FEN: longer than {LONGEST_TEXT:,} characters")
    cdef str operations = ""
    if ";" in text:
        text, _, operations = text.partition(";")
    cdef list fields = text.split()
    if not fields:
        raise malformed("the text is empty")
    board.en_passant = -1
    board.move_number = 1
    read_placement(board, fields[0])
    if len(fields) > 1:
        if fields[1] not in ("w", "b", "W", "B"):
            raise malformed(f"the side to move is {fields[1][:20]!r}, not w or b")
        board.side = fields[1] in ("b", "B")
    check_men(board)
    if len(fields) > 2:
        read_castling(board, fields[2])
    if len(fields) > 3:
        read_en_passant(board, fields[3])
    return read_tail(board, fields, operations)


cdef str write_castling(const Board* board):
    """Return the rights as K and Q for a standard set-up, and else by the rooks' files."""
    cdef int side, file
    rights = ""
    for side in range(2):
        for file in range(7, -1, -1):
            if board.castling & bit(56 * side + file):
                letter = ("QBCDEFGK" if board.king[side] & 7 == 4 else "ABCDEFGH")[file:file + 1]
                rights += letter.lower() if side == BLACK else letter
    return rights or "-"


cdef str write_fen(const Board* board):
    cdef int rank, square, empty
    cdef list parts = []
    for rank in range(7, -1, -1):
        empty = 0
        for square in range(8 * rank, 8 * rank + 8):
            if occupied(board) & bit(square):
                parts.append(f"{empty or ''}{LETTERS[board.piece[square]]}")
                empty = 0
            else:
                empty += 1
        parts.append(f"{empty or ''}{'/' if rank else ''}")
    en_passant = SQUARE_NAMES[board.en_passant] if board.en_passant >= 0 else "-"
    return (
        f"{''.join(parts)} {'wb'[board.side]} {write_castling(board)} {en_passant} "
        f"{board.halfmoves} {board.move_number}"
    )
