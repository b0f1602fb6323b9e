"""Searches for an order of the men in which a subtable compresses well."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from itertools import permutations
from typing import NamedTuple

from gamecore._workers import Workers
from gamecore.endgame._chess.material import Material
from gamecore.endgame._storage.syzygy import header
from gamecore.endgame._storage.syzygy.bulk.learning import TRIAL, EntrySource, learn

_GIVE_UP_RATIO = 1.4  # the features after the first seldom gain so much


class Order(NamedTuple):
    men: str  # as the header lists them
    digits: tuple[int, ...]  # the positions of the lead group and of the second pawn group
    features: tuple[object, ...]  # what sets it apart from the others, the weightiest first

    def subtable(self, file: int) -> header.Subtable:
        """Return the index of the section whose leading pawn is on `file`, or 0 without pawns."""
        return header.Subtable.ordered(self.men, [*self.digits], file)


@cache
def orders_of(material: Material) -> list[Order]:
    """All in which a piece moves fastest, the likeliest to be good first."""
    letters = material.letters
    groups = [man * letters.count(man) for man in sorted(set(letters), key="KkQqRrBbNnPp".index)]
    pawns = [group for group in groups if group[0] in "Pp"]
    pawns.sort(key=lambda group: group[0] != "Pp"[header.lead_colour(material)])
    unique = [group for group in groups if len(group) == 1]
    leads = (
        [pawns] if pawns else [["".join(men)] for men in permutations(unique, min(3, len(unique)))]
    )
    orders = []
    for lead in leads:
        others = [group for group in groups if group[0] not in "".join(lead)]
        for rising in permutations(others + lead):
            men = "".join(lead + [group for group in rising if group not in lead])
            kinds = list(dict.fromkeys("".join(group[::-1] for group in rising)))
            digits = tuple(map(rising.index, lead))
            third = kinds[2] if pawns else men[0]  # or the man who is kept in the triangle
            if kinds[0] not in "Pp":
                orders.append(Order(men, digits, (kinds[0], kinds[1], digits[0], third)))
    return sorted(orders, key=lambda order: -sum(order.digits))


def search(
    orders: list[Order],
    source_for: Callable[[Order], EntrySource],
    to_beat: int | None,
    workers: Workers,
) -> tuple[int, Order]:
    """Settle one feature after another. Returns the best order, after its cost in bits."""
    costs: dict[Order, int] = {}
    best = orders[0]
    for feature in range(len(best.features)):
        candidates = {best.features[feature]: best}
        for order in sorted(orders, key=lambda order: _differences(order, best)):
            candidates.setdefault(order.features[feature], order)
        new = [order for order in candidates.values() if order not in costs]
        costs.update(zip(new, workers.map(lambda at: _cost(source_for(at)), new), strict=True))
        best = min(candidates.values(), key=costs.__getitem__)
        if to_beat is not None and costs[best] > _GIVE_UP_RATIO * to_beat:
            break
        orders = [order for order in orders if order.features[feature] == best.features[feature]]
    return costs[best], best


def _differences(one: Order, other: Order) -> list[bool]:
    return [mine != theirs for mine, theirs in zip(one.features, other.features, strict=True)]


def _cost(source: EntrySource) -> int:
    """By a small grammar, on a sample."""
    grammar, sample = learn(source, TRIAL, Workers(1))
    grammar.count(sample.parse(grammar, sample.size))
    return grammar.cost() * source.entries // (sample.size * sample.segment_size)
