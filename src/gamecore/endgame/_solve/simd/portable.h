/* The primitives of vectors.pxd in plain C. A vector is a struct around an array, and each
 * operation is a loop of fixed length, which compilers turn into SSE2 or NEON. Masks are packed by
 * reading eight bytes as one word, so the machine must be little-endian. */
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "gamecore needs a little-endian machine"
#endif

typedef struct { uint64_t at[8]; } Lanes;
typedef struct { uint8_t at[64]; } Scores;

/* Each of these is a whole function body, which returns the expression's value for each i. */
#define EACH_LANE(word) { Lanes r; for (int i = 0; i < 8; i++) r.at[i] = (word); return r; }
#define EACH_SCORE(byte) { Scores r; for (int i = 0; i < 64; i++) r.at[i] = (byte); return r; }

static inline Lanes lanes_load(const uint64_t *words) EACH_LANE(words[i])
static inline Lanes lanes_splat(uint64_t word) EACH_LANE(word)
static inline Lanes lanes_and(Lanes a, Lanes b) EACH_LANE(a.at[i] & b.at[i])
static inline Lanes lanes_or(Lanes a, Lanes b) EACH_LANE(a.at[i] | b.at[i])
static inline Lanes lanes_xor(Lanes a, Lanes b) EACH_LANE(a.at[i] ^ b.at[i])
static inline Lanes lanes_without(Lanes a, Lanes b) EACH_LANE(a.at[i] & ~b.at[i])
static inline Lanes lanes_shift_up(Lanes a, int bits) EACH_LANE(a.at[i] << bits)
static inline Lanes lanes_shift_down(Lanes a, int bits) EACH_LANE(a.at[i] >> bits)
static inline Lanes lanes_east(Lanes a, int files) EACH_LANE(i >= files ? a.at[i - files] : 0)
static inline Lanes lanes_west(Lanes a, int files) EACH_LANE(i + files < 8 ? a.at[i + files] : 0)
static inline Lanes lanes_keep(Lanes a, uint8_t files) EACH_LANE(files >> i & 1 ? a.at[i] : 0)
static inline Lanes lanes_gather(const uint64_t *words, const uint8_t *at) EACH_LANE(words[at[i]])
static inline void lanes_store(uint64_t *words, Lanes a) {
    for (int i = 0; i < 8; i++) words[i] = a.at[i];
}
static inline uint8_t lanes_nonzero(Lanes a) {
    unsigned files = 0;
    for (int i = 0; i < 8; i++) files |= (unsigned)(a.at[i] != 0) << i;
    return (uint8_t)files;
}

static inline Scores scores_load(const uint8_t *row) EACH_SCORE(row[i])
static inline Scores scores_gather(const uint8_t *row, const uint8_t *at) EACH_SCORE(row[at[i]])
static inline Scores scores_splat(uint8_t score) EACH_SCORE(score)
static inline Scores scores_max(Scores a, Scores b) EACH_SCORE(a.at[i] > b.at[i] ? a.at[i] : b.at[i])
/* ~s is 255 - s, and s >> 7 adds 1 unless s is a loss. */
static inline Scores scores_before(Scores a) EACH_SCORE((uint8_t)(~a.at[i] + (a.at[i] >> 7)))
static inline Scores flag_equal(Scores a, uint8_t score) EACH_SCORE(a.at[i] == score)
static inline Scores flag_above(Scores a, uint8_t score) EACH_SCORE(a.at[i] > score)
/* Takes a where the flag is set, and b elsewhere: b ^ (a ^ b) is a, and b ^ 0 is b. */
static inline Scores blend(Scores flags, Scores a, Scores b)
    EACH_SCORE(b.at[i] ^ ((a.at[i] ^ b.at[i]) & (flags.at[i] ? 255 : 0)))
static inline void scores_store(uint8_t *row, Scores a) { memcpy(row, a.at, 64); }

/* Turns 64 bytes that are 0 or 1 into 64 bits. The product has byte i's bit at bit 56 + i. */
static inline uint64_t pack_flags(Scores flags) {
    uint64_t mask = 0, rank;
    for (int i = 0; i < 64; i += 8) {
        memcpy(&rank, flags.at + i, 8);
        mask |= rank * 0x0102040810204080 >> 56 << i;
    }
    return mask;
}
static inline uint64_t scores_equal(Scores a, uint8_t s) { return pack_flags(flag_equal(a, s)); }
static inline uint64_t scores_above(Scores a, uint8_t s) { return pack_flags(flag_above(a, s)); }
static inline Scores scores_select(uint64_t mask, Scores a, Scores b) {
    Scores flags;
    for (int i = 0; i < 64; i += 8) {
        /* The product copies eight bits of the mask to every byte, and byte k keeps bit k. */
        uint64_t rank = (mask >> i & 255) * 0x0101010101010101 & 0x8040201008040201;
        memcpy(flags.at + i, &rank, 8);
    }
    return blend(flags, a, b);
}
static inline uint8_t scores_highest(Scores a) {
    uint8_t best = 0;
    for (int i = 0; i < 64; i++) best = a.at[i] > best ? a.at[i] : best;
    return best;
}
