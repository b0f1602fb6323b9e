"""The heap kernel for AVX2."""

include "gamecore/heaps/_mex/fill.pxi"
