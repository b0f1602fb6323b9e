"""Games that reach each verdict of the statement, whatever Black does.

A step is "init", "black" or a move. Each case: position, steps, verdict, move number, reason.
"""

from gamecore.sah import Verdict

CORNER = "RB6DC1RA8"  # DC8 mates, and DC7 stalemates
BOXED = "RB6DE6RA8"  # Black can only go to and fro while the queen does
EXAMPLE = "RA1DE3RD7"
# Far past what a loaded machine needs, for the tests that are not about time.
PATIENT = 60


def waiting(turns):
    return [step for turn in range(turns) for step in (("DD7", "DE6")[turn % 2], "black")]


STATEMENT_CASES = {
    "mate": (CORNER, ["init", "DC8", "black"], Verdict.WIN, 1, "DC8 is mate"),
    "mate on 30": (BOXED, ["init", *waiting(29), "DD8"], Verdict.WIN, 30, "DD8 is mate"),
    "mate on 31": (BOXED, ["init", *waiting(30), "DE8"], Verdict.TOO_MANY_MOVES, 31, "30 moves"),
    "30 and stop": (BOXED, ["init", *waiting(30)], Verdict.TOO_MANY_MOVES, 30, "no mate in 30"),
    "white first": (EXAMPLE, ["RB1"], Verdict.OUT_OF_TURN, 1, "before init"),
    "white twice": (EXAMPLE, ["init", "RB1", "RC1"], Verdict.OUT_OF_TURN, 1, "Black's turn"),
    "black twice": (BOXED, ["init", *waiting(1), "black"], Verdict.OUT_OF_TURN, 2, "White's turn"),
    "init twice": (EXAMPLE, ["init", "init"], Verdict.INIT_TWICE, 1, "second time"),
    "lower case": (CORNER, ["init", "Dc8"], Verdict.BAD_PARAMETER, 1, "capitals"),
    "smuggled line": (CORNER, ["init", "DC8\ninit"], Verdict.BAD_PARAMETER, 1, r'"DC8\x0ainit"'),
    "long parameter": (CORNER, ["init", "DC8" * 999], Verdict.BAD_PARAMETER, 1, '"DC8DC8'),
    "knight's move": (EXAMPLE, ["init", "RB3"], Verdict.ILLEGAL_MOVE, 1, "one square"),
    "queen lost": (EXAMPLE, ["init", "DE7", "black"], Verdict.QUEEN_LOST, 1, "RE7 takes"),
    "stalemate": (CORNER, ["init", "DC7", "black"], Verdict.STALEMATE, 1, "after DC7"),
    "early exit": (BOXED, ["init", *waiting(2)], Verdict.EARLY_EXIT, 3, "before the game was over"),
}
