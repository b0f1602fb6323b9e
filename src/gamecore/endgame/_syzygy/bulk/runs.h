/* The runs that gather_scatter.pyx plans, and the x86 vector loops that copy them.

   Data layout: A run is a stretch of consecutive entries of a subtable in which one man visits a
   set of squares, in rising order, while the other men stand still. The solver's array stores a
   symmetric image of the position, so square s lies image[s] steps along that man's axis from
   the run's offset.

   Invariant: The loops here are used only when that man has the array's last axis. The score for
   square s is then scores[offset + image[s]], and the whole run lies in one row of 64 bytes.

   Idea: To gather, load the row, permute it by the image so that byte s belongs to square s, and
   squeeze out the squares that are not visited. Each score is also translated to an entry by a
   table of 256 bytes. To scatter, take the same steps backwards. */
#include <stdint.h>

/* `offset` is negative if the layout leaves the run out, and `squares` is a bitboard. */
typedef struct {
    int64_t offset;
    uint64_t squares;
    const uint8_t *image;
} Run;

/* A relaxed atomic store costs nothing extra, and lets two threads write the same byte. */
#ifdef _MSC_VER
#define store_shared(score, value) (*(volatile uint8_t *)(score) = (value))
#else
#define store_shared(score, value) __atomic_store_n(score, value, __ATOMIC_RELAXED)
#endif

/* Each loop returns how many entries it moved. A gather may overwrite up to 64 bytes after them.
   The loops are too short to earn a build of the kernel for each instruction set, so they use
   target attributes and the caller checks the CPU. */
#if defined(__x86_64__) && !defined(_MSC_VER)
#define HAS_VECTOR_RUNS 1
#include <immintrin.h>

#include "gamecore/_native/shuffles.h"

/* For each byte, the positions of its set bits, lowest first and a byte each. As the control of
   a byte shuffle, this moves the chosen ones of eight bytes to the front. */
static uint64_t SET_BITS[256];

static void prepare_runs(void) {
    for (int bits = 0; bits < 256; bits++)
        for (int at = 7; at >= 0; at--)
            if (bits >> at & 1) SET_BITS[bits] = SET_BITS[bits] << 8 | at;
}

__attribute__((target("avx2,popcnt"))) static inline int gather_avx2(
    const Run *runs, int count, const uint8_t *scores, const uint8_t *table, uint8_t *entries
) {
    int done = 0;
    for (const Run *run = runs; run < runs + count; run++) {
        uint8_t row[64];
        uint64_t squares = run->squares;
        for (int half = 0; half < 64; half += 32)
            _mm256_storeu_si256((__m256i *)(row + half),
                                pick_of_64(scores + run->offset, run->image + half));
        /* AVX2 cannot compress bytes, so shuffle one rank at a time. Each store writes eight
           bytes, and the next store overwrites those that were not chosen. */
        for (int rank = 0; rank < 64; rank += 8, squares >>= 8) {
            __m128i kept = _mm_shuffle_epi8(_mm_loadl_epi64((const __m128i *)(row + rank)),
                                            _mm_cvtsi64_si128(SET_BITS[squares & 255]));
            _mm_storel_epi64((__m128i *)(entries + done), kept);
            done += __builtin_popcountll(squares & 255);
        }
    }
    for (int at = 0; at < done; at += 32)
        _mm256_storeu_si256((__m256i *)(entries + at), pick_of_256(table, entries + at));
    return done;
}

#define AVX512_CODE __attribute__((target("avx512bw,avx512vbmi,avx512vbmi2,popcnt")))

AVX512_CODE static inline int gather_avx512(
    const Run *runs, int count, const uint8_t *scores, const uint8_t *table, uint8_t *entries
) {
    __m512i parts[4];
    int done = 0;
    for (int i = 0; i < 4; i++) parts[i] = _mm512_loadu_si512(table + 64 * i);
    for (const Run *run = runs; run < runs + count; run++) {
        __m512i row = _mm512_loadu_si512(scores + run->offset);
        row = _mm512_permutexvar_epi8(_mm512_loadu_si512(run->image), row);
        /* One permute looks up 128 bytes, so a score's top bit picks the half of the table. */
        row = _mm512_mask_blend_epi8(
            _mm512_movepi8_mask(row),
            _mm512_permutex2var_epi8(parts[0], row, parts[1]),
            _mm512_permutex2var_epi8(parts[2], row, parts[3]));
        _mm512_storeu_si512(entries + done, _mm512_mask_compress_epi8(row, run->squares, row));
        done += __builtin_popcountll(run->squares);
    }
    return done;
}

AVX512_CODE static inline int scatter_avx512(
    const Run *runs, int count, uint8_t *scores, const uint8_t *table, const uint8_t *entries
) {
    __m512i values = _mm512_loadu_si512(table), absent = _mm512_set1_epi8(-1);
    int done = 0;
    for (const Run *run = runs; run < runs + count; run++) {
        /* Spread the entries over their squares. The other squares get 255, and are not stored. */
        __m512i row = _mm512_mask_expandloadu_epi8(absent, run->squares, entries + done);
        /* Scattering needs the inverse of the image. Any symmetry of the board, done four times,
           changes nothing, so doing it three times gives its inverse. */
        __m512i image = _mm512_loadu_si512(run->image);
        __m512i back = _mm512_permutexvar_epi8(_mm512_permutexvar_epi8(image, image), image);
        row = _mm512_permutexvar_epi8(back, row);
        if (run->offset >= 0)
            _mm512_mask_storeu_epi8(scores + run->offset, _mm512_cmpneq_epi8_mask(row, absent),
                                    _mm512_permutexvar_epi8(row, values));
        done += __builtin_popcountll(run->squares);
    }
    return done;
}
#else
#define HAS_VECTOR_RUNS 0
#define prepare_runs()
#define gather_avx2(...) 0
#define gather_avx512(...) 0
#define scatter_avx512(...) 0
#endif
