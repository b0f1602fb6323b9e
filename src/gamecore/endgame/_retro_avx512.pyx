"""The retrograde kernel for AVX-512."""

include "_retro.pxi"
