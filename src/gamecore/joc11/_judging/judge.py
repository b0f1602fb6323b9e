"""Judges a Joc11 program as a batch task: it reads one file, writes another, and ends.

Sah's judge is separate because its task is interactive. The two share `gamecore._running`.
"""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from enum import StrEnum
from itertools import product
from time import monotonic
from typing import NamedTuple

from gamecore._reading import read_text
from gamecore._running.command import check_time_limit, command_line, describe_crash
from gamecore._running.program import Program, scratch_folder
from gamecore.errors import InputError, LimitError
from gamecore.joc11._contest import CONTEST_INPUT, CONTEST_OUTPUT, STATEMENT_BOARDS, STATEMENT_SIDE
from gamecore.joc11._judging.families import FAMILIES
from gamecore.joc11._judging.generate import check_side, generate, min_side
from gamecore.joc11._judging.shrink import Rows, shrink
from gamecore.joc11._solver import winner

STATEMENT_SECONDS = 0.475
STATEMENT_KILOBYTES = 36_864
# A program inherits the peak memory of the process that starts it, which can hide a smaller peak.
MIN_KILOBYTES = 16_384
MAX_JUDGED_SIDE = 2000  # A failing board of this side can still be drawn.
SIDES = (10, 40, 150, STATEMENT_SIDE)  # a small one, then the bounds of the statement's subtasks

# Two files that are not generated. Spaces separate the rows, and "|" the boards. The tiny boards
# have their starts close together, which those of the generated families rarely do.
FIXED_FILES = {
    "example": b"..... A.... ..### .#... ....B",
    "tiny": b"AB ..|A. .B|B# A#|B.A ### ...|#A# ... #B#|A... .#.. .... ..B.",
}
_POLL_SECONDS = 0.02
_MAX_ANSWER_BYTES = 1 << 16


class BatchVerdict(StrEnum):
    """How a run ended. The failures are in order from the most instructive to the least."""

    ACCEPTED = "accepted"
    WRONG_ANSWER = "wrong answer"
    BAD_OUTPUT = "bad output"
    CRASH = "crash"
    OUTPUT_FLOOD = "output flood"
    MEMORY_LIMIT = "memory limit"
    TIME_LIMIT = "time limit"


class ContestFile(NamedTuple):
    """The boards of one joc11.in, and the name of the family that they come from."""

    family: str
    boards: list[Rows]

    @property
    def side(self) -> int:
        return max(map(len, self.boards))

    def text(self) -> bytes:
        sized = (b"%d\n%s\n" % (len(rows), b"\n".join(rows)) for rows in self.boards)
        return b"%d\n%s" % (len(self.boards), b"".join(sized))


@dataclass(frozen=True)
class BatchResult:
    """What a program did with one file. The names of the fields are keys of the --json output."""

    test: ContestFile
    verdict: BatchVerdict
    reason: str
    board: int | None  # the first board that is answered wrongly, counted from 1
    seconds: float  # of CPU time
    kilobytes: int | None  # None under LEAST_KILOBYTES
    output: str  # the end of what the program printed

    @property
    def passed(self) -> bool:
        return self.verdict is BatchVerdict.ACCEPTED

    @property
    def rank(self) -> int:
        """The verdict's place: lower for failures that teach more and are quicker to repeat."""
        return list(BatchVerdict).index(self.verdict)


def contest_tests(
    families: Sequence[str], sides: Sequence[int], seed: int
) -> Iterator[ContestFile]:
    """Yield a file for each side and family, small sides first.

    The fixed files come before them if `families` names them, or if nothing at all is chosen.
    """
    if max(sides, default=0) > MAX_JUDGED_SIDE:
        raise LimitError(f"the side is {max(sides):,}; the judge's limit is {MAX_JUDGED_SIDE:,}")
    generated = [family for family in dict.fromkeys(families or FAMILIES) if family in FAMILIES]
    if families:
        for family in generated:
            check_side(family, min(sides or SIDES))
    for name, text in FIXED_FILES.items():
        if name in families or not (families or sides):
            yield ContestFile(name, [board.split() for board in text.split(b"|")])
    for side, family in product(sorted({*sides} or SIDES), generated):
        if side >= min_side(family):
            # An odd distance is answered at once, so the files that test the time have none.
            boards = generate(family, side, STATEMENT_BOARDS, int(side < STATEMENT_SIDE), seed)
            yield ContestFile(family, [text.split() for text, _ in boards])


