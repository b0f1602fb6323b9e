"""Every way to give a game, held to the naive solver."""

import pickle
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from gamecore import InputError, Outcome, Value
from gamecore.graph import solve, solve_batch, solve_edges, solve_scored
from gamecore.graph._nodes import digraph as _digraph
from tests.oracles import graph as oracle


@st.composite
def games(draw, acyclic=False):
    size = draw(st.integers(1, 12))
    edges = draw(st.lists(st.tuples(*[st.integers(0, size - 1)] * 2), max_size=2 * size))
    if acyclic:
        edges = [sorted(edge) for edge in edges if edge[0] != edge[1]]
    return {node: [to for source, to in edges if source == node] for node in range(size)}


def edge_arrays(game):
    return [p for p in game for _ in game[p]], [to for p in game for to in game[p]]


def by_functions(game, misere, endings):
    return solve(starts=game, moves=game.get, misere=misere, terminal=endings.get)


def by_edges(game, misere, endings):
    terminal = {outcome: [p for p in endings if endings[p] is outcome] for outcome in Outcome}
    return solve_edges(*edge_arrays(game), len(game), misere=misere, terminal=terminal)


def by_batches(game, misere, endings):
    width = max(map(len, game.values()))
    padded = np.array([moves + [-1] * (width - len(moves)) for moves in game.values()], int)

    def terminal(positions):
        return {o: np.isin(positions, [p for p in endings if endings[p] is o]) for o in Outcome}

    return solve_batch(
        list(game),
        lambda positions: [(column, column >= 0) for column in padded[positions].T],
        misere=misere,
        terminal=terminal,
    )


@settings(max_examples=150)
@given(
    st.one_of(games(), games(acyclic=True)),
    st.booleans(),
    st.dictionaries(st.integers(0, 11), st.sampled_from(Outcome), max_size=3),
)
def test_values_and_best_moves_match_the_definitions(game, misere, endings):
    endings = {position: outcome for position, outcome in endings.items() if position in game}
    expected = oracle.values(game, misere, endings)
    for method in by_functions, by_edges, by_batches:
        solution = method(game, misere, endings)
        assert dict(solution) == expected
        assert solution.positions.tolist() == list(game)
        assert solution.outcomes.tolist() == [expected[p].outcome.value for p in game]
        assert solution.plies.tolist() == [expected[p].plies for p in game]
        for position in game:
            best = [] if position in endings else oracle.best_moves(game, expected, position)
            assert sorted(solution.best_moves(position)) == sorted(best)


@pytest.mark.parametrize("acyclic", [False, True])
def test_slices_and_blocks_do_not_change_the_answer(monkeypatch, acyclic):
    monkeypatch.setattr(_digraph, "SLICE", 37)
    monkeypatch.setattr(_digraph, "_SMALL_GRAPH", 0)
    monkeypatch.setattr(_digraph, "_BLOCK_BITS", 4)
    rng = np.random.default_rng(5)
    game = {p: rng.integers(0, 900, rng.integers(0, 5)).tolist() for p in range(900)}
    if acyclic:
        game = {p: [to for to in game[p] if to > p] for p in game}
    expected = oracle.values(game)
    for method in by_functions, by_edges, by_batches:
        solution = method(game, False, {})
        assert dict(solution) == expected
        if acyclic:
            assert solution.grundy_values.tolist() == list(oracle.grundy_values(game).values())


@settings(max_examples=50)
@given(games(acyclic=True))
def test_grundy_values_match_the_definition(game):
    solution = solve(starts=game, moves=game.get)
    assert {position: solution.grundy(position) for position in game} == oracle.grundy_values(game)


@settings(max_examples=50)
@given(games(acyclic=True), st.sampled_from([1, 10**30, Fraction(1, 3), 0.5]))
def test_scores_match_plain_minimax(game, unit):
    def moves(position):
        return [
            (to, ((3 * position + to + i) % 7 - 3) * unit) for i, to in enumerate(game[position])
        ]

    def final(position):
        return position % 3 - 1

    scores = solve_scored(starts=game, moves=moves, final=final)
    assert dict(scores) == {position: oracle.score(position, moves, final) for position in game}
    best = {to for to, gain in moves(0) if gain - scores[to] == scores[0]}
    assert sorted(scores.best_moves(0)) == sorted(best)


