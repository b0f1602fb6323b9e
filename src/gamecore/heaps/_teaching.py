"""Tables, claims and patterns for a heap game."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gamecore._checks import whole_number
from gamecore._teaching.chart import require_chart_size
from gamecore._teaching.claims import check_claim, read_claim, smallest_first
from gamecore._teaching.formula import Formula, common_cycle
from gamecore._teaching.pattern import exact_pattern, suggest_pattern
from gamecore.errors import LimitError
from gamecore.graph import Chart, Pattern, Verdict
from gamecore.heaps._search import DEFAULT_LIMIT, Search
from gamecore.value import Outcome

if TYPE_CHECKING:
    from gamecore.heaps._game import Game

MAX_CHECKED = 5_000_000
MAX_CLAIM_HEAPS = 12
# Default bounds: for a lone heap, for the positions of several, and for the stones in a search.
_HEAPS_CHECKED = 1000
_POSITIONS_CHECKED = 5000
_STONES_SEARCHED = 30
# A period is looked for at least this far, since it turns a check into a proof.
_PERIOD_SOUGHT = 20_000


def chart(game: Game, last: int, second: int | None, misere: bool, lang: str) -> Chart:
    lasts = [
        whole_number(size, "a heap") for size in ([last] if second is None else [last, second])
    ]
    require_chart_size((lasts[0] + 1) * (1 if second is None else lasts[1] + 1))
    positions, outcomes = _positions(lasts), _signs(_losses(game, lasts, misere))
    columns = {} if misere else {"grundy": _nim_sums(game, lasts).ravel().tolist()}
    return Chart(positions, outcomes, columns, (), None, lang)


def check(
    game: Game, given: str | Callable[..., object], heaps: int, up_to: int | None, misere: bool
) -> Verdict:
    heaps = whole_number(heaps, "the number of heaps", 1, MAX_CLAIM_HEAPS)
    last = _bound(game, up_to, heaps, misere)
    claim = read_claim(given)
    if heaps > 1 and callable(given):
        claim = claim._replace(condition=lambda sizes: given(*sizes))
    proves = False
    if heaps == 1 and isinstance(claim.condition, Formula) and (own := claim.condition.cycle()):
        cycle = common_cycle([own, game._outcome_cycle(max(last, _PERIOD_SOUGHT), misere)])
        if cycle is not None and sum(cycle) <= MAX_CHECKED:
            # Past one common cycle, both the claim and the game only repeat themselves.
            last, proves = sum(cycle), True
    lasts = [last] * heaps
    labelled = zip(_positions(lasts), _signs(_losses(game, lasts, misere)), strict=True)
    verdict = check_claim(claim, labelled if heaps == 1 else smallest_first(labelled))
    return replace(verdict, proved=True, bound=None) if proves else verdict


def pattern(game: Game, up_to: int | None, misere: bool) -> Pattern | None:
    last = _bound(game, up_to, 1, misere)
    cycle = game._outcome_cycle(max(last, _PERIOD_SOUGHT), misere)
    if cycle is not None:
        return exact_pattern(_losses(game, [sum(cycle) - 1], misere), cycle.start)
    return suggest_pattern(np.arange(last + 1), _losses(game, [last], misere))


def _bound(game: Game, up_to: int | None, heaps: int, misere: bool) -> int:
    if up_to is None:
        if misere and _needs_search(game, heaps):
            return _STONES_SEARCHED // heaps
        return _HEAPS_CHECKED if heaps == 1 else max(1, int(_POSITIONS_CHECKED ** (1 / heaps)) - 1)
    last = whole_number(up_to, "up_to", 0, MAX_CHECKED)
    if heaps > 1 and (last + 1) ** heaps > MAX_CHECKED:
        raise LimitError(f"a check is limited to {MAX_CHECKED:,} positions; lower up_to")
    return last


def _needs_search(game: Game, heaps: int) -> bool:
    return not game._is_nim and (heaps > 1 or game._misere_losses(0) is None)


def _positions(lasts: list[int]) -> Any:
    ranges = [range(last + 1) for last in lasts]
    return ranges[0] if len(lasts) == 1 else list(product(*ranges))


def _signs(lost: NDArray[np.bool_]) -> list[int]:
    return list(np.where(lost, Outcome.LOSS.value, Outcome.WIN.value).tolist())


def _nim_sums(game: Game, lasts: list[int]) -> NDArray[Any]:
    return reduce(np.bitwise_xor.outer, [game._values(last) for last in lasts])


def _losses(game: Game, lasts: list[int], misere: bool) -> NDArray[np.bool_]:
    """Whether each of `_positions(lasts)` is lost."""
    if not misere:
        return ~_nim_sums(game, lasts).astype(np.bool_).ravel()
    if len(lasts) == 1 and (losses := game._misere_losses(lasts[0])) is not None:
        return losses
    sums = [[(game, size) for size in sizes] for sizes in product(*(range(n + 1) for n in lasts))]
    if game._is_nim:
        outcomes = (game.position(*(n for _, n in heaps), misere=True).outcome for heaps in sums)
    else:
        search = Search(sums, [game], True, max(DEFAULT_LIMIT, len(sums)))
        outcomes = (search[heaps].outcome for heaps in sums)
    return np.array([outcome is Outcome.LOSS for outcome in outcomes])
