"""Phrases in English and in the lesson's Romanian. Joc11 uses them, so the imports stay light."""

import math
import reprlib
from collections.abc import Iterable

from gamecore.errors import InputError
from gamecore.value import Outcome

LANGUAGES = ("en", "ro")
_MOST_LISTED = 12
_ENDS_SHOWN = 10

# Each key has a format string for each of LANGUAGES, in that order.
Phrases = dict[str, tuple[str, str]]

_PHRASES: Phrases = {
    "letter_win": ("W", "C"),
    "letter_loss": ("L", "P"),
    "letter_draw": ("D", "R"),
    "win": ("won", "câștigătoare"),
    "loss": ("lost", "pierzătoare"),
    "draw": ("drawn", "remiză"),
    "winner_win": ("The first player wins.", "A1 câștigă."),
    "winner_loss": ("The second player wins.", "A2 câștigă."),
    "winner_draw": ("It is a draw.", "Este remiză."),
    "is": ("{0} is {1} ({2}): ", "{0} este {1} ({2}): "),
    "no_move": ("there is no move (rule 1).", "nu există nicio mutare (regula 1)."),
    "no_move_misere": (
        "there is no move, and whoever moved last loses (rule 1, reversed).",
        "nu există nicio mutare, iar cine a mutat ultimul pierde (regula 1, inversată).",
    ),
    "ending": ("the game ends here.", "jocul se încheie aici."),
    "move_win": (
        "the move to {0} leaves a lost position (rule 2).",
        "mutarea la {0} duce la o poziție P (regula 2).",
    ),
    "move_draw": (
        "no move leaves a lost position, and the move to {0} holds the draw.",
        "nicio mutare nu duce la o poziție P, iar mutarea la {0} păstrează remiza.",
    ),
    "every_move": (
        "every move leaves a won position (rule 3).",
        "orice mutare duce la o poziție C (regula 3).",
    ),
    "reply": ("  after {0}, the opponent moves to {1}", "  după {0}, adversarul mută la {1}"),
    "no_reply": ("  after {0}, the opponent has won", "  după {0}, adversarul a câștigat"),
    "more_moves": ("  and so on for the other moves", "  și la fel pentru celelalte mutări"),
    "nim_sum": (
        "The heaps' Grundy values are {0}; their XOR is {1}, and 0 means lost.",
        "Valorile Grundy ale grămezilor sunt {0}; XOR-ul lor este {1}, iar 0 înseamnă P.",
    ),
    "parts_sum": (
        "The parts' Grundy values are {0}; their XOR is {1}, and 0 means lost.",
        "Valorile Grundy ale părților sunt {0}; XOR-ul lor este {1}, iar 0 înseamnă P.",
    ),
    "length": ("Plies with best play: {0}.", "Mutări în jocul optim: {0}."),
    "grundy_is": ("Grundy value: {0}.", "Valoare Grundy: {0}."),
    "position": ("position", "poziție"),
    "outcome": ("outcome", "rezultat"),
    "plies": ("plies", "mutări"),
    "grundy": ("grundy", "grundy"),
    "best_move": ("best_move", "mutare_optimă"),
    "chart": ("Won and lost positions", "Poziții câștigătoare și pierzătoare"),
    "and_more": ("{0} and {1:,} more", "{0} și încă {1}"),
    "refuted": (
        "False: the smallest counterexample is {0}, which is {1}.",
        "Fals: cel mai mic contraexemplu este poziția {0}, care este {1}.",
    ),
    "holds": ("True: {0}.", "Adevărat: {0}."),
    "holds_so_far": ("No counterexample: {0}.", "Niciun contraexemplu: {0}."),
    "proved": ("proved for every position", "demonstrat pentru orice poziție"),
    "checked": ("checked up to {0}, not proved", "verificat până la {0}, nedemonstrat"),
    "lost_when": ("lost when {0}", "P când {0}"),
    "never_lost": ("never lost", "niciodată P"),
    "always_lost": ("always lost", "mereu P"),
    "except": (", except for n = {0}", ", în afară de n = {0}"),
    "refuted_grundy": (
        "False: the smallest counterexample is {0}, whose Grundy value is {1}.",
        "Fals: cel mai mic contraexemplu este poziția {0}, cu valoarea Grundy {1}.",
    ),
    "held_out": (
        "{0}; fitted on {1:,} positions and tested on {2:,} more",
        "{0}; dedus din {1} poziții și testat pe încă {2}",
    ),
    "no_formula": (
        "No formula was found (checked up to {0}).",
        "Nu s-a găsit nicio formulă (verificat până la {0}).",
    ),
    "seen_lost": ("Lost: {0}.", "Poziții P: {0}."),
    "seen_no_loss": ("No position is lost.", "Nicio poziție nu este P."),
    "seen_grundy": ("The first Grundy values: {0}.", "Primele valori Grundy: {0}."),
    "heap_number": ("heap {0}", "grămada {0}"),
}


class Words:
    """The phrases of one language. Call it with a phrase's key and the details to fill in.

    A package adds its own phrases with `including`.
    """

    def __init__(self, column: int, phrases: Phrases) -> None:
        self._column, self._phrases = column, phrases

    def __call__(self, key: str, *details: object) -> str:
        phrase = self._phrases[key][self._column]
        try:
            return phrase.format(*details)
        except ValueError:  # A detail holds a number that is too long for Python to print.
            return phrase.format(*map(printable, details))

    @property
    def lang(self) -> str:
        """The language's code."""
        return LANGUAGES[self._column]

    def including(self, phrases: Phrases) -> "Words":
        return Words(self._column, self._phrases | phrases)

    def letter(self, outcome: Outcome) -> str:
        return self(f"letter_{outcome}")

    def listing(self, items: Iterable[object], count: int | None = None) -> str:
        """List the first few items. `count` is how many there are, if only some are given."""
        listed = list(items)
        shown = listed[:_MOST_LISTED]
        hidden = (len(listed) if count is None else count) - len(shown)
        text = ", ".join(map(printable, shown))
        return self("and_more", text, hidden) if hidden else text


def words_for(lang: str) -> Words:
    if lang not in LANGUAGES:
        raise InputError(f"lang must be 'en' or 'ro', not {_Abridged().repr(lang)}")
    return Words(LANGUAGES.index(lang), _PHRASES)


def plain_letters(text: str) -> str:
    """Lower the case and drop the Romanian accents, which many keyboards lack."""
    return text.lower().translate(str.maketrans("ăâîșşțţ", "aaisstt"))


class _Abridged(reprlib.Repr):
    """Writes an integer that Python refuses to print by its first and last digits and exponent."""

    def repr_int(self, x: int, level: int) -> str:
        try:
            return repr(x)
        except ValueError:
            skipped = int(math.log10(abs(x))) - _ENDS_SHOWN
            first, last = str(abs(x) // 10**skipped), abs(x) % 10**_ENDS_SHOWN
            digits = f"{first[0]}.{first[1:_ENDS_SHOWN]}...{last:0{_ENDS_SHOWN}}"
            return f"{'-' * (x < 0)}{digits}e{skipped + len(first) - 1}"


def printable(thing: object) -> str:
    """Return `str(thing)`, but drop the middle digits of a number too long for Python to print."""
    try:
        return str(thing)
    except ValueError:
        return _Abridged().repr(thing)


def position_name(position: object) -> str:
    """Return a position's text on one line, with nothing in it that a terminal would act on."""
    name = printable(position)
    if name.isprintable():
        return name
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in name)
