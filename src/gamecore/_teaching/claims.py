"""Tests a claimed rule against solved positions."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from numbers import Number
from typing import Any, NamedTuple

import numpy as np

from gamecore._checks import brief
from gamecore._pickles import as_fields
from gamecore._teaching.formula import Formula
from gamecore._teaching.words import Words, position_name, words_for
from gamecore.errors import InputError
from gamecore.value import Outcome

# A claim may open with a word for an outcome and then a link, in English or Romanian: "lost when".
_SUBJECTS = {
    Outcome.LOSS: "lost|loses|losing|loss|l|p|pierz[ăa]toare|pierde",
    Outcome.WIN: "won|wins|winning|win|w|c|c[âa][șşs]tig[ăa]toare|c[âa][șşs]tig[ăa]",
    Outcome.DRAW: "drawn|draw|d|r|remiz[ăa]",
}
_LINKS = "(?:exactly )?when|if and only if|iff?|c[âa]nd|dac[ăa]"


@dataclass(frozen=True, repr=False)
class Verdict:
    """The result of testing a claim. It is true when no counterexample was found.

    Attributes
    ----------
    holds
        Whether the claim held at every position that was checked.
    proved
        Whether the answer is final. It is for a claim that was refuted, and for one that was proved
        for every position.
    bound
        The last position that was checked, or None if the answer is final.
    counterexample
        The smallest position at which the claim fails, or None. Tuples are ordered by their sum.
    outcome
        The true outcome of the counterexample, or None.

    Examples
    --------
    >>> from gamecore import heaps
    >>> verdict = heaps.subtraction([1, 3, 4]).check("lost when n % 2 == 0")
    >>> print(bool(verdict), verdict.counterexample, verdict.outcome)
    False 4 win
    """

    holds: bool
    proved: bool
    bound: Any = None
    counterexample: Any = None
    outcome: Outcome | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return as_fields("graph.Verdict", self)

    def __bool__(self) -> bool:
        return self.holds

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"<Verdict: {self}>"

    def text(self, lang: str = "en") -> str:
        """Return the verdict as a sentence.

        Parameters
        ----------
        lang
            ``"en"`` for English, or ``"ro"`` for Romanian.

        Returns
        -------
        str
            The counterexample, or how far the claim is known to hold.

        Raises
        ------
        InputError
            If the language is unknown.

        Examples
        --------
        >>> from gamecore import heaps
        >>> heaps.nim().check("lost when a == b", heaps=2, up_to=9).text()
        'No counterexample: checked up to (9, 9), not proved.'
        """
        words = words_for(lang)
        if not self.holds:
            return words("refuted", position_name(self.counterexample), words(str(self.outcome)))
        support = certainty(words, self.proved, self.bound)
        return words("holds" if self.proved else "holds_so_far", support)


@dataclass(frozen=True, repr=False)
class GrundyVerdict(Verdict):
    """The `Verdict` on a false claim about Grundy values. It has one more attribute.

    Attributes
    ----------
    grundy
        The true Grundy value of the counterexample.

    Examples
    --------
    >>> from gamecore import heaps
    >>> verdict = heaps.subtraction([1, 3, 4]).check("grundy == n % 2")
    >>> verdict.counterexample, verdict.grundy
    (4, 2)
    """

    grundy: int = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return as_fields("heaps.GrundyVerdict", self)

    def text(self, lang: str = "en") -> str:
        """Return the verdict as a sentence.

        Parameters
        ----------
        lang
            ``"en"`` for English, or ``"ro"`` for Romanian.

        Returns
        -------
        str
            The counterexample and its Grundy value.

        Raises
        ------
        InputError
            If the language is unknown.

        Examples
        --------
        >>> from gamecore import heaps
        >>> heaps.kayles().check("grundy == n").text()
        'False: the smallest counterexample is 4, whose Grundy value is 1.'
        """
        return words_for(lang)("refuted_grundy", position_name(self.counterexample), self.grundy)


def certainty(words: Words, proved: bool, bound: object) -> str:
    """Return the words for how far a rule is known to hold."""
    return words("proved") if proved else words("checked", position_name(bound))


class Claim(NamedTuple):
    """The statement that positions have `outcome` exactly when they meet `condition`.

    If `outcome` is None, it says that every position meets the condition, as "grundy == n" does.
    """

    outcome: Outcome | None
    condition: Callable[..., object]

    @property
    def uses_grundy(self) -> bool:
        return isinstance(self.condition, Formula) and self.condition.uses_grundy


def read_claim(claim: str | Callable[[Any], object]) -> Claim:
    """Return the claim that a user's text or function makes.

    A bare condition is taken to describe the lost positions, unless it is about `grundy`.
    """
    if callable(claim):
        return Claim(Outcome.LOSS, claim)
    if not isinstance(claim, str):
        raise InputError(f"a claim is text or a function, not {brief(claim)}")
    claim = _from_printed_rule(claim)
    for outcome, subject in _SUBJECTS.items():
        if opening := re.match(rf"\s*(?:{subject})\s+(?:{_LINKS})\b", claim, re.IGNORECASE):
            return Claim(outcome, Formula(claim[opening.end() :].strip()))
    formula = Formula(claim)
    return Claim(None if formula.uses_grundy else Outcome.LOSS, formula)


def _from_printed_rule(text: str) -> str:
    """Rewrite a rule as `Pattern` and `Fit` print it, so that it can be checked as a claim."""
    # The remark on its certainty comes last, and may hold a position in brackets.
    remark = r" \((?:proved|checked|demonstrat|verificat) (?:[^()]|\([^()]*\))*\)\s*$"
    text = re.sub(remark, "", text)
    text = re.sub(r"^(?:never lost|niciodat[ăa] P)", "lost when False", text)
    text = re.sub(r"^(?:always lost|mereu P)", "lost when True", text)
    # An exception goes against the rule, and != on two truths is their exclusive or.
    exceptions = r"^(lost when|P c[âa]nd) (.*), (?:except for|[îi]n afar[ăa] de) n = ([0-9, ]+)$"
    return re.sub(exceptions, r"\1 (\2) != (n in (\3,))", text)


def check_claim(claim: Claim, labelled: Iterable[tuple[Any, int]]) -> Verdict:
    """Return the verdict on a claim, with its first counterexample if there is one.

    `labelled` holds positions, smallest first, each with its `Outcome.value`. For a claim that uses
    Grundy values, it holds those instead.
    """
    if not isinstance(claim.condition, Formula):
        return _check_function(claim.condition, labelled)
    position, claimed = None, claim.outcome and claim.outcome.value
    if claim.uses_grundy:
        for position, grundy in labelled:
            truth = Outcome.WIN if grundy else Outcome.LOSS
            if claim.condition(position, grundy) != (claim.outcome in (None, truth)):
                return GrundyVerdict(False, True, None, position, truth, grundy)
    else:
        for position, outcome in labelled:
            if claim.condition(position) != (outcome == claimed):
                return Verdict(False, True, None, position, Outcome(outcome))
    return Verdict(True, False, position)


def _check_function(
    function: Callable[..., object], labelled: Iterable[tuple[Any, int]]
) -> Verdict:
    """Test a function that says whether a position is lost, or gives its `Outcome`.

    Any other result, such as 3 or "First", may not mean "lost" just because Python counts it as
    true. Such results are refused, unless their truth tells the lost positions from the others
    without a single miss, which leaves no doubt about what they mean.
    """
    position, refusal, readings, loss = None, None, set(), Outcome.LOSS.value
    remaining = iter(labelled)
    for position, outcome in remaining:
        said = function(position)
        if isinstance(said, Outcome):
            agrees = said.value == outcome
        else:
            if type(said) is not bool:
                refusal = refusal or _unclear_result(position, said)
            readings.add(is_lost := bool(said))
            agrees = is_lost == (outcome == loss)
        if not agrees:
            if refusal is None and not isinstance(said, bool | np.bool_ | Outcome):
                # A 0 or a 1 may be the first of other numbers, as with n % 4, so look further.
                # An error out there does not undo the counterexample.
                with suppress(Exception):
                    later = (_unclear_result(other, function(other)) for other, _ in remaining)
                    refusal = next(filter(None, later), None)
            if refusal:
                raise refusal
            return Verdict(False, True, None, position, Outcome(outcome))
    if refusal and len(readings) < 2:
        raise refusal
    return Verdict(True, False, position)


def _unclear_result(position: object, said: object) -> InputError | None:
    """Return the error for a result that is neither a truth value nor an outcome, or None."""
    if isinstance(said, Outcome) or (isinstance(said, Number | np.bool_) and said in (0, 1)):
        return None
    return InputError(
        f"the claim's function gave {brief(said)} at {brief(position)}; it must return True or 1 "
        "for a lost position and False or 0 for any other, or else an Outcome"
    )
