"""Finds the simplest formula for the lost positions or the Grundy values, from a small grammar.

This is enumerative program synthesis, with a held-out test against overfitting:

- `terms` has the grammar, and `bank` lists all its cheap terms from the bottom up.
- `conditions` combines those into guesses at the lost positions, and `values` into guesses at the
  Grundy values. `shapes` adds formulas whose constants are read from the data.
- `search` runs them on the smaller positions, and writes the guesses that fit as claims.
- `find_formula`, here, checks those claims exactly on every position, and keeps the first to pass.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from operator import index
from typing import Any

import numpy as np

from gamecore._checks import brief
from gamecore._pickles import as_fields
from gamecore._teaching.claims import Verdict, certainty, check_claim, read_claim
from gamecore._teaching.fit.search import MOST_READ, candidates
from gamecore._teaching.fit.terms import Numbers
from gamecore._teaching.words import position_name, words_for
from gamecore.errors import InputError
from gamecore.value import Outcome

_MOST_PARTS = 12
_MOST_SEEN = 12


@dataclass(frozen=True, repr=False)
class Fit:
    """The result of a search for a formula. It is false when nothing fits.

    Attributes
    ----------
    claim
        The formula, as text that ``check`` accepts, or None.
    proved
        Whether the formula is proved for every position. Otherwise it is a conjecture.
    bound
        The last position that was checked, or None if the formula is proved.
    fitted
        How many of the smallest positions the formula was made from.
    tested
        How many other positions it then passed.
    grundy
        Whether a formula was sought for the Grundy values, and not for the lost positions.
    seen
        The first 12 lost positions, or with `grundy` the first 12 Grundy values.
    count
        How many lost positions, or Grundy values, there are in all.

    Examples
    --------
    >>> from gamecore import heaps
    >>> fit = heaps.nim().formula(heaps=2, up_to=9)
    >>> fit.claim, fit.proved, fit.fitted, fit.tested
    ('lost when a == b', False, 66, 34)
    """

    claim: str | None
    proved: bool
    bound: Any
    fitted: int
    tested: int
    grundy: bool
    seen: tuple[Any, ...]
    count: int

    def __reduce__(self) -> tuple[Any, ...]:
        return as_fields("graph.Fit", self)

    def __bool__(self) -> bool:
        return self.claim is not None

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"<Fit: {self}>"

    def text(self, lang: str = "en") -> str:
        """Return the result in words.

        Parameters
        ----------
        lang
            ``"en"`` for English, or ``"ro"`` for Romanian.

        Returns
        -------
        str
            The formula and the evidence for it or, if nothing fits, what was `seen`.

        Raises
        ------
        InputError
            If the language is unknown.

        Examples
        --------
        >>> from gamecore import heaps
        >>> heaps.subtraction([1, 2]).formula().text()
        'lost when n % 3 == 0 (proved for every position)'
        """
        words = words_for(lang)
        if self.claim is None:
            kind = "seen_grundy" if self.grundy else "seen_lost" if self.seen else "seen_no_loss"
            seen = words(kind, words.listing(self.seen, self.count))
            return f"{words('no_formula', position_name(self.bound))} {seen}"
        support = certainty(words, self.proved, self.bound)
        if not self.proved:
            support = words("held_out", support, self.fitted, self.tested)
        condition = self.claim.removeprefix("lost when ")
        phrase = {"True": "always_lost", "False": "never_lost"}.get(condition, "lost_when")
        return f"{self.claim if self.grundy else words(phrase, condition)} ({support})"


def find_formula(
    labelled: Callable[[], Iterator[tuple[Any, int]]],
    grundy: bool,
    prove: Callable[[str], Verdict] | None = None,
) -> Fit:
    """Return the first of the candidate claims that holds on all positions.

    `labelled()` gives the positions, smallest first, with Grundy values or `Outcome.value`.
    `prove` checks a claim beyond those positions, where the game allows it.
    """
    first = list(islice(labelled(), MOST_READ))
    if not first:
        raise InputError("a formula needs at least one position")
    labels = np.array([label for _, label in first], np.int64)
    rows = _as_rows([position for position, _ in first])
    seen: list[Any] = []
    bound, total, count = None, 0, 0
    for bound, label in labelled():
        total += 1
        if grundy or label == Outcome.LOSS.value:
            count += 1
            if count <= _MOST_SEEN:
                seen.append(label if grundy else bound)
    for claim, fitted in candidates(rows, labels if grundy else labels == Outcome.LOSS.value):
        try:
            verdict = check_claim(read_claim(claim), labelled())
        except InputError:
            continue  # The formula is undefined somewhere, as by a division by zero.
        if not verdict:
            continue
        if prove and not (verdict := prove(claim)):
            break  # The game changes further out, and the next guesses would only hide that.
        proved, tested = verdict.proved, total - fitted
        return Fit(claim, proved, verdict.bound, fitted, tested, grundy, tuple(seen), count)
    return Fit(None, False, bound, 0, 0, grundy, tuple(seen), count)


def _as_rows(positions: list[Any]) -> Numbers:
    """Return the positions as an array with a row for each, and a column for each part."""
    rows: list[list[int]] = []
    for position in positions:
        parts = position if isinstance(position, tuple) else (position,)
        try:
            row = list(map(index, parts))
        except TypeError:
            row = []
        if not 0 < len(row) <= _MOST_PARTS or max(map(abs, row)) >= 2**63:
            raise InputError(
                f"a formula needs whole numbers below 2**63, or tuples of up to {_MOST_PARTS} of "
                f"them, not position {brief(position)}"
            )
        if rows and len(row) != len(rows[0]):
            raise InputError(
                "a formula needs positions of one length, not both "
                f"{brief(positions[0])} and {brief(position)}"
            )
        rows.append(row)
    return np.array(rows, np.int64)
