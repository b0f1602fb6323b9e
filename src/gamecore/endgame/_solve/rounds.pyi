from typing import final

@final
class SliceQueue:
    def __new__(cls, stages: list[list[int]]) -> SliceQueue: ...
    @property
    def share_done(self) -> float: ...

class RoundScheduler:
    def solve_queued(self, queue: SliceQueue, most: int) -> None:
        """Solve up to that many whole slices on this thread."""
    def begin(self, number: int, threads: int) -> None:
        """Start a slice that the threads solve together."""
    def advance(self, thread: int, threads: int, rounds: int) -> bool:
        """Help with that many rounds of the slice begun. Returns True once it is solved."""
