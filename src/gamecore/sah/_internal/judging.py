"""What the judge's command needs: it starts processes, which the contest program does not."""

from gamecore.sah._judge import STATEMENT_SECONDS, games
from gamecore.sah._starts import DEFAULT_GAMES, default_positions

__all__ = ["DEFAULT_GAMES", "STATEMENT_SECONDS", "default_positions", "games"]
