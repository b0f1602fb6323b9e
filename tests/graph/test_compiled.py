"""solve_compiled against the definitions, with rules in Python, numba and C."""

import ctypes
import os
import pickle
import random
import shutil
import subprocess

import numpy as np
import pytest

from gamecore import InputError, LimitError, Outcome, Value
from gamecore.graph import PLAY_ON, solve, solve_batch, solve_compiled
from tests.oracles import graph as oracle
from tests.support import needs_memory_cap, run_capped, run_gamecore, run_python

C_RULES = """
#include <stdint.h>
typedef int64_t rule(int64_t position, int64_t *out);
rule take, maze, ends, tree, fails, overflows, skips, slow, marked;
#define RULE(name) int64_t name(int64_t p, int64_t *out)
RULE(take) { int n = 0; while (n < 3 && n < p) out[n] = p - n - 1, n++; return n; }
RULE(maze) { for (int i = 0; i < 3; i++) out[i] = (p * (2 * i + 3) + i + 1) % 300007; return 3; }
RULE(ends) { return p % 17 > 2 ? 2 : p % 17 - 1; }
RULE(tree) { out[0] = 2 * p; out[1] = 2 * p + 1; return 2; }
RULE(fails) { *out = p == 5; return 2; }
RULE(overflows) { for (int i = 0; i < 9000; i++) out[i] = 0; return 9000; }
RULE(skips) { return take(p, out) + (p == 2); }
RULE(marked) { out[0] = out[1] = 0x6D1C93B7E45A028F; return p < 3 ? (int)p + 1 : 0; }
RULE(slow) { for (volatile int i = 0; i < 300000; i++); return tree(p, out); }
"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    compiler = shutil.which("cc")
    if os.name != "posix" or not (compiler or os.environ.get("GAMECORE_REQUIRE_COMPILERS")):
        pytest.skip("needs a C compiler")
    path = tmp_path_factory.mktemp("rules") / "rules.so"
    command = [compiler, "-shared", "-fPIC", "-xc", "-", "-o", path]
    subprocess.run(command, input=C_RULES, text=True, check=True)
    return ctypes.CDLL(str(path))


def writing(moves):
    def write(position, out):
        listed = list(moves(position))
        out[: len(listed)] = listed
        return len(listed)

    return write


def take(n, out):
    out[0], out[1] = n - 1, n - 2
    return min(n, 2)


@pytest.mark.parametrize("layered", [False, True])
def test_random_games_match_the_definitions(layered):
    for seed in range(40):
        chance = random.Random(seed)
        wide = [-(2**63), 2**63 - 1, 0, *(chance.randrange(-(2**63), 2**63) for _ in range(37))]
        names = chance.sample(range(-20, 20) if seed % 2 else wide, 40)
        game = {}
        for i, name in enumerate(names):
            choices = names[i // 5 * 5 + 5 :][:5] if layered else names
            game[name] = chance.choices(choices, k=chance.randrange(5)) if choices else []
        endings = {name: Outcome(chance.randint(-1, 1)) for name in chance.sample(names[1:], 5)}
        game |= dict.fromkeys(endings, ())
        solution = solve_compiled(
            names[0],
            writing(lambda p, game=game: game[p] or [7] * (p in endings)),  # noqa: B023
            terminal=lambda p, ends=endings: ends[p].value if p in ends else PLAY_ON,
            layered=layered,
        )
        expected = oracle.values(game, endings=endings)
        assert list(solution) == sorted(solve(names[0], game.get))
        for position, value in solution.items():
            assert value == expected[position]
            assert set(solution.best_moves(position)) == oracle.best_moves(game, expected, position)


def test_it_answers_as_every_other_solution_does():
    compiled = solve_compiled(30, take)
    plain = solve(starts=range(31), moves=lambda n: [n - 1, n - 2][:n])
    assert compiled == plain == pickle.loads(pickle.dumps(compiled))
    for name in "positions", "outcomes", "plies", "grundy_values":
        assert getattr(compiled, name).tolist() == getattr(plain, name).tolist()
    for ask in (
        repr,
        lambda s: [s.explain(n) for n in s],
        lambda s: (s.chart(grundy=True).csv(), s.pattern(), s.check("lost when n % 3 == 0")),
        lambda s: (s.counts(), s.move_values(8), s.winning_moves(8), s.grundy(8)),
        lambda s: [each in s for each in (31, -1, 2**70, "a", None, np.int8(4))],
    ):
        assert ask(compiled) == ask(plain)


def test_threads_give_one_result_on_a_large_game_with_cycles(library):
    expected = solve_batch(
        3,
        lambda p: [((p * (2 * i + 3) + i + 1) % 300007, True) for i in range(3)],
        terminal=lambda p: {Outcome(k - 1): p % 17 == k for k in range(3)},
    )
    order = expected.positions.argsort()
    for threads in 1, 4:
        solution = solve_compiled(3, library.maze, terminal=library.ends, threads=threads)
        assert np.array_equal(solution.positions, expected.positions[order])
        assert np.array_equal(solution.outcomes, expected.outcomes[order])
        assert np.array_equal(solution.plies.filled(), expected.plies.filled()[order])
        assert solution.counts() == expected.counts()


def test_a_long_thin_game(library):
    assert solve_compiled(200_000, library.take)[200_000] == Value(Outcome.LOSS, 100_000)
    assert sum(solve_compiled(300_000, library.take).counts().values()) == 300_001
    chain = solve_compiled(900, writing(lambda n: [n - 1][:n]), layered=True)
    assert (len(chain), chain[900]) == (901, Value(Outcome.LOSS, 900))


@pytest.mark.parametrize("game", [{0: [1], 1: [0]}, {0: [1, 3], 1: [2, 3], 2: [], 3: []}])
def test_a_game_that_is_not_layered_is_refused(game):
    with pytest.raises(InputError, match=r"position [03] occurs at two depths"):
        solve_compiled(0, writing(game.get), layered=True)


def test_a_large_game_that_is_not_layered_is_refused_early(library):
    with pytest.raises(InputError, match="position 999998 occurs at two depths"):
        solve_compiled(10**6, library.take, layered=True, limit=1000)


def test_rules_that_change_their_mind_are_refused():
    answers = iter([[1], [], [], [2]])
    with pytest.raises(InputError, match="other moves for position 0"):
        solve_compiled(0, writing(lambda _: next(answers)), layered=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": 2**63}, "start is 9223372036854775808, past the limit"),
        ({"start": 1.5}, "start must be a whole number"),
        ({"moves": lambda n: [n]}, r"must take \(position, out\)"),
        ({"moves": lambda n, out: None}, "moves gave None at position 9"),
        ({"moves": lambda n, out: -1}, "moves gave -1 at position 9"),
        ({"moves": lambda n, out: 1}, r"moves gave 1 at position 9, but did not fill out\[:1\]"),
        ({"moves": lambda n, out: 5000}, "position 9 has more than the limit of 4,096 moves"),
        ({"terminal": lambda n: 2 + 0 // (n - 4)}, "failed at position 4: ZeroDivisionError"),
        ({"terminal": lambda n: n < 3}, "terminal gave False at position 9"),
        ({"terminal": lambda n: n}, "terminal gave 9 at position 9, not 1, 0, -1 or"),
        ({"canonical": lambda n: n << 70}, "canonical gave .* at position 9"),
        ({"canonical": ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)(abs)}, "callback"),
        ({"limit": 9}, "more than the limit of 9 positions"),
        ({"threads": 0}, "threads must be at least 1"),
        ({"progress": 1}, "progress must be a function"),
    ],
)
def test_faults_are_named(options, message):
    with pytest.raises(InputError, match=message):
        solve_compiled(**{"start": 9, "moves": take} | options)


def test_faults_in_c_are_named(library):
    with pytest.raises(InputError, match="terminal reported a failure at position 5"):
        solve_compiled(9, library.take, terminal=library.fails)
    with pytest.raises(LimitError, match="position 9 has more than the limit of 4,096"):
        solve_compiled(9, library.overflows)
    with pytest.raises(InputError, match="gave 3 at position 2, but did not fill out"):
        solve_compiled(9000, library.skips)
    narrow = library["take"]
    narrow.argtypes = ctypes.c_int32, ctypes.c_void_p
    with pytest.raises(InputError, match="must have the C signature"):
        solve_compiled(9, narrow)


@pytest.mark.parametrize("layered", [False, True])
def test_the_mark_of_an_unwritten_move_is_a_position_like_any_other(library, layered):
    def marked(p, out):
        out[:2] = 0x6D1C93B7E45A028F
        return p + 1 if p < 3 else 0

    for moves in marked, library.marked:
        assert solve_compiled(1, moves, layered=layered).best_moves(1) == [0x6D1C93B7E45A028F]
        with pytest.raises(InputError, match="gave 3 at position 2, but did not fill out"):
            solve_compiled(2, moves, layered=layered)


def test_faults_in_numba_are_named():
    njit = pytest.importorskip("numba").njit

    def runs_away(position, out):
        for i in range(10**9):
            out[i] = 0
        return 0

    def rounds(position, out):
        for _ in range(position):
            position = np.uint64(position)
        out[0] = position
        return 1

    def halves(position, out):
        out[:2] = (position / 2, 0.0)
        return 2

    def picky(position):
        if position == 4:
            raise ValueError("no fours")
        return position

    for options, message in (
        ({"moves": njit(runs_away)}, "position 9: IndexError.*out holds 4,096"),
        ({"moves": njit(rounds)}, "moves stores a float on line"),
        ({"moves": njit(halves)}, "moves stores a float on line"),
        ({"canonical": njit(picky, inline="always")}, "failed at position 4: ValueError: no fours"),
        ({"canonical": njit(lambda p: p / 1)}, "must return an integer on every path, not float64"),
        ({"terminal": njit(lambda p: p.missing)}, "numba cannot compile terminal"),
    ):
        with pytest.raises(InputError, match=message):
            solve_compiled(**{"start": 9, "moves": take} | options)


def test_the_hint_for_a_missing_numba_installs_numba_alone(tmp_path):
    """gamecore is not on PyPI, so a hint that named it could fetch a stranger's package."""
    rules = tmp_path / "rules.py"
    rules.write_text("import sys\nsys.modules['numba'] = None\nimport numba\n")
    assert run_gamecore("graph", rules).stderr.endswith("; pip install numba\n")


