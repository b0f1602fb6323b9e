"""Joc11: two pieces race across a board to each other's start, and may jump over each other.

`winner` says who wins a board. `solve` also gives the reason, a strategy and a picture.
"""

__all__ = ["Position", "Solution", "solve", "winner"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gamecore.joc11._position import Position
    from gamecore.joc11._solver import Solution, solve, winner
else:
    # The public names are imported on first use. The contest program uses none of them, and
    # imports take most of its time.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from gamecore.joc11 import _solver

        globals().update({public: getattr(_solver, public) for public in __all__})
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
