"""Compares every legal position of up to four men with the Gaviota tables.

python -m tests.verify.gaviota FOLDER [ENDING ...]
"""

import itertools
import sys

import chess
import chess.gaviota
import numpy as np

from gamecore import endgame
from gamecore.endgame._chess.material import select
from tests.oracles.chess_rules import board_of, gaviota_value
from tests.oracles.gaviota import LIBRARY, UNANSWERED, Gaviota


def compare_table(gaviota, material):
    """The legal positions on the whole board, and those on which value or legality differ."""
    table, letters = endgame.generate(material.name), material.letters
    kings = [letters.index("K"), letters.index("k")]
    # Gaviota's blocks go by the kings, so they vary slowest.
    columns = np.argsort(kings + [at for at in range(len(letters)) if at not in kings])
    rows = np.indices([64] * len(letters), np.uint8).reshape(len(letters), -1).T[:, columns]
    for one, other in itertools.combinations(range(len(letters)), 2):
        ordered = np.less if letters[one] == letters[other] else np.not_equal
        rows = rows[ordered(rows[:, one], rows[:, other])]
    pawns = rows[:, [at for at, letter in enumerate(letters) if letter in "Pp"]]
    rows = rows[((pawns >= 8) & (pawns < 56)).all(axis=1)]
    positions = differences = 0
    for white_to_move in (True, False):
        outcomes, plies = gaviota.probe(letters, rows, white_to_move)
        legal = table.is_legal(rows, white_to_move)
        our_outcomes, our_plies = table.probe(rows[legal], white_to_move)
        positions += int(legal.sum())
        differences += int(((our_outcomes != outcomes[legal]) | (our_plies != plies[legal])).sum())
        differences += int((outcomes[~legal] != UNANSWERED).sum())
        differences += abs(sum(table.counts(white_to_move).values()) - int(legal.sum()))
    return positions, differences


def en_passant_boards():
    for file, beside in itertools.permutations(range(8), 2):
        for kings in itertools.permutations(range(64), 2) if abs(file - beside) == 1 else ():
            board = board_of("PpKk", [24 + file, 24 + beside, *kings], False)
            if board is not None and not {8 + file, 16 + file} & set(kings):
                board.ep_square = 16 + file
                if board.has_legal_en_passant():
                    yield from (board, board.mirror())


def compare_en_passant(folder):
    with chess.gaviota.open_tablebase_native(folder, libgtb=LIBRARY) as tables:
        same = [
            endgame.probe(board) == gaviota_value(tables, board) for board in en_passant_boards()
        ]
    return len(same), same.count(False)


def results(folder, names):
    materials = select(names or 4)
    if any(material.name == "KPKP" for material in materials):
        yield "KPKP with an en passant right", *compare_en_passant(folder)
    gaviota = Gaviota(folder)
    for material in materials:
        yield material.name, *compare_table(gaviota, material)


def main(folder, *names):
    total = wrong = 0
    for name, positions, differences in results(folder, names):
        print(f"{name}: {positions:,} positions, {differences:,} differences", flush=True)
        total, wrong = total + positions, wrong + differences
    print(f"in all: {total:,} positions, {wrong:,} differences")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)
