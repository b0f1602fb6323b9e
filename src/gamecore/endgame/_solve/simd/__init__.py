"""The solver compiled for each instruction set, with a header of primitives for each."""
