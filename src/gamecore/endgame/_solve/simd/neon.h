/* The primitives of vectors.pxd for NEON on 64-bit Arm. A vector is four 128-bit registers, each
 * with two lanes or 16 scores, in ascending order. NEON has no mask registers, so masks are spread
 * to bytes of 0 or 255 and packed again by pairwise additions. */
#include <arm_neon.h>

/* Both types are four vectors of bytes, which only shifts and tests need to see as words. */
typedef uint8x16_t Quarter;
typedef struct { Quarter a, b, c, d; } Lanes;
typedef Lanes Scores;

#define AS_WORDS vreinterpretq_u64_u8
#define AS_BYTES vreinterpretq_u8_u64
#define EACH(f, x) ((Lanes){f(x.a), f(x.b), f(x.c), f(x.d)})
#define EACH_WITH(f, x, y) ((Lanes){f(x.a, y), f(x.b, y), f(x.c, y), f(x.d, y)})
#define PAIRWISE(f, x, y) ((Lanes){f(x.a, y.a), f(x.b, y.b), f(x.c, y.c), f(x.d, y.d)})

static inline Quarter two_words(uint64_t low, uint64_t high) {
    return vcombine_u8(vcreate_u8(low), vcreate_u8(high));
}
static inline Lanes four_times(Quarter q) { return (Lanes){q, q, q, q}; }
/* Byte i of each word has only bit i set. */
static inline Quarter file_bits(void) { return AS_BYTES(vdupq_n_u64(0x8040201008040201)); }

static inline Lanes lanes_load(const void *words) {
    const uint8_t *at = (const uint8_t *)words;
    return (Lanes){vld1q_u8(at), vld1q_u8(at + 16), vld1q_u8(at + 32), vld1q_u8(at + 48)};
}
static inline void lanes_store(void *words, Lanes x) {
    uint8_t *at = (uint8_t *)words;
    vst1q_u8(at, x.a), vst1q_u8(at + 16, x.b), vst1q_u8(at + 32, x.c), vst1q_u8(at + 48, x.d);
}
static inline Lanes lanes_splat(uint64_t word) { return four_times(AS_BYTES(vdupq_n_u64(word))); }
static inline Lanes lanes_and(Lanes x, Lanes y) { return PAIRWISE(vandq_u8, x, y); }
static inline Lanes lanes_or(Lanes x, Lanes y) { return PAIRWISE(vorrq_u8, x, y); }
static inline Lanes lanes_without(Lanes x, Lanes y) { return PAIRWISE(vbicq_u8, x, y); }

/* Shifts each word up, or down if the count is negative. */
static inline Quarter shifted(Quarter q, int up) {
    return AS_BYTES(vshlq_u64(AS_WORDS(q), vdupq_n_s64(up)));
}
static inline Lanes lanes_shift_up(Lanes x, int bits) { return EACH_WITH(shifted, x, bits); }
static inline Lanes lanes_shift_down(Lanes x, int bits) { return EACH_WITH(shifted, x, -bits); }

/* Returns the upper word of `low` and the lower word of `high`: a move by one lane. */
static inline Quarter between(Quarter low, Quarter high) { return vextq_u8(low, high, 8); }
static inline Lanes lanes_east(Lanes x, int files) {
    Quarter zero = vdupq_n_u8(0);
    Lanes two = {zero, x.a, x.b, x.c};
    if (files == 4) return (Lanes){zero, zero, x.a, x.b};
    return files == 2 ? two : PAIRWISE(between, two, x);
}
static inline Lanes lanes_west(Lanes x, int files) {
    Quarter zero = vdupq_n_u8(0);
    Lanes two = {x.b, x.c, x.d, zero};
    if (files == 4) return (Lanes){x.c, x.d, zero, zero};
    return files == 2 ? two : PAIRWISE(between, x, two);
}

/* Fills word i of the result with eight copies of byte i of the source. */
static inline Lanes spread_bytes(Quarter source) {
    const uint64_t each = 0x0101010101010101;
    Lanes index = {two_words(0, each), two_words(2 * each, 3 * each),
                   two_words(4 * each, 5 * each), two_words(6 * each, 7 * each)};
    return PAIRWISE(vqtbl1q_u8, four_times(source), index);
}
static inline Lanes lanes_keep(Lanes x, uint8_t files) {
    return lanes_and(x, spread_bytes(vtstq_u8(vdupq_n_u8(files), file_bits())));
}
static inline Quarter pair_maxima(Quarter low, Quarter high) {
    return vreinterpretq_u8_u32(vpmaxq_u32(vreinterpretq_u32_u8(low), vreinterpretq_u32_u8(high)));
}
/* Two pairwise maxima shrink each word to 16 bits that are 0 only if the word is. Each that is not
 * then contributes its file's bit to a sum. */
