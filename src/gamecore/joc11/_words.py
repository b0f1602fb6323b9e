"""What `explain` and `play` say, in English and in the statement's Romanian."""

from gamecore._teaching.words import Phrases, Words, words_for

_PHRASES: Phrases = {
    "wins": ("{0} wins.", "{0} câștigă."),
    "board_won": ("Board {0}: {1} wins.", "Tabla {0}: {1} câștigă."),
    "adjacent": ("The starts are 1 step apart", "Distanța dintre locurile de start este 1"),
    "apart": ("The starts are {0:,} steps apart", "Distanța dintre locurile de start este {0}"),
    "odd": (
        "{0}, an odd number. A moves first, and B can never be the one to step onto the other in "
        "the middle, so A wins by keeping to a shortest path.",
        "{0}, un număr impar. A mută primul, iar B nu poate fi cel care sare peste adversar la "
        "mijlocul drumului, deci A câștigă mergând pe un drum de lungime minimă.",
    ),
    "even": (
        "{0}, an even number, so B wins only by jumping over A in the middle.",
        "{0}, un număr par, deci B câștigă doar dacă sare peste A la mijlocul drumului.",
    ),
    "fork": (
        "When A stands on row {0}, column {1}, B cannot guard all of its ways on. "
        "So A slips past, and wins.",
        "Când A ajunge pe linia {0}, coloana {1}, B nu poate păzi toate drumurile pe care poate "
        "continua A. Așadar A se strecoară pe lângă B și câștigă.",
    ),
    "one_middle": (
        "All shortest paths share their middle cell, so B does, and wins.",
        "Toate drumurile de lungime minimă au la mijloc același pătrat, așa că B sare și câștigă.",
    ),
    "guarded": (
        "B can answer each move so as to guard every middle cell, of {0:,}, that A can still "
        "reach. So B jumps, and wins.",
        "B poate răspunde la orice mutare astfel încât să păzească, dintre pătratele de la mijloc "
        "({0} în total), pe toate cele la care A mai poate ajunge. Așadar B sare și câștigă.",
    ),
    "model_game": (
        "A model game, with A's move first in each turn; two letters are a jump:",
        "O partidă model (A mută primul; două litere înseamnă o săritură):",
    ),
    "picture_title": ("{0} wins at distance {1:,}", "{0} câștigă; distanța este {1}"),
    "picture_legend": (
        "Yellow: shortest paths. Lines: a model game. Ring: a jump.",
        "Galben: drumuri minime. Linii: partida model. Inel: săritură.",
    ),
    "first_drawn": (
        "{0} shows board 1; choose another with --board",
        "{0} arată tabla 1; alege alta cu --board",
    ),
    "compass": ("NORTH EAST SOUTH WEST", "NORD EST SUD VEST"),
    "you_are": (
        "You are {0}: reach {1}'s start, which shows as {2} once it is empty.",
        "Joci cu {0}. Ținta ta e locul de start al lui {1}, marcat cu {2} când este liber.",
    ),
    "how_to_play": (
        "With best play {0} wins. Type N, E, S or W, two for a jump, or quit.",
        "La joc optim câștigă {0}. Scrie N, E, S sau V, două pentru o săritură, sau gata.",
    ),
    "your_move": ("Your move ({0}): ", "Mutarea ta ({0}): "),
    "cannot_play": (
        "{0} cannot play {1!r}: the moves are {2}.",
        "{0} nu poate muta {1!r}: mutările posibile sunt {2}.",
    ),
    "plays": ("{0} plays {1}.", "{0} mută {1}."),
    "stands": ("{0} is on row {1}, column {2}.", "{0} se află pe linia {1}, coloana {2}."),
}


def joc11_words(lang: str = "en") -> Words:
    return words_for(lang).including(_PHRASES)
