"""Reports on a game solved from rules: the values of its moves, and whether it is fair."""

from typing import Any

from gamecore._teaching.words import Phrases, Words
from gamecore.cli._graph.rules_file import RulesFile
from gamecore.cli._output import value_fields
from gamecore.graph import Solution
from gamecore.graph._nodes.again import Again
from gamecore.value import Outcome, Value

PHRASES: Phrases = {
    "fair": ("With best play the game is fair.", "În jocul optim, jocul este echitabil."),
    "unfair": ("The game is not fair.", "Jocul nu este echitabil."),
    "openings": ("Moves, for the player who makes them:", "Mutările, pentru cel care le face:"),
    "value_win": ("win in {0}", "câștig în {0}"),
    "value_loss": ("loss in {0}", "pierdere în {0}"),
    "value_draw": ("draw", "remiză"),
    "moves_again": (", and moves again", ", și mută din nou"),
    "totals": (
        "Positions: {0:,}. Won: {1:,}. Lost: {2:,}. Drawn: {3:,} ({4:.1%}).",
        "Poziții: {0}. C: {1}. P: {2}. Remize: {3} ({4:.1%}).",
    ),
    "longest": ("Plies of the longest win: {0}.", "Mutări în cel mai lung câștig: {0}."),
}


def value_lines(words: Words, named: list[tuple[str, Any, Value]]) -> list[str]:
    """Return a line for each (name, move, value), the best first."""
    width = max((len(name) for name, _, _ in named), default=0)
    return [
        f"  {name:{width}}  {words(f'value_{value.outcome}', value.plies)}"
        + words("moves_again") * isinstance(move, Again)
        for name, move, value in sorted(named, key=lambda option: option[2], reverse=True)
    ]


def position_text(
    words: Words, solution: Solution[Any], rules: RulesFile, position: Any, grundy: bool
) -> str:
    value = solution[position]
    verdict = words(f"winner_{value.outcome}")
    if position == rules.start:
        verdict += " " + words("fair" if value.outcome is Outcome.DRAW else "unfair")
    lines = [rules.board(position), verdict]
    if value.plies:
        lines.append(words("length", value.plies))
    if grundy:
        lines.append(words("grundy_is", solution.grundy(position)))
    if named := _openings(solution, rules, position):
        lines += [words("openings"), *value_lines(words, named)]
    return "\n".join(lines)


def position_fields(
    solution: Solution[Any], rules: RulesFile, position: Any, grundy: bool
) -> dict[str, object]:
    entry = {"position": plain(position), **value_fields(solution[position])}
    if grundy:
        entry["grundy"] = solution.grundy(position)
    if rules.moves is not None:
        entry["moves"] = [
            {"move": name, "again": isinstance(move, Again), **value_fields(value)}
            for name, move, value in _openings(solution, rules, position)
        ]
    return entry


def totals(solution: Solution[Any]) -> dict[str, Any]:
    counts = solution.counts()
    won, lost, drawn = (
        sum(count for value, count in counts.items() if value.outcome is outcome)
        for outcome in (Outcome.WIN, Outcome.LOSS, Outcome.DRAW)
    )
    wins = [value.plies or 0 for value in counts if value.outcome is Outcome.WIN]
    return {
        "count": len(solution),
        "won": won,
        "lost": lost,
        "drawn": drawn,
        "draw_share": drawn / max(len(solution), 1),
        "longest_win": max(wins, default=None),
    }


def totals_text(words: Words, solution: Solution[Any]) -> str:
    *counts, longest = totals(solution).values()
    return words("totals", *counts) + ("" if longest is None else "\n" + words("longest", longest))


def plain(thing: Any) -> object:
    """Return `thing` in types that JSON can hold."""
    if isinstance(thing, tuple | list):
        return [plain(item) for item in thing]
    if thing is None or isinstance(thing, int | str):
        return thing
    return int(thing) if hasattr(thing, "__index__") else str(thing)


def _openings(
    solution: Solution[Any], rules: RulesFile, position: Any
) -> list[tuple[str, Any, Value]]:
    if rules.moves is None:
        return []
    values = solution.move_values(position)
    return [(rules.move_name(position, move), move, value) for move, value in values.items()]
