"""The contest program: answers joc11.in into joc11.out. See --help for the rest."""

import sys

try:
    from gamecore.cli._joc11_solve import main
except ModuleNotFoundError as error:
    sys.exit(f"{error}: run `pip install .` in the clone, with this Python")

sys.exit(main())
