"""The retrograde kernel in plain C."""

include "gamecore/endgame/_solve/retro.pxi"
