from collections.abc import Callable, Iterable
from typing import Any

class SplittingRule:
    def __init__(
        self,
        moves: Callable[[Any], Iterable[Any]],
        canonical: Callable[[Any], Any] | None,
        limit: int,
        check_heaps: Callable[[int, Any], tuple[int, ...]] | None = None,
        too_many: Callable[[int], Exception] | None = None,
    ) -> None: ...
    def options(self, position: Any) -> list[tuple[Any, ...]]: ...
    def solve(self, known: dict[Any, int], starts: Iterable[Any]) -> None: ...
