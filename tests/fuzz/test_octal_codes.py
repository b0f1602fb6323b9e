"""Damaged octal codes and claims get the right answer or our own error."""

import re

from gamecore import InputError
from gamecore.heaps import octal, subtraction
from tests.fuzz.mutation import mutants
from tests.oracles import heaps as oracle

CODES = [b"0.77", b"0.137", b"4.07", b".6", b"0.1234567", b"0,356"]
CLAIMS = [
    b"n % 4 == 0",
    b"n & 3 == 0 and n != 44",
    b"n // 2 % 2 == 0 and not n % 2 == 1",
    b"n in (0, 4, 8) or 9 < n and min(n % 4, 1) == 0",
    b"(3 * n + 1) % 4 == 1 or -n % 97 == 1",
]


def test_damaged_octal_codes():
    accepted = 0
    for data in mutants(CODES, 2000):
        text = data.decode(errors="replace")
        digits = re.sub("[,\u00b7]", ".", text.strip())
        valid = re.fullmatch(r"4|[04]\.|[04]?\.[0-7]{1,1000}", digits)
        try:
            game = octal(text)
        except InputError as error:
            assert not valid, text
            assert "\n" not in str(error)
            continue
        accepted += 1
        assert valid, text
        rule = oracle.octal_rule("0" + digits if digits[0] == "." else digits)
        assert game.table(20).tolist() == oracle.table(rule, 20), text
    assert accepted > 200


def test_damaged_claims():
    game, proofs = subtraction([1, 2, 3]), 0
    for data in mutants(CLAIMS, 1500):
        text = data.decode(errors="replace")
        try:
            verdict = game.check(text, up_to=30)
        except InputError as error:
            assert "\n" not in str(error)
            continue
        if verdict.holds and verdict.proved:
            proofs += 1
            # Python is the oracle; a claim that was accepted is plain arithmetic.
            claim = compile(re.sub("(?<![=!<>])=(?!=)", "==", text).strip(), "claim", "eval")
            for n in (*range(200), *range(10**12, 10**12 + 20)):
                assert bool(eval(claim, {"n": n})) == (n % 4 == 0), text
    assert proofs > 10
