/* Chooses the header that defines the primitives of vectors.pxd for the instruction set being
 * compiled. AVX2 and plain C share the definitions at the end, which are built on their others. */
#include <stdint.h>
#include <string.h>

/* setup.py defines the KERNEL_ macro. The compiler's own macro is tested too, since a universal
 * build for macOS compiles each file for both CPUs, and the other CPU gets plain C. */
#if defined(KERNEL_AVX512) && defined(__AVX512VBMI__)
#include "gamecore/endgame/_solve/simd/avx512.h"
#elif defined(KERNEL_NEON) && defined(__aarch64__)
#include "gamecore/endgame/_solve/simd/neon.h"
#else
#if defined(KERNEL_AVX2) && defined(__AVX2__)
#include "gamecore/endgame/_solve/simd/avx2.h"
#else
#include "gamecore/endgame/_solve/simd/portable.h"
#endif

/* A delta swap: exchanges each bit in low_bits with the bit `distance` above it. Three of them, on
 * groups of 1, 2 and 4 files, ranks or diagonal blocks, reflect a bitboard. */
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
static inline void scores_store_where(uint8_t *row, uint64_t mask, Scores scores) {
    scores_store(row, scores_select(mask, scores, scores_load(row)));
}
#endif
