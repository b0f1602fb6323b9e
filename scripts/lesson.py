"""Solves the lesson on won and lost positions: examples E1-E5 and homework 1-5."""

import sys

from gamecore.cli._lesson import main

if __name__ == "__main__":
    sys.exit(main())