def test_numpy_points_do_not_wrap_around():
    scores = solve_scored(2, lambda n: [(n - 1, np.int8(100 if n == 2 else -100))] * (n > 0))
    assert scores[2] == 200


def test_a_deep_game_needs_no_recursion():
    solution = solve(200_001, lambda n: [n - 1] * (n > 0))
    assert solution[200_001] == Value(Outcome.WIN, 200_001)
    assert solution.grundy(200_000) == 0


def test_only_reachable_positions_are_held_and_any_hashable_will_do():
    game = {None: [(), "a"], (): [frozenset()], "a": [None], frozenset(): [], "far": [None]}
    solution = solve(None, game.get)
    assert (len(solution), "far" in solution, solution.get("far")) == (4, False, None)
    assert solution[None] == Value(Outcome.DRAW)
    assert solution.positions.shape == (4,)


def test_positions_with_equal_hashes_stay_apart():
    assert hash(-1) == hash(-2)
    solution = solve(-1, lambda n: [-2] * (n == -1))
    assert dict(solution) == {-1: Value(Outcome.WIN, 1), -2: Value(Outcome.LOSS, 0)}


def two_heaps(heaps):
    a, b = heaps
    return [(k, b) for k in range(a)] + [(a, k) for k in range(b)]


def in_order(heaps):
    return tuple(sorted(heaps))


def test_symmetry_answers_in_the_asker_s_own_terms():
    whole, folded = solve((6, 6), two_heaps), solve((6, 6), two_heaps, canonical=in_order)
    assert (len(whole), len(folded)) == (49, 28)
    for position in whole:
        assert folded[position] == whole[position]
        assert folded.best_moves(position) == whole.best_moves(position)