static inline uint8_t lanes_nonzero(Lanes x) {
    uint16x8_t any = vpmaxq_u16(vreinterpretq_u16_u8(pair_maxima(x.a, x.b)),
                                vreinterpretq_u16_u8(pair_maxima(x.c, x.d)));
    uint16x8_t files = vreinterpretq_u16_u8(two_words(0x0008000400020001, 0x0080004000200010));
    return (uint8_t)vaddvq_u16(vandq_u16(vtstq_u16(any, any), files));
}
static inline Lanes lanes_gather(const uint64_t *w, const uint8_t *at) {
    return (Lanes){two_words(w[at[0]], w[at[1]]), two_words(w[at[2]], w[at[3]]),
                   two_words(w[at[4]], w[at[5]]), two_words(w[at[6]], w[at[7]])};
}
static inline Lanes lanes_flip_files(Lanes x) { return EACH(vrbitq_u8, x); }
static inline Lanes lanes_flip_ranks(Lanes x) { return EACH(vrev64q_u8, x); }

/* A delta swap: exchanges each bit in low_bits with the bit `distance` above it. */
static inline Quarter swap_bits(Quarter q, uint64_t low_bits, int distance) {
    Quarter raised = vbslq_u8(AS_BYTES(vdupq_n_u64(low_bits << distance)), shifted(q, distance), q);
    return vbslq_u8(AS_BYTES(vdupq_n_u64(low_bits)), shifted(q, -distance), raised);
}
static inline Quarter transposed(Quarter q) {
    q = swap_bits(q, 0x00AA00AA00AA00AA, 7);
    return swap_bits(swap_bits(q, 0x0000CCCC0000CCCC, 14), 0x00000000F0F0F0F0, 28);
}
static inline Lanes lanes_transpose(Lanes x) { return EACH(transposed, x); }

#define scores_load lanes_load
#define scores_store lanes_store

/* Turns 64 bytes that are 0 or 255 into 64 bits. Byte i keeps bit i % 8, and three pairwise
 * additions sum each run of eight bytes into one. */
static inline uint64_t pack_flags(Scores flags) {
    Scores bits = EACH_WITH(vandq_u8, flags, file_bits());
    Quarter sums = vpaddq_u8(vpaddq_u8(bits.a, bits.b), vpaddq_u8(bits.c, bits.d));
    return vgetq_lane_u64(AS_WORDS(vpaddq_u8(sums, sums)), 0);
}
static inline Scores scores_splat(uint8_t score) { return four_times(vdupq_n_u8(score)); }
static inline Scores scores_max(Scores x, Scores y) { return PAIRWISE(vmaxq_u8, x, y); }
static inline Scores scores_select(uint64_t mask, Scores x, Scores y) {
    Scores ranks = spread_bytes(AS_BYTES(vdupq_n_u64(mask)));
    Scores chosen = EACH_WITH(vtstq_u8, ranks, file_bits());
    return (Scores){vbslq_u8(chosen.a, x.a, y.a), vbslq_u8(chosen.b, x.b, y.b),
                    vbslq_u8(chosen.c, x.c, y.c), vbslq_u8(chosen.d, x.d, y.d)};
}
static inline void scores_store_where(uint8_t *row, uint64_t mask, Scores x) {
    scores_store(row, scores_select(mask, x, scores_load(row)));
}
static inline Scores scores_gather(const uint8_t *row, const uint8_t *order) {
    uint8x16x4_t table = vld1q_u8_x4(row);
    Scores at = scores_load(order);
    return (Scores){vqtbl4q_u8(table, at.a), vqtbl4q_u8(table, at.b), vqtbl4q_u8(table, at.c),
                    vqtbl4q_u8(table, at.d)};
}
static inline uint64_t scores_equal(Scores x, uint8_t score) {
    return pack_flags(EACH_WITH(vceqq_u8, x, vdupq_n_u8(score)));
}
static inline uint64_t scores_above(Scores x, uint8_t score) {
    return pack_flags(EACH_WITH(vcgtq_u8, x, vdupq_n_u8(score)));
}
/* ~s + (s >> 7): that is 255 - s, plus 1 unless s is a loss. */
static inline Quarter one_ply_before(Quarter q) { return vsraq_n_u8(vmvnq_u8(q), q, 7); }
static inline Scores scores_before(Scores x) { return EACH(one_ply_before, x); }
static inline uint8_t scores_highest(Scores x) {
    return vmaxvq_u8(vmaxq_u8(vmaxq_u8(x.a, x.b), vmaxq_u8(x.c, x.d)));
}
