"""The contest program: answers joc11.in into joc11.out. See --help for the rest."""

import sys

from gamecore.cli._joc11_solve import main

sys.exit(main())
