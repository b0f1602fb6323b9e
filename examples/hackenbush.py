"""Green Hackenbush: cut an edge, and whatever no longer reaches the ground falls away."""

from gamecore.graph import solve_sums

GROUND = 0


def plants(edges):
    """The groups of edges that stand on the ground and meet nowhere else."""
    edges = sorted(edges)
    while plant := [edge for edge in edges if GROUND in edge][:1]:
        edges.remove(plant[0])
        for edge in plant:
            joined = [other for other in edges if set(other) & set(edge) - {GROUND}]
            edges = [other for other in edges if other not in joined]
            plant += joined
        yield tuple(sorted(plant))


def moves(plant):
    for cut in range(len(plant)):
        yield plants(plant[:cut] + plant[cut + 1 :])


if __name__ == "__main__":
    stalk = [(0, 1), (1, 2), (2, 3)]
    house = [(0, 4), (0, 5), (4, 5), (4, 6), (5, 6)]
    picture = list(plants(stalk + house))
    sums = solve_sums(starts=picture, moves=moves)
    print([sums[plant] for plant in picture], sums.outcome(*picture))
    print(sums.winning_moves(*picture))
