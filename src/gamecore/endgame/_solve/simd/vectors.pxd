from libc.stdint cimport uint8_t, uint64_t


cdef extern from "gamecore/endgame/_solve/simd/vectors.h" nogil:
    # Eight words: one rank of the block's man, a lane for each file.
    ctypedef struct Lanes:
        pass

    Lanes lanes_load(const uint64_t* words)
    void lanes_store(uint64_t* words, Lanes lanes)
    Lanes lanes_splat(uint64_t word)
    Lanes lanes_gather(const uint64_t* words, const uint8_t* order)
    Lanes lanes_and(Lanes a, Lanes b)
    Lanes lanes_or(Lanes a, Lanes b)
    Lanes lanes_without(Lanes a, Lanes b)
    Lanes lanes_keep(Lanes lanes, uint8_t files)
    uint8_t lanes_nonzero(Lanes lanes)
    # These move whole lanes; `files` is the literal 1, 2 or 4.
    Lanes lanes_east(Lanes lanes, int files)
    Lanes lanes_west(Lanes lanes, int files)
    # These move the bits of each word.
    Lanes lanes_shift_up(Lanes lanes, int bits)
    Lanes lanes_shift_down(Lanes lanes, int bits)
    Lanes lanes_flip_files(Lanes lanes)
    Lanes lanes_flip_ranks(Lanes lanes)
    Lanes lanes_transpose(Lanes lanes)

    # The 64 scores of one word's positions. A mask has a bit for each.
    ctypedef struct Scores:
        pass

    Scores scores_load(const uint8_t* row)
    void scores_store(uint8_t* row, Scores scores)
    void scores_store_where(uint8_t* row, uint64_t mask, Scores scores)
    Scores scores_splat(uint8_t score)
    Scores scores_gather(const uint8_t* row, const uint8_t* order)
    Scores scores_select(uint64_t mask, Scores chosen, Scores others)
    Scores scores_max(Scores a, Scores b)
    uint64_t scores_equal(Scores scores, uint8_t score)
    uint64_t scores_above(Scores scores, uint8_t score)
    uint8_t scores_highest(Scores scores)
    # What moving to these positions is worth: 255 - s after a loss, else 256 - s.
    Scores scores_before(Scores scores)
