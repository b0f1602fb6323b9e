import numpy as np
from numpy.typing import NDArray

_Ints = NDArray[np.int32]
_Keys = NDArray[np.uint64]
_Slots = NDArray[np.uint32]

def intern_keys(batch: _Keys, slots: _Slots, keys: _Keys, size: int, nodes: _Ints) -> int:
    """Write the nodes of `batch`, appending new keys, and return the count of keys.

    `slots` is the hash table of hashing.pxd. It and `keys` need room for the batch.
    """

def rehash(keys: _Keys, slots: _Slots, begin: int, end: int) -> None:
    """Enter distinct keys into the hash table."""

def find_key(key: int, slots: _Slots, keys: _Keys) -> int:
    """Return the node of `key`, or -1."""
