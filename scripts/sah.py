"""The contest program: mates in the fewest moves, under `gamecore sah judge` or alone."""

import sys

from gamecore.cli._sah_script import main
from gamecore.sah import player

sys.exit(main(player))
