"""The retrograde kernel for AVX2."""

include "_retro.pxi"
