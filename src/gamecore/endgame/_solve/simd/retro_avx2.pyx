"""The retrograde kernel for AVX2."""

include "gamecore/endgame/_solve/retro.pxi"
