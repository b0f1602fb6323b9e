"""The retrograde kernel for AVX-512."""

include "gamecore/endgame/_solve/retro.pxi"
