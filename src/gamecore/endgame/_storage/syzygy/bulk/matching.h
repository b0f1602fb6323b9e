/* The parse of matching.pxd. It is one short loop, so AVX2 gets a copy of it here and not a
   build of its own. */
#include <stdint.h>
#include <string.h>

#include "gamecore/_native/intrinsics.h"

enum { LONGEST = 256, BAND = 512, WORDS = BAND / 64, BANDS = 8, STEP = 8 };
enum { SENTINEL = 0xF7, CAPPED = 0xF8 };

typedef struct {
    uint64_t *sets[BANDS]; /* for each place and kind of entry, the band's symbols that allow it */
    int longest[BANDS], bands, kinds;
    uint32_t set_of[256]; /* an entry's set among those of its place, in words */
    uint16_t symbols[BANDS * BAND], lengths[BANDS * BAND]; /* by rank */
    uint8_t top_symbol[LONGEST]; /* the entries of the first */
} Matcher;

#ifdef __GNUC__
#define ALWAYS_INLINE static inline __attribute__((always_inline))
typedef uint64_t Vector __attribute__((vector_size(32), may_alias));
#else
#define ALWAYS_INLINE static __forceinline
typedef uint64_t Vector;
#endif

enum { VECTORS = BAND / 8 / sizeof(Vector) };
typedef struct { Vector vectors[VECTORS]; } Bitset;
#define EACH_VECTOR(set, operation, words) \
    for (int at = 0; at < VECTORS; at++) (set).vectors[at] operation ((const Vector *)(words))[at]

/* A bit for each word that is not 0. */
typedef unsigned UsedWords(const Bitset *set);

static inline unsigned used_words(const Bitset *set) {
    uint64_t words[WORDS], any = 0;
    unsigned used = 0;
    memcpy(words, set, sizeof words);
    for (int word = 0; word < WORDS; word++) any |= words[word];
    if (any)
        for (int word = 0; word < WORDS; word++) used |= (words[word] != 0) << word;
    return used;
}

/* The rank of the first symbol that fits, or -1. It reads LONGEST entries. */
ALWAYS_INLINE int first_fit(const Matcher *matcher, const uint8_t *entries, UsedWords *used_in) {
    size_t stride = matcher->kinds * WORDS, firsts[STEP];
    Bitset starts[BANDS], left;
    unsigned alive = 0;
    /* Short symbols are settled by the first step, which all bands take with no branch. */
    for (int step = 0; step < STEP; step++)
        firsts[step] = step * stride + matcher->set_of[entries[step]];
    for (int band = 0; band < matcher->bands; band++) {
        EACH_VECTOR(left, =, matcher->sets[band] + firsts[0]);
        for (int step = 1; step < STEP; step++)
            EACH_VECTOR(left, &=, matcher->sets[band] + firsts[step]);
        EACH_VECTOR(starts[band], =, left.vectors);
        alive |= (used_in(&left) != 0) << band;
    }
    for (; alive; alive &= alive - 1) {
        int band = lowest_bit(alive);
        const uint64_t *sets = matcher->sets[band] + STEP * stride;
        EACH_VECTOR(left, =, starts[band].vectors);
        for (int place = STEP; place < matcher->longest[band]; place += STEP) {
            Bitset unfinished; /* only symbols that have ended allow SENTINEL */
            EACH_VECTOR(unfinished, = ~, sets + matcher->set_of[SENTINEL]);
            EACH_VECTOR(unfinished, &=, left.vectors);
            if (!used_in(&unfinished)) break;
            for (int step = 0; step < STEP; step++, sets += stride)
                EACH_VECTOR(left, &=, sets + matcher->set_of[entries[place + step]]);
        }
        unsigned used = used_in(&left);
        if (used) {
            uint64_t word;
            EACH_VECTOR(starts[band], =, left.vectors);
            memcpy(&word, (const char *)&starts[band] + 8 * lowest_bit(used), 8);
            return band * BAND + 64 * lowest_bit(used) + lowest_bit(word);
        }
    }
    return -1;
}

ALWAYS_INLINE int top_symbol_fits(const Matcher *matcher, const uint8_t *entries) {
    uint8_t mismatches = 0;
    for (int place = 0; place < LONGEST; place++) {
        uint8_t entry = entries[place], value = matcher->top_symbol[place];
        mismatches |= (entry != value) & (entry < (uint8_t)(value | CAPPED));
    }
    return !mismatches;
}

/* Adds tokens until `*entries` reaches `stop`, or nothing fits. Returns the end of the tokens. */
#define PARSE_PARAMETERS \
    const Matcher *matcher, const uint8_t **entries, const uint8_t *stop, uint16_t *tokens

ALWAYS_INLINE uint16_t *parse(PARSE_PARAMETERS, UsedWords *used_in) {
    const uint8_t *next = *entries;
    for (int length = 0; next < stop; next += length) {
        int in_run = length == LONGEST && top_symbol_fits(matcher, next);
        int rank = in_run ? 0 : first_fit(matcher, next, used_in);
        if (rank < 0) break;
        *tokens++ = matcher->symbols[rank];
        length = matcher->lengths[rank];
    }
    *entries = next;
    return tokens;
}

static uint16_t *parse_portable(PARSE_PARAMETERS) {
    return parse(matcher, entries, stop, tokens, used_words);
}

#if defined(__x86_64__) && defined(__GNUC__)
#include <immintrin.h>

__attribute__((target("avx2,bmi"))) static inline unsigned used_words_avx2(const Bitset *set) {
    unsigned low = _mm256_movemask_pd((__m256d)(set->vectors[0] == 0));
    return 255 ^ (low | _mm256_movemask_pd((__m256d)(set->vectors[1] == 0)) << 4);
}
__attribute__((target("avx2,bmi"))) static uint16_t *parse_avx2(PARSE_PARAMETERS) {
    return parse(matcher, entries, stop, tokens, used_words_avx2);
}
#else
#define parse_avx2 parse_portable
#endif
