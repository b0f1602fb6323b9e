"""Runs the `gamecore` command, as `python -m gamecore`."""

import sys

from gamecore.cli import main

sys.exit(main())
