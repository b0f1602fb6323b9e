"""The contest Sah: mate a lone king with king and queen, through three calls (docs/sah.md)."""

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
    # A student's program imports this package on its own clock, so the rest loads when it is used.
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
