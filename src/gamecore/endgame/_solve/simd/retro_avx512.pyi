from gamecore.endgame._solve.simd.retro_portable import (
    SliceQueue,
    Solver,
    merge_exits,
    scratch_size,
)

__all__ = ["SliceQueue", "Solver", "merge_exits", "scratch_size"]
