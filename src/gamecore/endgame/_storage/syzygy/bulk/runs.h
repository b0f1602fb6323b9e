/* The runs of gather_scatter.pyx, and how vectors copy them. */
#include <stdint.h>

/* Consecutive entries in which one man visits `squares` and the others stand still. */
typedef struct {
    int64_t offset;
    uint64_t squares;
    const uint8_t *image; /* where each square lies, from the offset */
} Run;

#ifdef _MSC_VER
#define store_shared(score, value) (*(volatile uint8_t *)(score) = (value))
#else
#define store_shared(score, value) __atomic_store_n(score, value, __ATOMIC_RELAXED)
#endif

/* These return how many entries they moved. They are too short to earn builds of their own. */
#if defined(__x86_64__) && !defined(_MSC_VER)
#define HAS_VECTOR_RUNS 1
#include <immintrin.h>

#include "gamecore/_native/shuffles.h"

static uint64_t SET_BITS[256]; /* their numbers, a byte each */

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
        __m512i row = _mm512_mask_expandloadu_epi8(absent, run->squares, entries + done);
        /* A symmetry's third power is its inverse. */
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
