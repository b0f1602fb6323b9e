"""Saved solutions: whole after a round trip, and refused when damaged or contradicted."""

import json
import os
import pickle
import random
import struct
import zlib
from pathlib import Path

import numpy as np
import psutil
import pytest

from gamecore import InputError, Outcome
from gamecore.graph import again, load, solve, solve_batch, solve_compiled, solve_edges
from tests.graph.stored_objects import shrink, shrink_many, take

SAMPLE = Path(__file__).parent / "samples" / "format-1.gcs"
DRAWN = -(2**63)


def sample_moves(n):
    """Draws, small and huge gaps, and more than one block."""
    return [n] if n == DRAWN else [300, DRAWN] if n == 2**62 else take(n)


def take_into(n, out):
    out[: len(take(n))] = take(n)
    return len(take(n))


def with_extra_turns(n):
    return [n - 1, again(n - 3)] if n > 2 else []


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.gcs"


def read_by_the_book(data):
    """Follows docs/solution-format.md, and nothing else."""
    magic, version, length, count = struct.unpack_from("<8sIII", data)
    assert (magic, version) == (b"\x89GCS\r\n\x1a\n", 1)
    end = 20 + length + 28 * count
    assert struct.unpack_from("<I", data, end) == (zlib.crc32(data[:end]),)
    offset, codes = end + 4, {}
    for *_, size, extent, checksum in struct.iter_unpack("<qqIII", data[20 + length : end]):
        segment, offset = data[offset:][:extent], offset + extent
        assert zlib.crc32(segment) == checksum
        blocks, width = -(-size // 128), struct.unpack_from("<II", segment)[1]
        index = struct.unpack_from(f"<{blocks}q{blocks}I", segment, 8)
        for block in range(blocks):
            key = index[block]
            bits = int.from_bytes(segment[8 + 12 * blocks :], "little") >> index[blocks + block]
            for _ in range(min(128, size - 128 * block)):
                bits, codes[key] = divmod(bits, 1 << width)
                bits, gap_bits = divmod(bits, 64)
                bits, rest = divmod(bits, 1 << gap_bits)
                key += (1 << gap_bits) + rest
    return json.loads(data[20:][:length]), codes


def test_a_file_of_format_1_opens_and_is_what_the_docs_say(path):
    solution = solve(2**62, sample_moves)
    assert load(SAMPLE) == load(SAMPLE, sample_moves) == solution
    solution.save(path)
    for data in SAMPLE.read_bytes(), path.read_bytes():
        description, codes = read_by_the_book(data)
        assert description["start"] == 2**62
        assert codes == {
            position: 0 if value.plies is None else 1 + 2 * value.plies + (value.outcome.value > 0)
            for position, value in solution.items()
        }


@pytest.mark.parametrize(
    ("solver", "start", "moves", "options"),
    [
        (solve, 30, take, {}),
        (solve, 30, take, {"misere": True}),
        (solve, 30, take, {"terminal": lambda n: Outcome.DRAW if n == 7 else None}),
        (solve, -9, shrink, {"canonical": abs}),
        (solve, 20, with_extra_turns, {}),
        (solve, 2**64 - 1, lambda n: [n // 3] * (n > 0), {}),
        (solve_batch, -9, shrink_many, {"canonical": np.abs}),
        (solve_batch, 9, shrink_many, {"terminal": lambda n: {Outcome.WIN: n == -2}}),
        (solve_batch, np.uint64(2**63 + 5), lambda n: [(n // np.uint64(3), n > 0)], {}),
        (solve_compiled, 30, take_into, {}),
    ],
)
def test_every_kind_of_solution_comes_back_whole(path, solver, start, moves, options):
    solution = solver(start, moves, **options)
    solution.save(path)
    bare = load(path)
    assert bare == solution == pickle.loads(pickle.dumps(bare))
    assert (bare.counts(), bare.positions.tolist()) == (solution.counts(), sorted(solution))
    with pytest.raises(InputError, match="holds no moves"):
        bare.best_moves(min(solution))
    opened = load(path, moves, **{key: each for key, each in options.items() if key != "misere"})
    for position in start, *solution:
        assert opened.move_values(position) == solution.move_values(position)
        assert opened.explain(position) == solution.explain(position)


def test_scattered_positions_take_at_most_eight_bytes_and_are_read_as_needed(path):
    starts = np.random.default_rng(0).integers(-(2**63), 2**63, 300_000)
    solution = solve_batch(starts, lambda p: [(p & -2, p & 1 == 1)])
    solution.save(path)
    data = bytearray(path.read_bytes())
    assert len(data) <= 8 * len(solution)
    assert np.array_equal(load(path).positions, np.sort(solution.positions))
    data[-100] ^= 1
    path.write_bytes(data)
    opened = load(path)
    assert (opened[starts.min()], opened.counts()) == (solution[starts.min()], solution.counts())
    with pytest.raises(InputError, match="fails its checksum"):
        opened[starts.max()]


def test_an_empty_solution(path):
    solve_edges([], []).save(path)
    assert (len(load(path)), load(path).counts(), 0 in load(path)) == (0, {}, False)


def test_every_damaged_byte_and_every_cut_is_noticed(path):
    solve(20, take).save(path)
    data = path.read_bytes()
    for i in range(len(data)):
        for damaged in data[:i], data[:i] + bytes([data[i] ^ 16]) + data[i + 1 :], data + b"\0":
            path.write_bytes(damaged)
            with pytest.raises(InputError, match=r"game\.gcs: "):
                dict(load(path))


def test_nonsense_with_good_checksums_does_not_crash(path):
    data, chance, refused = SAMPLE.read_bytes(), random.Random(0), 0
    end = 20 + struct.unpack_from("<I", data, 12)[0] + 28
    for _ in range(200):
        segment = bytearray(data[end + 4 :])
        segment[chance.randrange(chance.choice([44, len(segment)]))] = chance.randrange(256)
        head = data[: end - 4] + struct.pack("<I", zlib.crc32(segment))
        path.write_bytes(head + struct.pack("<I", zlib.crc32(head)) + segment)
        try:
            assert len(load(path).plies) == 303
        except InputError:
            refused += 1
    assert refused


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"moves": lambda n: [n - 1][:n]}, "contradict .*would be a"),
        ({"moves": lambda n: [*take(n), n + 50]}, "contradict .*has a new move"),
        ({"moves": take, "terminal": lambda n: Outcome.WIN if n == 9 else None}, "position 9 "),
        ({"moves": take_into, "canonical": lambda n: n & -2}, "contradict"),
        ({"canonical": abs}, "give moves too"),
    ],
)
def test_rules_that_contradict_the_file_are_refused(path, rules, message):
    solve(30, take).save(path)
    assert load(path, take_into).best_moves(30) == load(path, take).best_moves(30)
    with pytest.raises(InputError, match=message):
        load(path, **rules)


def test_a_contradiction_outside_the_sample_is_refused_when_it_is_met(path):
    solve(20_000, take).save(path)
    opened = load(path, lambda n: [] if n == 12_345 else take(n))
    with pytest.raises(InputError, match="position 12345 would be a loss in 0"):
        opened.best_moves(12_345)
    misfolded = load(path, take, canonical=lambda n: 0 if n == 12_346 else n)
    assert misfolded[12_346] == load(path)[12_346]


def test_what_cannot_be_saved_or_opened_is_named(path):
    solve(-9, shrink, canonical=abs).save(path)
    before = path.read_bytes()
    for work, message in (
        (lambda: solve("a", lambda _: []).save(path), "only integer positions"),
        (lambda: solve(2**64, lambda _: []).save(path), "fit int64"),
        (lambda: solve(3, take).save(path.parent / "none" / "x"), "cannot write"),
        (lambda: load(path)[-9], "not in canonical form"),
        (lambda: load(path, shrink), "was solved with canonical"),
        (lambda: load(path.parent / "none"), "cannot read"),
        (lambda: load(path.parent), "not a regular file"),
        (lambda: load(__file__), "not a saved solution"),
        (lambda: load(0), "path must be"),
    ):
        with pytest.raises(InputError, match=message):
            work()
    assert path.read_bytes() == before


def is_open(path):
    return any(Path(file.path) == path for file in psutil.Process().open_files())


def test_a_loaded_solution_closes_its_file_and_opens_it_again(path, monkeypatch):
    with solve(20, take) as solution:
        solution.save(path)
    monkeypatch.chdir(path.parent)
    with load(path.name) as opened:
        assert is_open(path)
    assert not is_open(path)
    monkeypatch.chdir(path.parent.parent)
    assert opened == solution


def test_saving_over_a_loaded_file_where_open_files_are_locked(path, monkeypatch):
    def as_on_windows(source, target, replace=os.replace):
        assert not is_open(path)
        replace(source, target)

    monkeypatch.setattr("gamecore.graph._values.file._OPEN_FILES_ARE_LOCKED", True)
    monkeypatch.setattr(os, "replace", as_on_windows)
    solve(20, take).save(path)
    first, second = load(path), load(path)
    first.save(path)
    assert first == second == solve(20, take)
    solve(30, take).save(path)
    assert load(path) == solve(30, take)


@pytest.mark.skipif(os.name != "posix", reason="Windows cannot replace an open file")
def test_a_loaded_solution_outlives_the_name_of_its_file(path):
    solve(20, take).save(path)
    opened = load(path)
    solve(30, take).save(path)
    assert opened == solve(20, take)


@pytest.mark.parametrize("in_place", [False, True])
def test_another_solution_is_never_read_as_the_loaded_one(path, in_place):
    solve(20, take).save(path)
    opened, other = load(path), solve(300, take, misere=True)
    if in_place:
        other.save(path.with_name("other"))
        path.write_bytes(path.with_name("other").read_bytes())
    else:
        opened.close()
        other.save(path)
    with pytest.raises(InputError, match=r"game\.gcs: it has changed since it was opened"):
        opened[20]
