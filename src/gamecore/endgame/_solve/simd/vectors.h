/* The vector primitives of vectors.pxd, for the instruction set being compiled. */
#include <stdint.h>
#include <string.h>

#if defined(__AVX512VBMI__) && defined(__GFNI__)
#include "avx512.h"
#else
#ifdef __AVX2__
#include "avx2.h"
#else
#include "portable.h"
#endif

static inline Lanes swap_bits(Lanes words, uint64_t low_bits, int distance) {
    Lanes differ = lanes_xor(words, lanes_shift_down(words, distance));
    differ = lanes_and(differ, lanes_splat(low_bits));
    return lanes_xor(words, lanes_or(differ, lanes_shift_up(differ, distance)));
}
static inline Lanes lanes_flip_files(Lanes words) {
    words = swap_bits(words, 0x5555555555555555, 1);
    return swap_bits(swap_bits(words, 0x3333333333333333, 2), 0x0F0F0F0F0F0F0F0F, 4);
}
static inline Lanes lanes_flip_ranks(Lanes words) {
    words = swap_bits(words, 0x00FF00FF00FF00FF, 8);
    return swap_bits(swap_bits(words, 0x0000FFFF0000FFFF, 16), 0x00000000FFFFFFFF, 32);
}
static inline Lanes lanes_transpose(Lanes words) {
    words = swap_bits(words, 0x00AA00AA00AA00AA, 7);
    return swap_bits(swap_bits(words, 0x0000CCCC0000CCCC, 14), 0x00000000F0F0F0F0, 28);
}
static inline Scores scores_gather(const uint8_t *row, const uint8_t *order) {
    uint8_t gathered[64];
    for (int i = 0; i < 64; i++) gathered[i] = row[order[i]];
    return scores_load(gathered);
}
static inline void scores_store_where(uint8_t *row, uint64_t mask, Scores scores) {
    scores_store(row, scores_select(mask, scores, scores_load(row)));
}
#endif
