"""The private parts of heaps that other packages may use."""

from gamecore.heaps._question import Question
from gamecore.heaps._race import Race
from gamecore.heaps._rules import MAX_AMOUNTS
from gamecore.heaps._search import DEFAULT_LIMIT, SearchLimitError

__all__ = ["DEFAULT_LIMIT", "MAX_AMOUNTS", "Question", "Race", "SearchLimitError"]
