"""The instruction sets that this CPU has and that setup.py built kernels for."""

cdef extern from "gamecore/_native/cpu.h":
    bint BUILT_AVX2, BUILT_AVX512, BUILT_NEON
    bint cpu_has_avx2()
    bint cpu_has_avx512()
    bint cpu_has_neon()

INSTRUCTION_SETS = (
    ("portable",)
    + ("avx2",) * (BUILT_AVX2 and cpu_has_avx2())
    + ("avx512",) * (BUILT_AVX512 and cpu_has_avx512())
    + ("neon",) * (BUILT_NEON and cpu_has_neon())
)
