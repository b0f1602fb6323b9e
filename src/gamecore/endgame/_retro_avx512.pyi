from gamecore.endgame._retro_portable import Solver, merge_exits, scratch_size

__all__ = ["Solver", "merge_exits", "scratch_size"]
