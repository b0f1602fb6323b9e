/* The primitives of vectors.pxd for AVX-512 with VBMI and GFNI. A vector is one register and a mask
 * is a mask register, so most primitives are one instruction. They are macros because some of the
 * instructions need a literal argument. */
#include <immintrin.h>

typedef __m512i Lanes;
typedef __m512i Scores;

#define lanes_load(words) _mm512_loadu_si512(words)
#define lanes_store(words, lanes) _mm512_storeu_si512(words, lanes)
#define lanes_splat(word) _mm512_set1_epi64((long long)(word))
#define lanes_and(a, b) _mm512_and_si512(a, b)
#define lanes_or(a, b) _mm512_or_si512(a, b)
#define lanes_without(a, b) _mm512_andnot_si512(b, a)
#define lanes_shift_up(lanes, bits) _mm512_slli_epi64(lanes, bits)
#define lanes_shift_down(lanes, bits) _mm512_srli_epi64(lanes, bits)
/* `alignr` takes eight consecutive lanes from two vectors laid end to end, here one of zeros. */
#define lanes_east(lanes, files) _mm512_alignr_epi64(lanes, _mm512_setzero_si512(), 8 - (files))
#define lanes_west(lanes, files) _mm512_alignr_epi64(_mm512_setzero_si512(), lanes, files)
#define lanes_keep(lanes, files) _mm512_maskz_mov_epi64(files, lanes)

static inline uint8_t lanes_nonzero(Lanes lanes) { return _mm512_test_epi64_mask(lanes, lanes); }
static inline Lanes lanes_gather(const uint64_t *words, const uint8_t *order) {
    Lanes indices = _mm512_cvtepu8_epi64(_mm_loadl_epi64((const __m128i *)order));
    return _mm512_i64gather_epi64(indices, words, 8);
}
/* GFNI multiplies each byte, here a rank, by a matrix of bits. This matrix reverses the byte. */
static inline Lanes lanes_flip_files(Lanes words) {
    return _mm512_gf2p8affine_epi64_epi8(words, lanes_splat(0x8040201008040201), 0);
}
/* Reverses the eight bytes of each word. */
static inline Lanes lanes_flip_ranks(Lanes words) {
    __m128i reversed = _mm_set_epi64x(0x08090A0B0C0D0E0F, 0x0001020304050607);
    return _mm512_shuffle_epi8(words, _mm512_broadcast_i32x4(reversed));
}
/* Here the bitboard is the matrix, and the bytes are the unit vectors, each of which picks out one
 * file. GFNI takes a matrix's rows from the last byte down, so the ranks are flipped first. */
static inline Lanes lanes_transpose(Lanes words) {
    Lanes identity = lanes_splat(0x8040201008040201);
    return _mm512_gf2p8affine_epi64_epi8(identity, lanes_flip_ranks(words), 0);
}

#define scores_load(row) _mm512_loadu_si512(row)
#define scores_store(row, scores) _mm512_storeu_si512(row, scores)
#define scores_store_where(row, mask, scores) _mm512_mask_storeu_epi8(row, mask, scores)
#define scores_splat(score) _mm512_set1_epi8((char)(score))
#define scores_max(a, b) _mm512_max_epu8(a, b)
#define scores_select(mask, a, b) _mm512_mask_blend_epi8(mask, b, a)
#define scores_equal(scores, score) _mm512_cmpeq_epu8_mask(scores, scores_splat(score))
#define scores_above(scores, score) _mm512_cmpgt_epu8_mask(scores, scores_splat(score))
#define scores_gather(row, order) _mm512_permutexvar_epi8(scores_load(order), scores_load(row))

/* 255 - s, less -1 wherever the top bit of s says that it is no loss. */
static inline Scores scores_before(Scores scores) {
    Scores ones = scores_splat(255), inverted = _mm512_xor_si512(scores, ones);
    return _mm512_mask_sub_epi8(inverted, _mm512_movepi8_mask(scores), inverted, ones);
}
/* Halves the vector down to 16 bytes. The only horizontal instruction is a minimum of 16-bit words,
 * so the bytes are inverted and each pair is reduced to one word first. */
static inline uint8_t scores_highest(Scores scores) {
    __m256i half = _mm256_max_epu8(_mm512_castsi512_si256(scores),
                                   _mm512_extracti64x4_epi64(scores, 1));
    __m128i quarter = _mm_max_epu8(_mm256_castsi256_si128(half), _mm256_extracti128_si256(half, 1));
    __m128i inverted = _mm_xor_si128(quarter, _mm_set1_epi8(-1));
    inverted = _mm_min_epu8(inverted, _mm_srli_epi16(inverted, 8));
    return (uint8_t)~_mm_cvtsi128_si32(_mm_minpos_epu16(inverted));
}
