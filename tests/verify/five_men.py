"""Checks stored five-man tables against published longest mates and against python-chess's moves.

python -m tests.verify.five_men TABLES LONGEST_MATES_CSV [ENDING ...]
"""

import csv
import random
import sys
import warnings

from gamecore import Outcome, Value, endgame
from gamecore.endgame._chess.material import endings, select
from tests.oracles.chess_rules import best_of_children, en_passant_pair, random_board

SAMPLES = 10_000
EN_PASSANT_SAMPLES = 1_000


def sampled_boards(material):
    rng = random.Random(material.name)
    for _ in range(SAMPLES):
        yield random_board(material.name, rng)
    if "P" in material.white and "P" in material.black:
        for _ in range(EN_PASSANT_SAMPLES):
            yield from en_passant_pair(material.name, rng)


def wrong_mates(tables, material, published):
    """The published list has a row for each side that can win."""
    found = tables.table(material.name).longest_mates()
    wrong = 0
    for colour, name in (("white", material.name), ("black", material.swapped.name)):
        row = published.get(name)
        wrong += found.get(colour, [None])[0] != (int(row["plies"]) if row else None)
        if row:
            wrong += tables.probe(row["fen"]) != Value(Outcome.WIN, int(row["plies"]))
    return wrong


def main(folder, mates_file, *names):
    warnings.simplefilter("ignore", endgame.FiftyMoveWarning)
    with open(mates_file, newline="") as file:
        published = {row["ending"]: row for row in csv.DictReader(file)}
    tables = endgame.Tablebase(folder)
    total = wrong = 0
    for material in select(names) or endings(5):
        agree = [
            tables.probe(board) == best_of_children(board, tables.probe)
            for board in sampled_boards(material)
        ]
        mates = wrong_mates(tables, material, published)
        print(
            f"{material.name}: {mates} wrong longest mates; "
            f"{len(agree):,} samples, {agree.count(False)} differences",
            flush=True,
        )
        total, wrong = total + len(agree), wrong + mates + agree.count(False)
    print(f"in all: {total:,} samples, {wrong} faults")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[2:] else __doc__)
