import numpy as np
from numpy.typing import NDArray

def fill(
    plies: NDArray[np.int32],
    best: NDArray[np.int32],
    amounts: NDArray[np.int32],
    misere: bool,
    first: int,
    end: int,
) -> None: ...
