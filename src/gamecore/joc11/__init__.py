"""Joc11: two pieces race across a board to each other's start, and may jump over each other."""

__all__ = ["Position", "Solution", "solve", "winner"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gamecore.joc11._position import Position
    from gamecore.joc11._solver import Solution, solve, winner
else:
    # Loaded on first use: imports are most of the time of the contest program, which needs none.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from gamecore.joc11 import _solver

        globals().update({public: getattr(_solver, public) for public in __all__})
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
