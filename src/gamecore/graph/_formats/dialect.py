"""Infers the dialect of an edge list, which is what separates its names, from its opening lines."""

import re
from itertools import islice

from gamecore.graph._formats.comments import TRAILING, Comments
from gamecore.graph._formats.game import LineError, ParsedGame
from gamecore.graph._formats.lines import DELIMITERS, are_tuples, slices
from gamecore.graph._formats.spelling import ARROW, masked

_SAMPLE_BLOCKS = 3
# In order of preference: a tab is seldom part of a name, and a space often is.
_SEPARATORS = {
    "arrows": ARROW,
    "lists": r":(?!\S)",
    **{dialect: re.escape(delimiter) for dialect, delimiter in DELIMITERS.items()},
    "spaces": r"\s+",
}


def sniff_dialect(text: str, comments: Comments, game: ParsedGame) -> str:
    """Return the first dialect, in order of preference, whose separator splits most lines.

    Another separator that splits as many lines, all into pairs, is a rival. The two are compared by
    how many moves lead on to other moves. If the rival does better, or as well where that may
    change a value, the file is refused.
    """
    filled = (block for _, block in slices(text, comments) if block.strip())
    opening = "\n".join(islice(filled, _SAMPLE_BLOCKS))
    if are_tuples(opening) or are_tuples(text):
        return "tuples"
    lines = TRAILING.sub("", masked(opening[:1_000_000])).split("\n")
    sample = [line.strip(" ") for line in lines if line.strip()]
    cuts = {dialect: _rows(separator, sample) for dialect, separator in _SEPARATORS.items()}
    # Titles and lone names are in the minority; the separator of most other lines rules.
    half = max(len(_rows(r"[\s,;]+", sample)), *map(len, cuts.values())) / 2
    dialects = [dialect for dialect, rows in cuts.items() if len(rows) > half]
    if "tsv" in dialects and _tabs_are_spaces(sample):
        dialects.remove("tsv")
    chosen, *rivals = dialects or ["spaces"]
    for rival in rivals:
        ours, theirs = cuts[chosen], cuts[rival]
        if len(theirs) < len(ours) or not _are_pairs(theirs) or theirs == ours:
            continue
        lead = _links(ours) - _links(theirs)
        # "a, b" and "a -> b, c" fall apart at spaces and commas only by accident.
        if any(re.search(rf"(?:{_SEPARATORS[chosen]}) ", line) for line in sample) and lead >= 0:
            continue
        advice = f"give --format {chosen} or --format {rival}"
        # Where no move leads on to another, both ways give every move a win in one.
        matters = (_are_pairs(ours) and rival != "spaces") or (chosen != "tsv" and _links(ours))
        if lead < 0 or (lead == 0 and matters):
            raise LineError(1, f"the lines can be split in two ways; {advice}")
        if lead == 0 and chosen != "tsv" and len(ours) > 1:
            game.note(1, f"the lines can be split in two ways, and are read as {chosen}; {advice}")
    return chosen


def _rows(separator: str, sample: list[str]) -> list[list[str]]:
    """Split the lines at `separator`, and keep those that fall into several names."""
    rows = (list(filter(None, map(str.strip, re.split(separator, line)))) for line in sample)
    return [row for row in rows if len(row) > 1]


def _are_pairs(rows: list[list[str]]) -> bool:
    """Whether each row is two names, perhaps with networkx's {...} after them."""
    return all(len(row) == 2 or (len(row) == 3 and row[2][0] == "{") for row in rows)


def _links(rows: list[list[str]]) -> int:
    """Count the names that both start and end a move. The wrong separator leaves few."""
    return len({row[0] for row in rows} & {row[1] for row in rows})


def _tabs_are_spaces(sample: list[str]) -> bool:
    """Whether tabs only line the columns up, or are mixed with spaces between two names."""
    if all(len(line.split()) <= 2 for line in sample):
        # Two words that no line with a tab mentions are rather one name, or a title.
        tabbed = {name for line in sample if "\t" in line.strip() for name in line.split()}
        rows = [line.split() for line in sample if " " in line.strip() and "\t" not in line]
        spaced = rows or any("\t\t" in line for line in sample)
        return bool(spaced) and all(tabbed.intersection(row) for row in rows)
    return any("\t\t" in line.strip() for line in sample) and all(
        len(row) <= 2 for row in _rows("\t", sample)
    )
