/* The primitives of vectors.pxd for AVX2. A vector is two 256-bit registers: `low` has the files a
 * to d, or the scores 0 to 31, and `high` has the rest. AVX2 has no mask registers, so masks are
 * spread to bytes of 0 or 255 and gathered again from their top bits. */
#include "gamecore/_native/shuffles.h"

typedef struct { __m256i low, high; } Lanes;
typedef Lanes Scores;

static inline Lanes halves(__m256i low, __m256i high) { return (Lanes){low, high}; }
static inline Lanes twice(__m256i half) { return halves(half, half); }
#define PAIRWISE(operation, a, b) halves(operation(a.low, b.low), operation(a.high, b.high))

static inline Lanes lanes_load(const void *words) {
    const __m256i *half = (const __m256i *)words;
    return halves(_mm256_loadu_si256(half), _mm256_loadu_si256(half + 1));
}
static inline void lanes_store(void *words, Lanes lanes) {
    _mm256_storeu_si256((__m256i *)words, lanes.low);
    _mm256_storeu_si256((__m256i *)words + 1, lanes.high);
}
static inline Lanes lanes_splat(uint64_t word) { return twice(_mm256_set1_epi64x(word)); }
static inline Lanes lanes_and(Lanes a, Lanes b) { return PAIRWISE(_mm256_and_si256, a, b); }
static inline Lanes lanes_or(Lanes a, Lanes b) { return PAIRWISE(_mm256_or_si256, a, b); }
static inline Lanes lanes_xor(Lanes a, Lanes b) { return PAIRWISE(_mm256_xor_si256, a, b); }
static inline Lanes lanes_without(Lanes a, Lanes b) { return PAIRWISE(_mm256_andnot_si256, b, a); }
static inline Lanes lanes_shift_up(Lanes a, int bits) {
    return halves(_mm256_slli_epi64(a.low, bits), _mm256_slli_epi64(a.high, bits));
}
static inline Lanes lanes_shift_down(Lanes a, int bits) {
    return halves(_mm256_srli_epi64(a.low, bits), _mm256_srli_epi64(a.high, bits));
}
/* AVX2 shifts bytes only within 128 bits, which is two lanes. So a move by two files permutes such
 * pairs, and a move by one file joins a lane of each pair to one of the moved pair. */
static inline Lanes lanes_east(Lanes a, int files) {
    if (files == 4) return halves(_mm256_setzero_si256(), a.low);
    Lanes two = halves(_mm256_permute2x128_si256(a.low, a.low, 0x08),
                       _mm256_permute2x128_si256(a.low, a.high, 0x21));
    if (files == 2) return two;
    return halves(_mm256_alignr_epi8(a.low, two.low, 8), _mm256_alignr_epi8(a.high, two.high, 8));
}
static inline Lanes lanes_west(Lanes a, int files) {
    if (files == 4) return halves(a.high, _mm256_setzero_si256());
    Lanes two = halves(_mm256_permute2x128_si256(a.low, a.high, 0x21),
                       _mm256_permute2x128_si256(a.high, a.high, 0x81));
    if (files == 2) return two;
    return halves(_mm256_alignr_epi8(two.low, a.low, 8), _mm256_alignr_epi8(two.high, a.high, 8));
}
/* Lane i tests bit i of `files`, and the comparison makes that all ones or all zeros. */
static inline Lanes lanes_keep(Lanes a, uint8_t files) {
    Lanes bits = halves(_mm256_set_epi64x(8, 4, 2, 1), _mm256_set_epi64x(128, 64, 32, 16));
    Lanes chosen = lanes_and(bits, twice(_mm256_set1_epi8((char)files)));
    return lanes_and(a, PAIRWISE(_mm256_cmpeq_epi64, chosen, bits));
}
/* Collects the top bit of each lane's comparison with 0, and inverts them. */
static inline uint8_t lanes_nonzero(Lanes a) {
    Lanes zero = lanes_splat(0), empty = PAIRWISE(_mm256_cmpeq_epi64, a, zero);
    return (uint8_t)~(_mm256_movemask_pd(_mm256_castsi256_pd(empty.low)) |
                      _mm256_movemask_pd(_mm256_castsi256_pd(empty.high)) << 4);
}
static inline Lanes lanes_gather(const uint64_t *w, const uint8_t *at) {
    return halves(_mm256_set_epi64x(w[at[3]], w[at[2]], w[at[1]], w[at[0]]),
                  _mm256_set_epi64x(w[at[7]], w[at[6]], w[at[5]], w[at[4]]));
}

#define scores_load lanes_load
#define scores_store lanes_store

/* Returns the top bit of each of the 64 bytes. */
static inline uint64_t top_bits(Scores a) {
    return (uint32_t)_mm256_movemask_epi8(a.low) |
           (uint64_t)(uint32_t)_mm256_movemask_epi8(a.high) << 32;
}
static inline Scores scores_splat(uint8_t score) { return twice(_mm256_set1_epi8((char)score)); }
#define scores_gather(row, order) halves(pick_of_64(row, order), pick_of_64(row, (order) + 32))
static inline Scores scores_max(Scores a, Scores b) { return PAIRWISE(_mm256_max_epu8, a, b); }
/* Byte i fetches byte i / 8 of the mask, and tests bit i % 8 of it. */
static inline Scores scores_select(uint64_t mask, Scores a, Scores b) {
    const long long each = 0x0101010101010101;
    Scores rank = halves(_mm256_set_epi64x(3 * each, 2 * each, each, 0),
                         _mm256_set_epi64x(7 * each, 6 * each, 5 * each, 4 * each));
    Scores masks = lanes_splat(mask), file = lanes_splat(0x8040201008040201);
    Scores bits = lanes_and(PAIRWISE(_mm256_shuffle_epi8, masks, rank), file);
    Scores chosen = PAIRWISE(_mm256_cmpeq_epi8, bits, file);
    return lanes_or(lanes_and(a, chosen), lanes_without(b, chosen));
}
static inline uint64_t scores_equal(Scores a, uint8_t score) {
    Scores b = scores_splat(score);
    return top_bits(PAIRWISE(_mm256_cmpeq_epi8, a, b));
}
/* AVX2 compares bytes only as signed, but a > score exactly if max(a, score) != score. */
static inline uint64_t scores_above(Scores a, uint8_t score) {
    return ~scores_equal(scores_max(a, scores_splat(score)), score);
}
/* A score that is no loss is negative as a signed byte. The comparison gives -1 there, and
 * subtracting that adds 1 to 255 - s. */
static inline Scores scores_before(Scores a) {
    Scores zero = scores_splat(0), inverted = lanes_xor(a, scores_splat(255));
    Scores not_lost = PAIRWISE(_mm256_cmpgt_epi8, zero, a);
    return PAIRWISE(_mm256_sub_epi8, inverted, not_lost);
}
/* Each step takes the maximum of the two halves of what is left. */
static inline uint8_t scores_highest(Scores a) {
    __m256i half = _mm256_max_epu8(a.low, a.high);
    __m128i best = _mm_max_epu8(_mm256_castsi256_si128(half), _mm256_extracti128_si256(half, 1));
    best = _mm_max_epu8(best, _mm_srli_si128(best, 8));
    best = _mm_max_epu8(best, _mm_srli_si128(best, 4));
    best = _mm_max_epu8(best, _mm_srli_si128(best, 2));
    return (uint8_t)_mm_cvtsi128_si32(_mm_max_epu8(best, _mm_srli_si128(best, 1)));
}
