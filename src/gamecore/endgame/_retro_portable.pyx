"""The retrograde kernel in plain C."""

include "_retro.pxi"
