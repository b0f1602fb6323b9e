"""The contest Sah: mate a lone king with king and queen, through a module of three calls.

A contestant's program imports `init`, `whitemove` and `blackmove`, and runs under `judge`. A
`Referee` offers the same three calls inside your own process, and `player` is a perfect solution.
"""

from gamecore.sah._module import blackmove, init, whitemove

__all__ = [
    "GameOver",
    "Referee",
    "Result",
    "Verdict",
    "blackmove",
    "hardest_positions",
    "init",
    "judge",
    "player",
    "random_positions",
    "whitemove",
]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gamecore.sah._judge import judge
    from gamecore.sah._player import player
    from gamecore.sah._referee import GameOver, Referee
    from gamecore.sah._result import Result, Verdict
    from gamecore.sah._starts import hardest_positions, random_positions
else:
    # The time to import this package counts against a contestant's limit, so everything but the
    # three calls is imported on first use.
    _LAZY_MODULES = {
        "GameOver": "_referee",
        "Referee": "_referee",
        "Result": "_result",
        "Verdict": "_result",
        "hardest_positions": "_starts",
        "judge": "_judge",
        "player": "_player",
        "random_positions": "_starts",
    }

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name not in _LAZY_MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_LAZY_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
