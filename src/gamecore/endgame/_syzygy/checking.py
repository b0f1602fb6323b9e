"""Checks Syzygy files, ours or downloaded: by checksum, and against a freshly solved ending."""

from __future__ import annotations

from collections.abc import Iterable

from gamecore._stored import StoredFile
from gamecore._workers import Workers
from gamecore.endgame._index import score
from gamecore.endgame._index.memory import allocate
from gamecore.endgame._solve.zeroing_scores import ZeroingScores
from gamecore.endgame._syzygy import header
from gamecore.endgame._syzygy.bulk.arrays import ScoreArray, fastest_man
from gamecore.endgame._syzygy.bulk.checksum import checksum
from gamecore.endgame._syzygy.bulk.entries import (
    CURSED_ENTRIES,
    DONT_CARE,
    DTZ_NUMBERS,
    IDENTITY,
)
from gamecore.endgame._syzygy.bulk.packing import first_mismatch
from gamecore.endgame._syzygy.files import SyzygyFile
from gamecore.endgame._syzygy.header import Subtable
from gamecore.endgame._syzygy.loading import decode_subtable
from gamecore.endgame._syzygy.writing import sections_of

_WINS, _LOSSES, _CURSED, _BLESSED = range(4)  # the maps
_ANY = b"\1" * 256


def has_right_checksum(file: StoredFile) -> bool:
    size = file.size - header.CHECKSUM_BYTES
    return checksum(file.read, size) == file.read(size, header.CHECKSUM_BYTES)


def require_checksum(file: SyzygyFile) -> None:
    if not has_right_checksum(file):
        raise file.damaged("its checksum is wrong")


def require_entries(
    wdl: SyzygyFile, dtz: SyzygyFile | None, parts: Iterable[ZeroingScores], threads: int = 1
) -> None:
    """Raise TableFileError if a file has a wrong entry. `parts` is as for `write_ending`."""
    with Workers(threads) as workers:
        for part in parts:
            for side in range(len(wdl.sections[0])):
                _compare_side(wdl, dtz, part, side, workers)
            del part


def _compare_side(
    wdl: SyzygyFile, dtz: SyzygyFile | None, part: ZeroingScores, side: int, workers: Workers
) -> None:
    spare = allocate(part.layout.positions) if part.sides else None
    array = ScoreArray(part.layout, part.whole(side, workers.threads), spare)
    for section in sections_of(part):
        _compare(wdl, wdl.sections[section][side], section, array, _allowed_wdl(), workers)
    if dtz is None:
        return
    stored = {section: dtz.sections[section][0] for section in sections_of(part)}
    stored = {at: own for at, own in stored.items() if own.flags & header.BLACK_STORED == side}
    for section, subtable in stored.items():
        _compare(dtz, subtable, section, array, _allowed_plies(subtable), workers)
    if stored and part.deepest > score.PLIES_ALLOWED:
        del array, spare
        late = part.entries(side, bytes([DONT_CARE]) * 256, CURSED_ENTRIES, workers.threads)
        array = ScoreArray(part.layout, late)
        for section, subtable in stored.items():
            _compare(dtz, subtable, section, array, _allowed_late(subtable), workers)


def _compare(
    file: SyzygyFile,
    subtable: Subtable,
    section: int,
    array: ScoreArray,
    allowed: bytes,
    workers: Workers,
) -> None:
    array.make_last_axis(fastest_man(subtable), workers)
    copier = array.gather_scatter(subtable, section)

    def check(start: int, entries: bytes | bytearray) -> None:
        scores = copier.gather(array.scores, IDENTITY, [start], len(entries))
        if first_mismatch(allowed, scores, entries) is not None:
            raise file.damaged("its entries differ from those of the solved ending")

    decode_subtable(file, subtable, check, workers)


def _flags(entries: Iterable[int]) -> bytes:
    flags = bytearray(256)
    for entry in entries:
        flags[entry] = 1
    return bytes(flags)


def _allowed_wdl() -> bytes:
    def allowed(of: int) -> bytes:
        own = score.WDL[of] + 2
        return _flags(range(own + 1) if of in score.BY_CAPTURE else [own])

    return b"".join(_ANY if of == score.ILLEGAL_SCORE else allowed(of) for of in IDENTITY)


def _meaning(subtable: Subtable, kind: int, numbers: Iterable[int]) -> list[int]:
    """Return the entries that stand for these numbers."""
    listed = subtable.maps[kind][:256] if subtable.maps else IDENTITY
    wanted = set(numbers)
    return [entry for entry, number in enumerate(listed) if number in wanted]


def _allowed_plies(subtable: Subtable) -> bytes:
    def allowed(of: int) -> bytes:
        number, outcome = DTZ_NUMBERS[of], score.WDL[of]
        if number == DONT_CARE:
            return _ANY
        if abs(outcome) == 1:
            return _flags(_meaning(subtable, _CURSED if outcome > 0 else _BLESSED, IDENTITY))
        exact = subtable.flags & (header.WINS_IN_PLIES if outcome > 0 else header.LOSSES_IN_PLIES)
        kind = _WINS if outcome > 0 else _LOSSES
        return _flags(_meaning(subtable, kind, [number if exact else number // 2]))

    return b"".join(map(allowed, IDENTITY))


def _allowed_late(subtable: Subtable) -> bytes:
    """Return the entries that a file may store for each distance past the fifty-move rule.

    A byte cannot hold both the distance and who wins, so either map may give the distance.
    """
    return b"".join(
        _ANY
        if late == DONT_CARE
        else _flags(_meaning(subtable, _CURSED, [late]) + _meaning(subtable, _BLESSED, [late]))
        for late in IDENTITY
    )