def test_symmetry_in_batches():
    def moves(p):
        for k in range(1, 7):
            yield p - k, p % 10 >= k
            yield p - 10 * k, p // 10 >= k

    folded = solve_batch(66, moves, canonical=lambda p: np.minimum(p, p % 10 * 10 + p // 10))
    assert len(folded) == 28
    assert (folded.best_moves(52), folded.best_moves(25)) == ([22], [22])
    assert "x" not in folded


@pytest.mark.parametrize("top", [-(2**63) + 40, 2**63 - 1, 2**64 - 1])
def test_batch_positions_use_all_64_bits(top):
    solution = solve_batch(top, lambda p: [(p - k, p >= top - 40 + k) for k in (1, 2)])
    lost = [top - n for n in range(41) if solution[top - n].outcome is Outcome.LOSS]
    assert lost == list(range(top - 1, top - 41, -3))
    assert all(other not in solution for other in (top + 1, top - 41, top + 2**64, 0.5))


def test_batch_functions_may_overwrite_their_argument():
    def moves(positions):
        for _ in range(2):
            positions -= 1
            yield positions, positions >= 0

    assert dict(solve_batch(9, moves)) == dict(solve(9, lambda n: range(max(0, n - 2), n)))


def test_games_with_no_positions():
    empty = solve(starts=[], moves=list), solve_edges([], []), solve_batch([], list)
    for solution in empty:
        assert (len(solution), 0 in solution, solution.grundy_values.size) == (0, False, 0)


SOURCES, TARGETS = [0, 1, 1, 2, 3, 4], [1, 2, 0, 5, 4, 3]
EXPECTED = oracle.values({0: [1], 1: [2, 0], 2: [5], 3: [4], 4: [3], 5: []})


@pytest.mark.parametrize("dtype", ["i1", "u1", ">i2", "<u4", ">i4", "i4", ">i8", "u8"])
def test_arrays_of_any_integer_type_stride_and_order(dtype):
    pairs = np.array([SOURCES, TARGETS], dtype).T.copy()[::-1]
    pairs.flags.writeable = False
    assert dict(solve_edges(pairs[:, 0], pairs[:, 1])) == EXPECTED
    solution = solve_batch(
        pairs[:, 0], lambda p: [(np.repeat(p // 2, 2).astype(dtype)[::2], p > 0)]
    )
    assert dict(solution) == dict(solve(starts=SOURCES, moves=lambda n: [n // 2] * (n > 0)))


def test_the_solution_does_not_share_memory_with_its_caller():
    sources, targets = np.array([SOURCES, TARGETS], np.int32)
    solution = solve_edges(sources, targets, 6)
    sources[:], targets[:] = 2**30, -1
    assert solution.best_moves(2) == [5]
    with pytest.raises(ValueError, match="read-only"):
        solution.outcomes[0] = 1


@pytest.mark.parametrize("form", ["coo", "csr", "csc", "lil", "dok", "dia"])
def test_scipy_matrices_where_zeros_are_no_moves(form):
    entries = [1] * 6 + [0, 2, -2], (SOURCES + [5] * 3, [*TARGETS, 0, 1, 1])
    for kind in sparse.coo_array, sparse.coo_matrix:
        assert dict(solve_edges(kind(entries, shape=(6, 6)).asformat(form))) == EXPECTED


def test_networkx_graphs_keep_their_node_names():
    graph = nx.MultiDiGraph([("a", "b"), ("a", "b"), ("b", (1, 2))])
    graph.add_node("alone")
    assert solve_edges(graph).outcomes.tolist() == [-1, 1, -1, -1]
    ended = solve_edges(graph, terminal={Outcome.WIN: [(1, 2)]})
    assert (ended["a"], ended.best_moves("a")) == (Value(Outcome.WIN, 2), ["b"])
    assert solve_edges(nx.Graph([("a", "b")]))["b"] == Value(Outcome.DRAW)
    with pytest.raises(InputError, match="'c' is not a position"):
        solve_edges(graph, terminal={Outcome.WIN: ["c"]})


def test_results_pickle():
    results = [
        solve("aaa", lambda word: [word[1:]] * bool(word)),
        solve((3, 2), two_heaps, canonical=in_order),
        solve_edges(SOURCES, TARGETS),
        solve_batch(50, lambda p: [(p - 1, p > 0)]),
        solve_scored(3, lambda n: [(n - 1, n)] * (n > 0)),
    ]
    for result in results:
        copy = pickle.loads(pickle.dumps(result))
        assert copy == result
        assert [copy.best_moves(p) for p in copy] == [result.best_moves(p) for p in result]
    chart = results[0].chart()
    assert pickle.loads(pickle.dumps(chart)).svg() == chart.svg()


@settings(max_examples=30)
@given(st.dictionaries(st.integers(0, 4), st.sampled_from(Outcome)), st.booleans())
def test_edges_take_a_terminal_function_as_solve_does(endings, misere):
    graph = nx.DiGraph([(4, 3), (3, 2), (2, 4), (2, 1), (1, 0)])
    options = {"terminal": endings.get, "misere": misere}
    expected = solve(starts=graph, moves=graph.successors, **options)
    assert solve_edges(graph, **options) == expected
    assert solve_edges(*np.array(graph.edges).T, **options) == expected


def test_a_mask_is_never_read_as_a_list_of_nodes():
    chain = nx.DiGraph([(0, 1), (1, 2)])
    solution = solve_edges(chain, terminal={Outcome.WIN: [False, False, True]})
    assert solution.plies.tolist() == [2, 1, 0]
    assert solve_edges(chain, terminal={Outcome.WIN: []}) == solve_edges(chain)
    with pytest.raises(InputError, match="must hold booleans"):
        solve_edges([0, 1], [1, 2], terminal={Outcome.WIN: np.array([0, 0, 1], np.int8)})


def test_a_list_as_the_start_points_to_starts():
    with pytest.raises(InputError, match="several starts as starts="):
        solve([5, 6], range)
