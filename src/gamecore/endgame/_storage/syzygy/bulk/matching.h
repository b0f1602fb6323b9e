/* The parse of matching.pxd. It is one short loop, so AVX-512 gets a copy of it here and not a
   build of its own. */
#include <stdint.h>

#include "gamecore/_native/intrinsics.h"

enum { LONGEST = 256, BAND = 512, WORDS = BAND / 64, BANDS = 8, STEP = 8, CAPPED = 0xF8 };

typedef struct {
    uint64_t *sets[BANDS]; /* for each place and kind of entry, the band's symbols that allow it */
    int longest[BANDS], bands, kinds;
    uint32_t set_of[256]; /* an entry's set among those of its place, in words */
    uint16_t symbols[BANDS * BAND], lengths[BANDS * BAND]; /* by rank */
    uint8_t best[LONGEST]; /* the entries of the first */
} Matcher;

#ifdef __GNUC__
#define COPIED static inline __attribute__((always_inline))
typedef uint64_t Set __attribute__((vector_size(BAND / 8), may_alias));
#define NARROW(set, words) set &= *(const Set *)(words)
#define WORD(set, at) set[at]
#else
#define COPIED static __forceinline
typedef struct { uint64_t words[WORDS]; } Set;
#define NARROW(set, others) for (int at = 0; at < WORDS; at++) set.words[at] &= (others)[at]
#define WORD(set, at) set.words[at]
#endif

/* A bit for each word that is not 0. */
typedef unsigned UsedWords(const Set *set);

static inline unsigned used_words(const Set *set) {
    uint64_t any = 0;
    unsigned used = 0;
    for (int word = 0; word < WORDS; word++) any |= WORD((*set), word);
    if (any)
        for (int word = 0; word < WORDS; word++) used |= (WORD((*set), word) != 0) << word;
    return used;
}

/* The rank of the first symbol that fits, or -1. It reads LONGEST entries. */
COPIED int first_fit(const Matcher *matcher, const uint8_t *entries, UsedWords *used_in) {
    size_t stride = matcher->kinds * WORDS, firsts[STEP];
    Set starts[BANDS];
    unsigned alive = 0;
    /* Short symbols are settled by the first step, which all bands take with no branch. */
    for (int step = 0; step < STEP; step++)
        firsts[step] = step * stride + matcher->set_of[entries[step]];
    for (int band = 0; band < matcher->bands; band++) {
        Set left = *(const Set *)(matcher->sets[band] + firsts[0]);
        for (int step = 1; step < STEP; step++) NARROW(left, matcher->sets[band] + firsts[step]);
        starts[band] = left;
        alive |= (used_in(&left) != 0) << band;
    }
    for (; alive; alive &= alive - 1) {
        int band = lowest_bit(alive);
        const uint64_t *sets = matcher->sets[band] + STEP * stride;
        Set left = starts[band];
        unsigned used = used_in(&left);
        for (int place = STEP; used && place < matcher->longest[band]; place += STEP) {
            for (int step = 0; step < STEP; step++, sets += stride)
                NARROW(left, sets + matcher->set_of[entries[place + step]]);
            used = used_in(&left);
        }
        if (used) {
            starts[band] = left;
            int word = lowest_bit(used);
            return band * BAND + 64 * word + lowest_bit(WORD(starts[band], word));
        }
    }
    return -1;
}

COPIED int best_fits(const Matcher *matcher, const uint8_t *entries) {
    uint8_t misfits = 0;
    for (int place = 0; place < LONGEST; place++) {
        uint8_t entry = entries[place], value = matcher->best[place];
        misfits |= (entry != value) & (entry < (uint8_t)(value | CAPPED));
    }
    return !misfits;
}

/* Adds tokens until `*entries` reaches `stop`, or nothing fits. Returns the end of the tokens. */
#define PARSING \
    const Matcher *matcher, const uint8_t **entries, const uint8_t *stop, uint16_t *tokens

COPIED uint16_t *parse(PARSING, UsedWords *used_in) {
    const uint8_t *next = *entries;
    for (int length = 0; next < stop; next += length) {
        int in_run = length == LONGEST && best_fits(matcher, next);
        int rank = in_run ? 0 : first_fit(matcher, next, used_in);
        if (rank < 0) break;
        *tokens++ = matcher->symbols[rank];
        length = matcher->lengths[rank];
    }
    *entries = next;
    return tokens;
}

static uint16_t *parse_portable(PARSING) {
    return parse(matcher, entries, stop, tokens, used_words);
}

#if defined(__x86_64__) && defined(__GNUC__)
#include <immintrin.h>

__attribute__((target("avx512bw,bmi"))) static inline unsigned used_words_avx512(const Set *set) {
    return _mm512_test_epi64_mask((__m512i)*set, (__m512i)*set);
}
__attribute__((target("avx512bw,bmi"))) static uint16_t *parse_avx512(PARSING) {
    return parse(matcher, entries, stop, tokens, used_words_avx512);
}
#else
#define parse_avx512 parse_portable
#endif
