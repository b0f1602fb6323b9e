"""The contest program: mates in the fewest moves, under `gamecore sah judge` or alone."""

import sys

try:
    from gamecore.cli._sah_script import main
    from gamecore.sah import player
except ModuleNotFoundError as error:
    sys.exit(f"{error}: run `pip install .` in the clone, with this Python")

sys.exit(main(player))
