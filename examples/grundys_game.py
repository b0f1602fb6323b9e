"""CSES Grundy's Game: split a heap into two unequal heaps."""

from gamecore.heaps import grundys_game

GAME = grundys_game()

if __name__ == "__main__":
    print(GAME.position(6).outcome, GAME.position(7).outcome)
    print(GAME.pattern(up_to=10_000))
