"""The lesson's five examples and five homework problems, worked out from their rules.

The lesson is a Romanian text on won and lost positions. Its examples are E1 to E5 and its homework
is H1 to H5. Every winner here comes from a solver, and is then compared with the printed one.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from gamecore import heaps
from gamecore._lesson.words import PHRASES
from gamecore._teaching.words import Words, words_for
from gamecore.graph import Chart, Solution, solve
from gamecore.heaps._question import Question
from gamecore.value import Outcome

Counts = tuple[int, int]  # the odd and the even numbers on the board

NAMES = ("E1", "E2", "E3", "E4", "E5", "H1", "H2", "H3", "H4", "H5")
# The winners that the lesson prints, for the side that starts.
_PRINTED = dict.fromkeys(("E2", "E5", "H1", "H2", "H5"), Outcome.LOSS)
_PRINTED |= dict.fromkeys(("E4", "H3", "H4"), Outcome.WIN)
# The chart of the parity game shows the boards that have fewer numbers than this.
_SMALL_BOARDS = 12


@dataclass
class Answer:
    """A problem's statement, its table, and the paragraphs that solve it.

    `outcome` is for the side that starts, or None if the question is about every size of heap.
    """

    statement: str
    chart: Chart
    outcome: Outcome | None
    paragraphs: list[str] = field(default_factory=list)

    def text(self, name: str, lang: str) -> str:
        title = name if name[0] == "E" else _words(lang)("homework", name[1])
        return "\n\n".join([f"== {title} ==\n{self.statement}", str(self.chart), *self.paragraphs])

    def agrees_with_print(self, name: str) -> bool:
        return self.outcome is _PRINTED.get(name)


def parity_moves(counts: Counts) -> Iterator[Counts]:
    """Yield the moves of the parity game, in which two numbers give way to their sum.

    The sum must be even, so the two are both odd or both even. Only the counts of each matter.
    """
    odd, even = counts
    if odd >= 2:
        yield odd - 2, even + 1
    if even >= 2:
        yield odd, even - 1


def parity_start(last: int) -> Counts:
    """Return how many of the numbers from 1 to `last` are odd, and how many are even."""
    return (last + 1) // 2, last // 2


def solve_parity(last: int, *, lone_number_draws: bool = False) -> Solution[Counts]:
    """Solve the parity game on the numbers from 1 to `last`.

    The lesson does not say who wins when a single number is left. By default the player who then
    has no move loses, and with `lone_number_draws` it is a draw.
    """

    def ending(counts: Counts) -> Outcome | None:
        return Outcome.DRAW if lone_number_draws and sum(counts) < 2 else None

    return solve(parity_start(last), parity_moves, terminal=ending)


def work_out(name: str, lang: str) -> Answer:
    """Solve the problem of this name, which is one of NAMES."""
    match name:
        case "E1" | "E3":
            return _stones(2, None, name == "E3", lang)
        case "H1":
            return _stones(3, 12, False, lang)
        case "H3":
            return _stones(3, 10, True, lang)
        case "E2" | "H2":
            return _race(20 if name == "E2" else 30, lang)
        case "E4" | "H4":
            return _two_heaps((5, 3) if name == "E4" else (7, 4), lang)
    return _parity(50 if name == "E5" else 100, lang)


def _words(lang: str) -> Words:
    return words_for(lang).including(PHRASES)


def _stones(most: int, size: int | None, misere: bool, lang: str) -> Answer:
    """Solve one heap from which a move takes 1 to `most` stones. A `size` of None means any."""
    words, game = _words(lang), heaps.subtraction(range(1, most + 1))
    ending = words("last_loses" if misere else "last_wins")
    statement = words("stones", size or "n", most, ending)
    answer = Answer(statement, game.chart(size or 9, misere=misere, lang=lang), None)
    if pattern := game.pattern(misere=misere):
        answer.paragraphs += [words("pattern", pattern.text(lang)), words("strategy", most + 1)]
    if size is None:
        reasons = (game.position(n, misere=misere).explain(lang=lang) for n in range(5))
        answer.paragraphs.insert(0, "\n".join(reasons))
        answer.paragraphs.append(words("for_every_n"))
    else:
        position = game.position(size, misere=misere)
        answer.outcome = position.outcome
        answer.paragraphs.append(Question(game, lang, misere=misere).answer(position))
    return answer


def _race(target: int, lang: str) -> Answer:
    """Solve a race in which a move adds 1 to 3, and correct the printed hint if it is false."""
    words = _words(lang)
    question = Question(heaps.subtraction([1, 2, 3]), lang, target=target)
    totals, start = question.race(), question.position([])
    answer = Answer(words("race", target), totals.chart(lang=lang), start.outcome)
    if pattern := totals.pattern():
        rule = pattern.text(lang)
        answer.paragraphs += [words("pattern", rule), words("strategy", pattern.modulus)]
    answer.paragraphs.append(question.answer(start))
    if not (verdict := totals.check("lost when n % 4 == 0")):
        reason = question.explain(question.position([(None, target - target % 4)]))
        answer.paragraphs.append(words("wrong_race", verdict.text(lang), target, reason))
    return answer


def _two_heaps(sizes: tuple[int, int], lang: str) -> Answer:
    """Solve Nim with two heaps."""
    words, game = _words(lang), heaps.nim()
    position = game.position(*sizes)
    verdict = game.check("lost when a == b", heaps=2)
    paragraphs = [words("equal_heaps", verdict.text(lang)), Question(game, lang).answer(position)]
    chart = game.chart(*sizes, lang=lang)
    return Answer(words("two_heaps", *sizes), chart, position.outcome, paragraphs)


def _parity(last: int, lang: str) -> Answer:
    """Solve the parity game, and give both winners if they depend on how its end is read."""
    words, start, solution = _words(lang), parity_start(last), solve_parity(last)
    value = solution[start]
    ends = [counts for counts in solution if solution[counts].plies == 0]
    small = [(odd, even) for odd in range(_SMALL_BOARDS) for even in range(_SMALL_BOARDS - odd)]
    chart = solve(starts=small, moves=parity_moves).chart(lang=lang)
    chart._axes = words("odd_numbers"), words("even_numbers")
    paragraphs = [
        words("counts", start, len(solution)),
        words("parity_length", value.plies, words.listing(ends)),
        words(f"winner_{value.outcome}") + "\n" + solution.explain(start, lang=lang),
    ]
    other = solve_parity(last, lone_number_draws=True)[start].outcome
    if other is value.outcome:
        paragraphs.append(words("stuck"))
    else:
        winners = (words(f"winner_{outcome}") for outcome in (value.outcome, other))
        paragraphs.append(words("wrong_parity", last * (last + 1) // 2, *winners))
    return Answer(words("parity", last), chart, value.outcome, paragraphs)
