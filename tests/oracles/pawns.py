"""Kings and pawns under the fifty-move rule, ply by ply, with made-up results for the exits.

A placement is a sorted tuple of (square, FEN letter) without the kings. Each array covers the
squares of both kings, as [the king of the side to move, the other king]. White is side 0.
"""

import zlib

import numpy as np

NO_MOVE = -3
FILE, RANK = np.arange(64) % 8, np.arange(64) // 8
APART = np.maximum(abs(FILE[:, None] - FILE), abs(RANK[:, None] - RANK))
MIRROR = np.ix_(np.arange(64) ^ 7, np.arange(64) ^ 7)


def mirrored(placement):
    return tuple(sorted((square ^ 7, man) for square, man in placement))


def attacked_by(side, square):
    ahead = square + (8, -8)[side]
    return [ahead + step for step in (-1, 1) if 0 <= square % 8 + step < 8]


def pawns_of(side, placement):
    return [square for square, man in placement if man == "Pp"[side]]


def attacked(side, placement):
    return [to for pawn in pawns_of(side, placement) for to in attacked_by(side, pawn)]


def free(squares):
    """Neither king stands on one of them."""
    empty = ~np.isin(np.arange(64), squares)
    return empty[:, None] & empty


def legal(placement, side):
    """The side that has a piece has always just moved, so only pawns can give an illegal check."""
    safe = ~np.isin(np.arange(64), attacked(side, placement))
    return free([square for square, _ in placement]) & (APART > 1) & safe


def changed(placement, gone, *come):
    return tuple(sorted([*(man for man in placement if man[0] not in gone), *come]))


class PawnEnding:
    def __init__(self):
        self.solved = {}  # by placement: for each side, its classes, plies and stalemates
        self.exits = {}  # by placement and side to move: the made-up classes

    def made_up(self, placement, side):
        """Mostly good for the side to move, or else nearly every exit would win at once."""
        first = min(placement, mirrored(placement))
        rng = np.random.default_rng(zlib.crc32(repr((first, side)).encode()))
        classes = rng.choice(range(-2, 3), (64, 64), p=[0.01, 0.02, 0.04, 0.08, 0.85])
        if placement == mirrored(placement):
            classes = np.maximum(classes, classes[MIRROR])
        self.exits[first, side] = classes
        self.exits[mirrored(first), side] = classes[MIRROR]
        return self.exits[placement, side]

    def worth(self, after, side, classes=None):
        """To `side`, of a move that leads to `after`."""
        classes = self.made_up(after, 1 - side) if classes is None else classes
        return np.where(legal(after, 1 - side), -classes, NO_MOVE).T

    def zeroing_moves(self, placement, side):
        men, step = dict(placement), (8, -8)[side]
        for victim in pawns_of(1 - side, placement):
            on_arrival = self.worth(changed(placement, [victim]), side)[victim]
            yield np.where(APART[victim, :, None] == 1, on_arrival, NO_MOVE)
        for pawn in pawns_of(side, placement):
            letter, ahead = men[pawn], pawn + step
            for to in set(attacked_by(side, pawn)) & set(pawns_of(1 - side, placement)):
                yield self.worth(changed(placement, [pawn, to], (to, letter)), side)
            if ahead in men:
                continue
            if ahead // 8 in (0, 7):
                for piece in ("QRBN", "qrbn")[side]:
                    yield self.worth(changed(placement, [pawn], (ahead, piece)), side)
                continue
            after = changed(placement, [pawn], (ahead, letter))
            yield self.worth(after, side, self.solve(after)[1 - side][0])
            if pawn // 8 == (1, 6)[side] and ahead + step not in men:
                after = changed(placement, [pawn], (ahead + step, letter))
                replies = self.with_en_passant(after, 1 - side, ahead + step, ahead)
                yield np.where(free([ahead]), self.worth(after, side, replies), NO_MOVE)

    def with_en_passant(self, placement, side, victim, passed):
        classes, _, stalemates = self.solve(placement)[side]
        capture = np.full((64, 64), NO_MOVE)
        for pawn in pawns_of(side, placement):
            if passed in attacked_by(side, pawn):
                after = changed(placement, [pawn, victim], (passed, "Pp"[side]))
                capture = np.maximum(capture, self.worth(after, side))
        return np.where(stalemates & (capture > NO_MOVE), capture, np.maximum(classes, capture))

    def solve(self, placement):
        if placement in self.solved:
            return self.solved[placement]
        sides = 0, 1
        exists = [legal(placement, side) for side in sides]
        none = np.full((64, 64), NO_MOVE)
        best = [np.max([none, *self.zeroing_moves(placement, side)], 0) for side in sides]

        def can_reach(targets):
            return (APART == 1).astype(float) @ targets.T > 0

        stalemates = [
            (best[side] == NO_MOVE) & ~can_reach(exists[1 - side]) & exists[1 - side].T
            for side in sides
        ]
        signs, plies = np.zeros((2, 2, 64, 64), int)
        ply = 0
        while True:
            before = signs.copy()
            # The best exit that may stand by now: cursed wins and blessed losses count from 101.
            worst = NO_MOVE if ply == 0 else -2 if ply <= 100 else -1
            for side in sides:
                other, undecided = 1 - side, exists[side] & (before[side] == 0)
                wins = can_reach(before[other] < 0) | (best[side] >= -worst)
                losses = ~can_reach(exists[other] & (before[other] <= 0)) & (best[side] <= worst)
                signs[side][undecided & wins] = 1
                signs[side][undecided & losses & ~stalemates[side]] = -1
            plies[signs != before] = ply
            settled = ply > 0 and (signs == before).all()
            if settled and ply > 100:
                break
            ply = 101 if settled else ply + 1
        classes = signs * np.where(plies > 100, 1, 2)
        self.solved[placement] = [(classes[side], plies[side], stalemates[side]) for side in sides]
        return self.solved[placement]
