# The vector primitives of the solver. Each instruction set has a header that defines them, and all
# must give the same results: portable.h is the plainest statement of what they compute.
#
# Both types are 64 bytes. Lanes is a part of a set of positions, and Scores is a row of a table
# (_index/indexing.pxd). Loads and stores need no alignment.
from libc.stdint cimport uint8_t, uint64_t


cdef extern from "gamecore/endgame/_solve/simd/vectors.h" nogil:
    # Eight words of a block: one rank of the last man, with a lane for each file. Each word is a
    # bitboard of Black's king.
    ctypedef struct Lanes:
        pass

    Lanes lanes_load(const uint64_t* words)
    void lanes_store(uint64_t* words, Lanes lanes)
    Lanes lanes_splat(uint64_t word)  # that word in every lane
    # Lane i is words[order[i]].
    Lanes lanes_gather(const uint64_t* words, const uint8_t* order)
    Lanes lanes_and(Lanes a, Lanes b)
    Lanes lanes_or(Lanes a, Lanes b)
    Lanes lanes_without(Lanes a, Lanes b)  # a & ~b
    Lanes lanes_keep(Lanes lanes, uint8_t files)  # clears lane i unless bit i is set
    uint8_t lanes_nonzero(Lanes lanes)  # bit i is set if lane i is not 0
    # These move the last man: whole lanes go towards the h-file or the a-file, and zeros come in.
    # `files` must be the literal 1, 2 or 4.
    Lanes lanes_east(Lanes lanes, int files)
    Lanes lanes_west(Lanes lanes, int files)
    # These move Black's king: they shift or reflect the bitboard in each lane.
    Lanes lanes_shift_up(Lanes lanes, int bits)
    Lanes lanes_shift_down(Lanes lanes, int bits)
    Lanes lanes_flip_files(Lanes lanes)
    Lanes lanes_flip_ranks(Lanes lanes)
    Lanes lanes_transpose(Lanes lanes)

    # The 64 scores of one word, by the square of Black's king. A mask has a bit for each.
    ctypedef struct Scores:
        pass

    Scores scores_load(const uint8_t* row)
    void scores_store(uint8_t* row, Scores scores)
    # Stores only where the mask is set. It may rewrite the rest, so threads must not share a row.
    void scores_store_where(uint8_t* row, uint64_t mask, Scores scores)
    Scores scores_splat(uint8_t score)
    # Score i is row[order[i]].
    Scores scores_gather(const uint8_t* row, const uint8_t* order)
    Scores scores_select(uint64_t mask, Scores chosen, Scores others)
    Scores scores_max(Scores a, Scores b)
    uint64_t scores_equal(Scores scores, uint8_t score)
    uint64_t scores_above(Scores scores, uint8_t score)  # the mask of those > score
    uint8_t scores_highest(Scores scores)
    # The mover's score for a move into each position: 255 - s if s is a loss, else 256 - s. So a
    # loss in n moves becomes a win in n + 1, a win in n a loss in n, and a draw stays a draw.
    Scores scores_before(Scores scores)
