"""The heap kernel for NEON."""

include "gamecore/heaps/_mex/fill.pxi"
