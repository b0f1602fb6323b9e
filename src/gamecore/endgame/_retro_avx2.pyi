from gamecore.endgame._retro_portable import SliceQueue, Solver, merge_exits, scratch_size

__all__ = ["SliceQueue", "Solver", "merge_exits", "scratch_size"]
