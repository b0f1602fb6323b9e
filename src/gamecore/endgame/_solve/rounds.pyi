from typing import final

@final
class SliceQueue:
    """Slices for threads to take in order. Pushes must lead to earlier stages or solved slices."""

    def __new__(cls, stages: list[list[int]]) -> SliceQueue: ...
    @property
    def share_done(self) -> float:
        """The fraction of the slices that are solved, from 0 to 1."""

class RoundScheduler:
    """The base of both solvers: see rounds.pyx. A win too long to be stored raises LimitError."""

    def solve_queued(self, queue: SliceQueue, most: int) -> None:
        """Solve up to `most` whole slices on this thread, which needs a solver of its own."""
    def begin(self, number: int, threads: int) -> None:
        """Start slice `number`, for threads to solve together. None may still be in `advance`."""
    def advance(self, thread: int, threads: int, rounds: int) -> bool:
        """Help with up to `rounds` rounds of the slice begun. Return True once it is solved.

        Threads call this on the same solver at the same time, each with its own number `thread`.
        """
