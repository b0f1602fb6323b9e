/* Detects which vector instruction sets can be used. On x86, CPUID says what the CPU has, and the
   register XCR0 says which vector registers the operating system saves when it switches threads.
   Both must agree. NEON is part of every 64-bit Arm CPU, so the compiler's target decides. */
#include <stdint.h>

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
typedef struct { uint32_t eax, ebx, ecx, edx; } Registers;

#ifdef _MSC_VER
#include <intrin.h>
#include <immintrin.h>

static Registers cpuid(int leaf) {
    int r[4];
    __cpuidex(r, leaf, 0);
    return (Registers){(uint32_t)r[0], (uint32_t)r[1], (uint32_t)r[2], (uint32_t)r[3]};
}
static uint32_t read_xcr0(void) { return (uint32_t)_xgetbv(0); }
#else
static Registers cpuid(int leaf) {
    Registers r;
    __asm__("cpuid" : "=a"(r.eax), "=b"(r.ebx), "=c"(r.ecx), "=d"(r.edx) : "a"(leaf), "c"(0));
    return r;
}
static uint32_t read_xcr0(void) {
    uint32_t low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}
#endif

static int has_all(uint32_t bits, uint32_t wanted) { return (bits & wanted) == wanted; }

static int cpu_has_avx2(void) {
    /* MSVC's /arch:AVX2 may use all of these. Without OSXSAVE, reading XCR0 would crash. */
    const uint32_t fma = 1u << 12, popcnt = 1u << 23, osxsave = 1u << 27, avx = 1u << 28;
    const uint32_t bmi = 1u << 3, avx2 = 1u << 5, bmi2 = 1u << 8, xmm_and_ymm = 0x06;
    return cpuid(0).eax >= 7 && has_all(cpuid(1).ecx, fma | popcnt | osxsave | avx) &&
           has_all(read_xcr0(), xmm_and_ymm) && has_all(cpuid(7).ebx, bmi | avx2 | bmi2);
}
static int cpu_has_avx512(void) {
    const uint32_t foundation = 1u << 16, dq = 1u << 17, bw = 1u << 30;
    const uint32_t vbmi = 1u << 1, vbmi2 = 1u << 6, gfni = 1u << 8, masks_and_zmm = 0xE0;
    return cpu_has_avx2() && has_all(read_xcr0(), masks_and_zmm) &&
           has_all(cpuid(7).ebx, foundation | dq | bw) &&
           has_all(cpuid(7).ecx, vbmi | vbmi2 | gfni);
}
#else
#define cpu_has_avx2() 0
#define cpu_has_avx512() 0
#endif

#if defined(__aarch64__) && defined(__ARM_NEON)
#define cpu_has_neon() 1
#else
#define cpu_has_neon() 0
#endif
