import numpy as np
from numpy.typing import NDArray

_Ints = NDArray[np.int32]
_Bytes = NDArray[np.int8]
_Keys = NDArray[np.uint64]
_Slots = NDArray[np.uint32]

def count(nodes: _Ints, counts: _Ints) -> None:
    """Add one to the count of each of `nodes`."""

def count_blocks(keys: _Ints, shift: int, counts: _Ints) -> None:
    """Like `count`, for each key's block `key >> shift`."""

def scatter_blocks(
    keys: _Ints, items: _Ints, shift: int, cursors: _Ints, moved_keys: _Ints, moved_items: _Ints
) -> None:
    """Like `scatter`, with a cursor for each block; the keys move along with the items."""

def scatter(keys: _Ints, items: _Ints, cursors: _Ints, grouped: _Ints) -> None:
    """Put each item at its key's cursor in `grouped`, and advance that cursor."""

def seed(
    endings: _Bytes, misere: bool, states: _Ints, queue: _Ints, begin: int, end: int, tail: int
) -> int:
    """Queue the won and lost ends of the game; `states` comes in as counts of moves."""

def propagate(
    offsets: _Ints,
    parents: _Ints,
    states: _Ints,
    queue: _Ints,
    head: int,
    tail: int,
    most_work: int,
    again_offsets: _Ints = ...,
    again_parents: _Ints = ...,
) -> tuple[int, int]:
    """Settle the parents of queued nodes; return head and tail. `queue` needs a spare slot.

    The second rows hold the parents whose move keeps the turn.
    """

def sweep(
    offsets: _Ints,
    children: _Ints,
    endings: _Bytes,
    misere: bool,
    states: _Ints,
    begin: int,
    end: int,
) -> bool:
    """Settle nodes from last to first; False if a move does not lead to a later node."""

def decode(states: _Ints, outcomes: _Bytes) -> None:
    """Write the outcomes, and turn `states` into plies, with -1 for a draw."""

def peel(
    offsets: _Ints,
    parents: _Ints,
    degrees: _Ints,
    queue: _Ints,
    head: int,
    tail: int,
    most_work: int,
) -> tuple[int, int]:
    """Queue each node once all its children are queued; return head and tail."""

def mex(
    offsets: _Ints,
    children: _Ints,
    order: _Ints,
    values: _Ints,
    reached: NDArray[np.uint8],
    head: int,
    most_work: int,
) -> int:
    """Grundy values from `order[head]` on; return the next head. `reached` stays all zero."""

def intern_keys(batch: _Keys, slots: _Slots, keys: _Keys, size: int, nodes: _Ints) -> int:
    """Number `batch` into `nodes`, appending new keys; return the count of keys.

    `slots` is the hash table of hashing.pxd. It and `keys` need room for the batch.
    """

def rehash(keys: _Keys, slots: _Slots, begin: int, end: int) -> None:
    """Enter distinct keys into the hash table."""

def find_key(key: int, slots: _Slots, keys: _Keys) -> int:
    """The node of `key`, or -1."""
