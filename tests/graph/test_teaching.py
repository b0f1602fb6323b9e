"""Explanations, tables, pictures, claims and patterns of a solved graph."""

import csv
import io
from xml.etree import ElementTree

import pytest

from examples import wythoff
from gamecore import InputError, LimitError, Outcome
from gamecore.graph import solve

CHASE = {"a": ["b", "e"], "b": ["c"], "c": ["d"], "d": [], "e": ["f"], "f": ["e"]}


def take_one_or_two(n):
    return [left for left in (n - 1, n - 2) if left >= 0]


def texts_in(svg):
    return [node.text for node in ElementTree.fromstring(svg).findall("{*}text")]


def test_each_rule_is_explained():
    solution = solve("a", CHASE.get)
    assert solution.explain("d") == "d is lost (L): there is no move (rule 1)."
    assert solution.explain("a") == "a is won (W): the move to b leaves a lost position (rule 2)."
    assert solution.explain("b", lang="ro").splitlines() == [
        "b este pierzătoare (P): orice mutare duce la o poziție C (regula 3).",
        "  după c, adversarul mută la d",
    ]
    assert solution.explain("e").endswith("the move to f holds the draw.")
    assert "rule 1, reversed" in solve("a", CHASE.get, misere=True).explain("d")
    ended = solve("a", CHASE.get, terminal={"c": Outcome.WIN}.get)
    assert ended.explain("c") == "c is won (W): the game ends here."
    assert ended.explain("b").endswith("after c, the opponent has won")


def test_a_long_explanation_is_cut_short():
    lines = solve((8, 13), wythoff.moves).explain((8, 13)).splitlines()
    assert (len(lines), lines[-1]) == (12, "  and so on for the other moves")


def test_numbers_make_a_strip():
    chart = solve(4, take_one_or_two).chart(grundy=True)
    assert str(chart) == "position 0 1 2 3 4\noutcome  L W W L W\ngrundy   0 1 2 0 1"
    assert chart.csv().splitlines()[:3] == [
        "position,outcome,plies,grundy,best_move",
        "0,L,0,0,",
        "1,W,1,1,0",
    ]
    assert texts_in(chart.svg())[:3] == ["position", "outcome", "grundy"]
    assert "".join(texts_in(chart.svg())[3:18]) == "0L01W12W23L04W1"


def test_pairs_make_a_grid():
    chart = solve((1, 2), wythoff.moves).chart(lang="ro")
    assert chart.text() == "  0 1 2\n0 P C C\n1 C C P"
    assert [text for text in texts_in(chart.svg()) if text in "CP"] == list("PCCCCP")


def test_a_grid_shows_the_grundy_values_that_were_asked_for():
    chart = solve((1, 2), wythoff.moves).chart(grundy=True)
    assert chart.text().endswith("1 W W L\n\ngrundy\n  0 1 2\n0 0 1 2\n1 1 2 0")
    assert "|".join(texts_in(chart.svg())).startswith("a|b|0|1|2|0|1|L 0|W 1|W 2|W 1|W 2|L 0")


def test_numbers_too_long_for_python_are_abridged():
    huge, name = 10**5000, "1.000000000...0000000000e5000"
    solution = solve(huge, lambda n: [n - 1] * (n == huge))
    assert solution.explain(huge).startswith(
        f"{name} is won (W): the move to 9.999999999...9999999999e4999 leaves"
    )
    chart = solution.chart()
    assert all(name in text for text in (chart.text(), chart.csv(), chart.svg()))
    assert f"(1, {name})" in str(solve((1, huge), lambda _: []).check("a == 0"))


def test_one_long_name_cannot_make_a_vast_text(monkeypatch):
    monkeypatch.setattr("gamecore._teaching.chart._MOST_CHARACTERS", 10**6)
    chart = solve(starts=[*range(300), 10**4000], moves=lambda _: []).chart()
    with pytest.raises(LimitError, match="characters"):
        chart.text()


def test_anything_else_makes_a_graph_with_an_arrow_for_each_move():
    solution = solve("a", (CHASE | {"f": ["e", "f"]}).get)
    assert solution.chart().text().splitlines()[1].split() == ["a", "W", "3", "b"]
    picture = solution._repr_svg_()
    assert "".join(texts_in(picture)[:12]) == "aWbLeDcWfDdL"
    assert picture.count("<polygon") == 7


def test_notebooks_fall_back_to_text_for_large_games():
    solution = solve(20_000, take_one_or_two)
    assert solution._repr_svg_() is None
    assert repr(solution.chart()) == "<Chart of 20,001 positions>"
    assert repr(solution) == "<Solution of 20,001 positions: 13,334 won, 6,667 lost, 0 drawn>"


