"""Matches what a user types with the names that the command prints."""

import re
from collections.abc import Iterable
from typing import TypeVar

_Item = TypeVar("_Item")
_WORD = re.compile(r"[^\s,()\[\]]+")


def words_of(name: str) -> list[str]:
    """Return a name without its brackets, commas and spacing, so that `2 2` is `(2, 2)`."""
    return _WORD.findall(name)


def matches(text: str, named: Iterable[tuple[str, _Item]]) -> list[_Item]:
    """Return the items that are named `text`, or failing that, those named with the same words."""
    words = words_of(text)
    alike = [(name, item) for name, item in named if words_of(name) == words]
    return [item for name, item in alike if name == text] or [item for _, item in alike if words]
