"""The heap kernel in plain C."""

include "gamecore/heaps/_mex/fill.pxi"
