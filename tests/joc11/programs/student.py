"""A contestant's solution by recursion, which is right until it runs out of depth."""

from functools import cache


def winner(rows):
    cells = {x + y * 1j: cell for y, row in enumerate(rows) for x, cell in enumerate(row)}
    a, b = (next(place for place in cells if cells[place] == name) for name in "AB")

    def around(place):
        return [place + way for way in (1, -1, 1j, -1j) if cells.get(place + way, "#") != "#"]

    def flood(start):
        distance, queue = {start: 0}, [start]
        for place in queue:
            for near in around(place):
                if near not in distance:
                    distance[near] = distance[place] + 1
                    queue.append(near)
        return distance

    from_a, from_b = flood(a), flood(b)

    @cache
    def caught(p, q):
        if from_a[p] == from_a[q]:
            return p == q
        replies = [to for to in around(q) if from_a[to] < from_a[q]]
        moves = [to for to in around(p) if from_b[to] < from_b[p]]
        return all(any(caught(move, reply) for reply in replies) for move in moves)

    return "B" if from_a[b] % 2 == 0 and caught(a, b) else "A"


with open("joc11.in") as given, open("joc11.out", "w") as answers:
    for _ in range(int(given.readline())):
        print(
            winner([given.readline().strip() for _ in range(int(given.readline()))]), file=answers
        )
