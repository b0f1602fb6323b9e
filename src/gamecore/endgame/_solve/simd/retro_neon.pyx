"""The retrograde kernel for NEON."""

include "gamecore/endgame/_solve/retro.pxi"