def test_names_stay_text():
    names = ["=1+1", "@x", "-2+3", " +y", "<script>&", 'a,"b"\nc', "\x1b[2J", "-7"]
    chart = solve(starts=names, moves=lambda name: names[:1] * (name != names[0])).chart()
    rows = list(csv.reader(io.StringIO(chart.csv())))[1:]
    assert [row[0] for row in rows] == ["'" + name for name in names[:4]] + names[4:]
    assert rows[1][3] == "'=1+1"
    assert "<script>&" in texts_in(chart.svg())
    assert "\x1b" not in chart.text()
    assert len(chart.text().splitlines()) == 1 + len(names)


@pytest.mark.parametrize("separator", ",;\t")
def test_no_cell_is_a_formula_whatever_the_spreadsheet_splits_at(separator):
    starts = "=+-@\uff1d\uff0b\uff0d\uff20"
    leads = ["", " ", "a;", "a; ", 'a;"', "a\t", "a\n", "a\r", "1;-2;"]
    names = [f"{lead}{start}A1;" for lead in leads for start in starts]
    movers = solve(starts=["to" + name for name in names], moves=lambda p: [p[2:]] * (p[0] == "t"))
    text = movers.chart().csv()
    rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
    cells = [cell.lstrip() for row in rows for cell in row if cell.strip() and cell != "-2"]
    assert len(cells) > len(names)
    assert not [cell for cell in cells if cell[0] in starts]


@pytest.mark.parametrize(
    "claim",
    [
        "lost when n % 3 == 0",
        "n mod 3 = 0",
        "Won iff n % 3 in (1, 2)",
        "P când n % 3 == 0 sau n < 0",
        "C dacă not n % 3 == 0",
        "drawn when max(n, 1) == 0",
        "grundy == n % 3",
        "grundy == (0, 1, 2)[n % 3] and grundy < 1 << 2",
        "won when grundy > 0",
        "lost when popcount(n % 3) == 0 and isqrt(n * n) == n < 1 << bit_length(n)",
        lambda n: n % 3 == 0,
    ],
)
def test_a_true_claim_is_checked_up_to_a_bound(claim):
    verdict = solve(50, take_one_or_two).check(claim)
    assert (bool(verdict), verdict.proved, verdict.bound) == (True, False, 50)
    assert str(verdict) == "No counterexample: checked up to 50, not proved."


def test_a_false_claim_gets_its_smallest_counterexample():
    verdict = solve(50, take_one_or_two).check("lost when n % 3 == 0 and n < 20")
    assert (bool(verdict), verdict.counterexample, verdict.outcome) == (False, 21, Outcome.LOSS)
    assert solve((5, 5), wythoff.moves).check("lost when a == b").counterexample == (1, 1)


def test_a_false_claim_about_grundy_values_gets_the_true_value():
    verdict = solve((5, 5), wythoff.moves).check("grundy == a ^ b")
    assert str(verdict) == "False: the smallest counterexample is (1, 1), whose Grundy value is 2."
    assert (verdict.grundy, verdict.outcome) == (2, Outcome.WIN)
    assert solve("b", CHASE.get).check("grundy < 2")
    with pytest.raises(InputError, match="normal play"):
        solve(5, take_one_or_two, misere=True).check("grundy == n % 3")


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("lost when", "expected one like"),
        ("lost when n % 4", "expected a comparison"),
        ("x == 1", "x is unknown; use n"),
        ("1 // n == 1", "by zero at 0"),
        ("n ** 99 ** 99 == 0", "only whole numbers"),
        ("n.real == 0", "only whole numbers"),
        ("len(n) == 0", "only whole numbers"),
        ("abs == 0", "only whole numbers"),
        ("n in 3", "only whole numbers"),
        ("'a' * n == 0", "only whole numbers"),
        ("1 << (1 << 99) == 0", "limit of 4,096 bits"),
        ("isqrt(n - 1) == 0", "negative.* at 0"),
        ("(0, 1)[n] == 0", "out of range at 2"),
        ("(0, 1)[:n] == 0", "only whole numbers"),
        ("(n, n) * 9 in ((0, 0),)", "only whole numbers"),
        ("(n, n) in (0, 1)", "only whole numbers"),
        ("_shift(1, 2) == 0", "only whole numbers"),
        ("n == " + "1" * 400, "longer than 300"),
        (4, "text or a function"),
    ],
)
def test_claims_are_arithmetic_and_nothing_else(claim, message):
    with pytest.raises(InputError, match=message):
        solve(3, take_one_or_two).check(claim)


def test_a_pattern_is_only_a_suggestion():
    pattern = solve(9, take_one_or_two, misere=True).pattern()
    assert str(pattern) == "lost when n % 3 == 1 (checked up to 9, not proved)"
    squares = solve(500, lambda n: [n - k * k for k in range(1, 23) if k * k <= n])
    assert squares.pattern() is None
