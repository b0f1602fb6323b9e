/* The greedy parse: at each point, find the longest symbol that fits the next entries.

   An entry is an exact value or a wildcard. CAPPED + n allows the values 0 to n, and CAPPED + 7
   (255) is a don't-care. In a trie each wildcard would start a search, so bitsets are used
   instead.

   Data layout: The symbols are ranked, longest first, and cut into bands of 512. For each place
   within a symbol and each kind of entry, a band has a set of 512 bits: its symbols that allow
   such an entry at that place. matching.pxd builds the sets.

   Invariant: A symbol that has ended before a place is in every set of that place, even the set
   of SENTINEL, which no value matches. So the AND of the sets of the next entries holds exactly
   the symbols that fit so far, and in the end its lowest bit is the best of them.

   Idea: Take the first STEP places in every band, which rules out most symbols. Then follow the
   bands that still have some, best band first, until one has a symbol that fits whole.

   The loop is short, so it is inlined here twice, once for AVX2, and has no build for each
   instruction set. */
#include <stdint.h>
#include <string.h>

#include "gamecore/_native/intrinsics.h"

enum { LONGEST = 256, BAND = 512, WORDS = BAND / 64, BANDS = 8, STEP = 8 };
enum { SENTINEL = 0xF7, CAPPED = 0xF8 };

typedef struct {
    uint64_t *sets[BANDS]; /* each band's bitsets, indexed by place, kind of entry and word */
    int longest[BANDS];    /* each band's places: its longest symbol, rounded up to a STEP */
    int bands, kinds;      /* the bands in use, and the sets that each place has */
    uint32_t set_of[256];  /* where an entry's set starts among those of a place, in words */
    uint16_t symbols[BANDS * BAND], lengths[BANDS * BAND]; /* both are indexed by rank */
    uint8_t top_symbol[LONGEST]; /* the expansion of the symbol of rank 0 */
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
/* Applies an assignment such as &= to a whole bitset, with the right side read from `words`. */
#define EACH_VECTOR(set, operation, words) \
    for (int at = 0; at < VECTORS; at++) (set).vectors[at] operation ((const Vector *)(words))[at]

/* Returns a mask with a bit for each of the set's eight words that is not 0. */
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

/* Returns the rank of the best symbol that fits, or -1. It may read LONGEST entries. */
ALWAYS_INLINE int first_fit(const Matcher *matcher, const uint8_t *entries, UsedWords *used_in) {
    size_t stride = matcher->kinds * WORDS, firsts[STEP];
    Bitset starts[BANDS], left;
    unsigned alive = 0;
    /* The first STEP places settle the short symbols, and every band takes them without a
       branch. `alive` gets a bit for each band that still has candidates. */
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
            /* Stop once every candidate has ended. Those are the ones in the set of SENTINEL. */
            Bitset unfinished;
            EACH_VECTOR(unfinished, = ~, sets + matcher->set_of[SENTINEL]);
            EACH_VECTOR(unfinished, &=, left.vectors);
            if (!used_in(&unfinished)) break;
            for (int step = 0; step < STEP; step++, sets += stride)
                EACH_VECTOR(left, &=, sets + matcher->set_of[entries[place + step]]);
        }
        unsigned used = used_in(&left);
        if (used) {
            /* Read the word from a copy, since indexing `left` could keep it out of registers. */
            uint64_t word;
            EACH_VECTOR(starts[band], =, left.vectors);
            memcpy(&word, (const char *)&starts[band] + 8 * lowest_bit(used), 8);
            return band * BAND + 64 * lowest_bit(used) + lowest_bit(word);
        }
    }
    return -1;
}

/* Says whether the symbol of rank 0, which must have LONGEST entries, fits. Caps occur only in
   subtables whose values are below 8, and the don't-care is the greatest byte. So a wildcard
   allows a value exactly when it is at least `value | CAPPED`. The loop has no branch, so that
   it is vectorised. */
ALWAYS_INLINE int top_symbol_fits(const Matcher *matcher, const uint8_t *entries) {
    uint8_t mismatches = 0;
    for (int place = 0; place < LONGEST; place++) {
        uint8_t entry = entries[place], value = matcher->top_symbol[place];
        mismatches |= (entry != value) & (entry < (uint8_t)(value | CAPPED));
    }
    return !mismatches;
}

/* A parse appends tokens until `*entries` reaches or passes `stop`, or no symbol fits. It
   advances `*entries`, and returns the end of the tokens. */
#define PARSE_PARAMETERS \
    const Matcher *matcher, const uint8_t **entries, const uint8_t *stop, uint16_t *tokens

ALWAYS_INLINE uint16_t *parse(PARSE_PARAMETERS, UsedWords *used_in) {
    const uint8_t *next = *entries;
    for (int length = 0; next < stop; next += length) {
        /* After a symbol of full length a long run is likely, so try the top symbol directly. */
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

/* Compares four words at once with 0, collects a bit from each result, and inverts the mask. */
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
