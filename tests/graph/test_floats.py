"""A float that may have lost a position's low bits is refused, wherever in the rules it hides."""

import numpy as np
import pytest

from gamecore import InputError, Outcome, Value
from gamecore.graph import solve_compiled
from tests.support import run_python

pytestmark = pytest.mark.once
numba = pytest.importorskip("numba")
njit = numba.njit
LARGE = 2**60
INEXACT = r"not exact from 2\*\*53 on"


def count_down(floor):
    def moves(p, out):
        if p <= floor:
            return 0
        out[0] = (2 * p - 2) / 2
        return 1

    return moves


@pytest.mark.parametrize("wrap", [njit("int64(int64, int64[:])"), lambda function: function])
def test_a_float_is_refused_only_where_it_is_not_exact(wrap):
    with pytest.raises(InputError, match=INEXACT):
        solve_compiled(LARGE + 2, wrap(count_down(LARGE)))
    assert solve_compiled(12, wrap(count_down(10)))[12] == Value(Outcome.LOSS, 2)


def before(p):
    return (2 * p - 2) / 2


def helpers():
    """Ways to find p - 1 through a float, each of which numba turns into an integer unasked."""
    same = njit("int64(int64)")(lambda p: p)

    @njit
    def put(array, number):
        array[0] = number

    def stored(p):
        array = np.empty(1, np.int64)
        put(array, p - 1.0)
        return array[0]

    def filled(p):
        array = np.empty(1, np.int64)
        array.fill(p - 1.0)
        return array[0]

    def local(p):
        less = p - 1.0
        return less  # noqa: RET504

    return {
        "result": lambda: njit("int64(int64)")(before),
        "argument": lambda: njit(lambda p: same(p - 1.0)),
        "keyword": lambda: njit(lambda p: same(p=p - 1.0)),
        "full": lambda: njit(lambda p: np.full(1, p - 1.0, np.int64)[0]),
        "cfunc": lambda: numba.cfunc("int64(int64)")(before),
        "ufunc": lambda: numba.vectorize(["int64(int64)"])(before),
        "store": lambda: njit(stored),
        "jitable": lambda: numba.extending.register_jitable(filled),
        "local": lambda: njit(locals={"less": numba.int64})(local),
    }


@pytest.mark.parametrize(
    "kind", ["result", "argument", "keyword", "full", "cfunc", "ufunc", "store", "jitable", "local"]
)
def test_a_float_in_a_helper(kind):
    helper = helpers()[kind]()

    @njit
    def moves(p, out):
        out[0] = helper(p)
        return int(p > LARGE)

    with pytest.raises(InputError, match=r"a float may become an integer in \S+, line \d+"):
        solve_compiled(LARGE + 2, moves)


def test_a_declared_canonical_that_rounds():
    with pytest.raises(InputError, match=f"canonical failed at position {LARGE + 1}.*{INEXACT}"):
        solve_compiled(LARGE + 1, lambda p, out: 0, canonical=njit("int64(int64)")(lambda p: p / 1))


def test_floats_that_are_meant_are_left_alone():
    root = njit(lambda n: int(np.sqrt(n)))

    @njit("int64(int64, int64[:])")
    def moves(p, out):
        out[0] = p - root(p - LARGE)
        return int(p > LARGE)

    assert solve_compiled(LARGE + 4, moves)[LARGE + 4] == Value(Outcome.WIN, 3)


CACHED = """
from numba import njit

@njit("int64(int64, int64[::1])", cache=True)
def moves(p, out):
    out[0] = (2 * p - 2) / 2
    return int(p > 2**60)

@njit(cache=True)
def helper(n):
    return n + 1

start = 2**60 + helper(1)
"""


def test_the_cache_hides_no_float_and_survives_the_command(tmp_path):
    (tmp_path / "r.py").write_text(CACHED)
    for step in "command", "import", "command":
        if step == "import":
            assert run_python("-c", "import r; print(r.helper(4))", cwd=tmp_path).stdout == "5\n"
        else:
            result = run_python("-m", "gamecore", "graph", "r.py", cwd=tmp_path)
            assert "a float may become an integer in moves, line 6" in result.stderr
