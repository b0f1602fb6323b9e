import sys

from gamecore.cli import main

sys.exit(main())
