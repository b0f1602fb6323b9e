"""Arguments that name several files."""

import argparse
import glob
import os
from typing import Any


class ExpandWildcards(argparse.Action):
    """Replaces `*.pgn` by the files that it matches, which the shells of Windows leave to us."""

    def __call__(self, parser: Any, namespace: Any, words: Any, flag: Any = None) -> None:
        setattr(namespace, self.dest, [path for word in words for path in _matches(word)])


def _matches(word: str) -> list[str]:
    if os.path.exists(word):
        return [word]
    # On Windows only * and ? are wildcards, and brackets are common in names.
    return sorted(glob.glob(word.replace("[", "[[]"))) or [word]
