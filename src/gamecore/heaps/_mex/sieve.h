/* The vector primitive of fill.pxi: which of a few wanted values occur among 256 splits?

   Layout. left[i] and right[i] are the Grundy values of the two parts of split i, so their XOR is
   the value of that split. Both arrays have SIEVE_WIDTH entries and need no alignment. `wanted`
   has `count` values.

   Invariant. Each function removes from `wanted` exactly the values that some split has, keeps the
   rest in order at the front, and returns how many those are. All values are below 2^15.

   Loop. The XORs are computed once, and each wanted value is then compared with all of them, with
   no early exit. For a few values that is faster than marking a table, which takes a scalar store
   for each split. Every value is written back, but the place to write moves on only if the value
   was not found, which avoids a branch that would be hard to predict. */
#ifndef GAMECORE_HEAPS_SIEVE_H
#define GAMECORE_HEAPS_SIEVE_H

#include <stdint.h>

#define SIEVE_WIDTH 256

/* Compilers turn both loops over i into baseline vector code. That is why the hits are counted in
   16 bits, the width of the values. */
static inline int sieve_portable(
    const uint16_t *left, const uint16_t *right, uint16_t *wanted, int count)
{
    uint16_t sums[SIEVE_WIDTH];
    int kept = 0;
    for (int i = 0; i < SIEVE_WIDTH; i++)
        sums[i] = left[i] ^ right[i];
    for (int j = 0; j < count; j++) {
        uint16_t value = wanted[j], hits = 0;
        for (int i = 0; i < SIEVE_WIDTH; i++)
            hits += sums[i] == value;
        wanted[kept] = value;
        kept += hits == 0;
    }
    return kept;
}

/* The vector forms narrow each XOR to a byte, so that one comparison covers twice as many splits.
   Anything above 255 saturates to 255, so the wanted values must be below SIEVE_BYTE_LIMIT. */
#if defined(KERNEL_AVX2) && defined(__AVX2__)
#include <immintrin.h>
#define SIEVE_BYTE_LIMIT 255

static int sieve_vector(const uint16_t *left, const uint16_t *right, uint16_t *wanted, int count)
{
    const __m256i *a = (const __m256i *)left, *b = (const __m256i *)right;
    __m256i sums[SIEVE_WIDTH / 32];
    int kept = 0;
    /* The pack makes 32 bytes from two vectors of 16 XORs. It reads them as signed, which is safe
       below 2^15, and it interleaves their halves, which does not matter to a search. */
    for (int i = 0; i < SIEVE_WIDTH / 32; i++, a += 2, b += 2)
        sums[i] = _mm256_packus_epi16(
            _mm256_xor_si256(_mm256_loadu_si256(a), _mm256_loadu_si256(b)),
            _mm256_xor_si256(_mm256_loadu_si256(a + 1), _mm256_loadu_si256(b + 1)));
    for (int j = 0; j < count; j++) {
        uint16_t value = wanted[j];
        __m256i copies = _mm256_set1_epi8((char)value), hits = _mm256_setzero_si256();
        for (int i = 0; i < SIEVE_WIDTH / 32; i++)
            hits = _mm256_or_si256(hits, _mm256_cmpeq_epi8(sums[i], copies));
        wanted[kept] = value;
        /* The mask has a bit for each byte of `hits`, so it is 0 if no split had the value. */
        kept += _mm256_movemask_epi8(hits) == 0;
    }
    return kept;
}
#elif defined(KERNEL_NEON) && defined(__aarch64__)
#include <arm_neon.h>
#define SIEVE_BYTE_LIMIT 255

static int sieve_vector(const uint16_t *left, const uint16_t *right, uint16_t *wanted, int count)
{
    uint8x16_t sums[SIEVE_WIDTH / 16];
    int kept = 0;
    /* Eight XORs are narrowed into the low half of a vector, and eight into the high half. */
    for (int i = 0; i < SIEVE_WIDTH / 16; i++, left += 16, right += 16)
        sums[i] = vqmovn_high_u16(vqmovn_u16(veorq_u16(vld1q_u16(left), vld1q_u16(right))),
                                  veorq_u16(vld1q_u16(left + 8), vld1q_u16(right + 8)));
    for (int j = 0; j < count; j++) {
        uint16_t value = wanted[j];
        uint8x16_t copies = vdupq_n_u8((uint8_t)value), hits = vdupq_n_u8(0);
        for (int i = 0; i < SIEVE_WIDTH / 16; i++)
            hits = vorrq_u8(hits, vceqq_u8(sums[i], copies));
        wanted[kept] = value;
        /* NEON has no movemask. The largest lane is 0 if no split had the value. */
        kept += vmaxvq_u32(vreinterpretq_u32_u8(hits)) == 0;
    }
    return kept;
}
#else
/* No value is below this limit, so sieve_vector is never called. It only has to compile. */
#define SIEVE_BYTE_LIMIT 0
#define sieve_vector sieve_portable
#endif

#endif
