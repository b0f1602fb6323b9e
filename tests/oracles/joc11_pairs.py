"""The contest's method for Joc11, with plain sets for its table over pairs of cells."""

from tests.oracles.joc11_rules import Rules


class Pairs:
    """`distance` is None when no path joins the starts."""

    def __init__(self, rows):
        rules = Rules(rows)
        self.steps = rules.steps
        self.a, self.b = rules.home["A"], rules.home["B"]
        from_a, from_b = self._distances(self.a), self._distances(self.b)
        self.distance = from_a.get(self.b)
        self.layer = {
            cell: steps
            for cell, steps in from_a.items()
            if self.distance and steps + from_b[cell] == self.distance
        }

    def _distances(self, start):
        distances, queue = {start: 0}, [start]
        for cell in queue:
            for near in self.steps[cell].values():
                if near not in distances:
                    distances[near] = distances[cell] + 1
                    queue.append(near)
        return distances

    def onward(self, cell):
        """The neighbours one layer nearer to B."""
        wanted = self.layer[cell] + 1
        return {near for near in self.steps[cell].values() if self.layer.get(near) == wanted}

    def catchers(self):
        """For each cell of A's half, the cells from which B catches A there."""
        if self.distance % 2:
            return {}
        table = {}
        for cell, layer in reversed(self.layer.items()):
            if 2 * layer == self.distance:
                table[cell] = {cell}
            elif 2 * layer < self.distance:
                guards = [set().union(*map(self.onward, table[to])) for to in self.onward(cell)]
                table[cell] = set.intersection(*guards)
        return table

    def winner(self):
        if self.distance is None:
            return None
        return "B" if self.catchers().get(self.a) else "A"

    def rings(self):
        """Each layer in its cyclic order."""
        rings, ring = [], {self.a: "N"}
        while ring:
            rings.append(list(ring))
            following = {}
            for cell, heading in ring.items():
                for way in ("WNESWNES"["NESW".index(heading) :])[:4]:
                    if self.steps[cell].get(way) in self.onward(cell):
                        following.setdefault(self.steps[cell][way], way)
            ring = following
        return rings


def arc_count(cells, ring):
    """How many separate stretches of the ring `cells` cover; the whole ring is one."""
    starts = sum(cell in cells and ring[at - 1] not in cells for at, cell in enumerate(ring))
    return starts or int(bool(cells))