class BatchJudge:
    """Runs one program on as many files as needed, each time in a fresh folder."""

    def __init__(
        self, command: Sequence[str], seconds: float, kilobytes: int, cleanup: ExitStack
    ) -> None:
        check_time_limit(seconds)
        self._seconds = seconds
        self._kilobytes = kilobytes
        # The statement limits CPU time. A limit on wall time also ends a program that only waits.
        self._wall_seconds = 3 * seconds + 2
        folder = scratch_folder(cleanup)
        self._work_folder = os.path.join(folder, "run")
        self._answers = os.path.join(self._work_folder, CONTEST_OUTPUT)
        words = [_absolute_if_path(word) for word in command_line(command)]
        self._program = Program(words, folder, cleanup, home=self._work_folder)

    def run(self, test: ContestFile) -> BatchResult:
        shutil.rmtree(self._work_folder, ignore_errors=True)
        os.mkdir(self._work_folder)
        with open(os.path.join(self._work_folder, CONTEST_INPUT), "wb") as file:
            file.write(test.text())
        program = self._program
        with program.running():
            deadline = monotonic() + self._wall_seconds
            while program.status is None and monotonic() < deadline and not self._exceeded_limit():
                program.receive(_POLL_SECONDS)
                program.measure()
        board = None
        if exceeded := self._exceeded_limit():
            verdict, reason = exceeded
        elif program.status is None:
            verdict = BatchVerdict.TIME_LIMIT
            reason = f"the program was still waiting or running after {self._wall_seconds:g} s"
        elif program.status:
            verdict, reason = BatchVerdict.CRASH, describe_crash(program.status)
        else:
            verdict, reason, board = self._check_answers([winner(rows) for rows in test.boards])
        seconds, kilobytes = program.usage
        known = kilobytes if kilobytes >= MIN_KILOBYTES else None
        return BatchResult(test, verdict, reason, board, seconds, known, program.output)

    def smallest(self, failure: BatchResult, seconds: float) -> BatchResult:
        """Return the result on the smallest file found in `seconds` that fails the same way."""

        def fails(boards: list[Rows]) -> bool:
            nonlocal failure
            run = self.run(ContestFile(failure.test.family, boards))
            if same := run.verdict is failure.verdict:
                failure = run
            return same

        shrink(failure.test.boards, fails, seconds)
        return failure

    def _exceeded_limit(self) -> tuple[BatchVerdict, str] | None:
        """Return the verdict and the reason if the program has passed a limit so far."""
        program, limit = self._program, Program.OUTPUT_LIMIT
        if program.usage.kilobytes > self._kilobytes:
            return BatchVerdict.MEMORY_LIMIT, f"the program used more than {self._kilobytes:,} KB"
        written = os.path.getsize(self._answers) if os.path.isfile(self._answers) else 0
        if program.flooded or written > limit:
            return BatchVerdict.OUTPUT_FLOOD, f"the program wrote more than {limit >> 20} MiB"
        if program.usage.seconds > self._seconds:
            return BatchVerdict.TIME_LIMIT, f"the program took more than {self._seconds:g} s"
        return None

    def _check_answers(self, winners: list[str]) -> tuple[BatchVerdict, str, int | None]:
        """Compare joc11.out with `winners`. Return the verdict, the reason and the wrong board."""
        if not os.path.isfile(self._answers):
            return BatchVerdict.BAD_OUTPUT, f"the program wrote no {CONTEST_OUTPUT}", None
        try:
            answers = read_text(self._answers, _MAX_ANSWER_BYTES).split()
        except InputError:
            return BatchVerdict.BAD_OUTPUT, f"{CONTEST_OUTPUT} is far too long, or unreadable", None
        if stray := next((word for word in answers if word not in ("A", "B")), None):
            return (
                BatchVerdict.BAD_OUTPUT,
                f"{CONTEST_OUTPUT} holds {stray[:24]!a}, not A or B",
                None,
            )
        if len(answers) != len(winners):
            counts = f"{len(answers)}, not {len(winners)}"
            return BatchVerdict.BAD_OUTPUT, f"the number of answers is {counts}", None
        for board, (answer, right) in enumerate(zip(answers, winners, strict=True), 1):
            if answer != right:
                reason = f"on board {board} the program says {answer}, but {right} wins"
                return BatchVerdict.WRONG_ANSWER, reason, board
        return BatchVerdict.ACCEPTED, "every answer is right", None


def _absolute_if_path(word: str) -> str:
    """Make a word of the command absolute if it names a file, as the program runs elsewhere.

    A word without a dot or a slash, such as "python", is left alone even if a file has that name.
    """
    is_path = ("." in word or os.path.dirname(word)) and os.path.exists(word)
    ours = os.path.normpath(word) in (CONTEST_INPUT, CONTEST_OUTPUT)
    return os.path.join(os.getcwd(), word) if is_path and not ours else word