def test_progress_ends_with_every_position():
    reports = []
    solve_compiled(9, take, progress=lambda *report: reports.append(report))
    assert (reports[0], reports[-1]) == (("exploring", 0, None), ("packing", 10, 10))


@pytest.mark.parametrize("layered", [False, True])
def test_an_endless_game_meets_the_limit_or_the_end_of_memory(library, monkeypatch, layered):
    with pytest.raises(LimitError, match="limit of 50,000 positions"):
        solve_compiled(1, library.tree, layered=layered, threads=2, limit=50_000)
    monkeypatch.setattr("gamecore._machine.free_memory", lambda: 0)
    with pytest.raises(LimitError, match="not enough memory"):
        solve_compiled(1, library.tree, layered=layered, threads=2)


@needs_memory_cap
def test_a_cap_on_memory_is_a_limit_error(library):
    setup = "import ctypes, psutil\nfrom gamecore import LimitError, graph\n"
    code = f"""
try:
    graph.solve_compiled(1, ctypes.CDLL({library._name!r}).tree)
except LimitError as error:
    print(error)
"""
    assert run_capped(150 << 20, setup, code).stdout.startswith("not enough memory")


def test_ctrl_c_stops_slow_rules_on_every_thread(library):
    script = f"""
import ctypes, signal
from gamecore.graph import solve_compiled
signal.signal(signal.SIGALRM, signal.default_int_handler)
for layered in False, True:
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.2)
        solve_compiled(1, ctypes.CDLL({library._name!r}).slow, layered=layered, threads=2)
    except KeyboardInterrupt:
        print("stopped")
"""
    assert run_python("-c", script).stdout.split() == ["stopped"] * 2
