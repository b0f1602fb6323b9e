"""The lesson's sentences, in English and Romanian."""

from gamecore._teaching.words import Phrases

PHRASES: Phrases = {
    "homework": ("Homework {0}", "Tema {0}"),
    "stones": (
        "A heap has {0} stones. A move takes from 1 to {1}; {2}.",
        "Pe masă sunt {0} pietre. Se iau pe rând între 1 și {1} pietre; {2}.",
    ),
    "last_wins": ("the last stone wins", "cine ia ultima piatră câștigă"),
    "last_loses": ("the last stone loses", "cine ia ultima piatră pierde"),
    "race": (
        "The total starts at 0. A move adds from 1 to 3; reaching exactly {0} wins.",
        "Pornim de la 0 și adăugăm pe rând 1, 2 sau 3; cine ajunge exact la {0} câștigă.",
    ),
    "two_heaps": (
        "Heaps of {0} and {1}. A move takes any amount from one heap; the last stone wins.",
        "Avem grămezi de {0} și {1} pietre. Se ia oricât dintr-una; cine ia ultima câștigă.",
    ),
    "parity": (
        "The board holds 1 to {0}. A move replaces two numbers by their sum; "
        "a player who can only write an odd sum loses.",
        "Pe tablă sunt numerele de la 1 la {0}. O mutare înlocuiește două numere cu suma lor; "
        "pierde cine poate scrie doar o sumă impară.",
    ),
    "odd_numbers": ("odd numbers", "numere impare"),
    "even_numbers": ("even numbers", "numere pare"),
    "pattern": ("Pattern: {0}.", "Tipar: {0}."),
    "strategy": (
        "Strategy: move to a lost position, then answer each amount k with {0} - k.",
        "Strategie: mută într-o poziție P, apoi răspunde la fiecare k cu {0} - k.",
    ),
    "for_every_n": (
        "The second player wins when n is lost, and the first player otherwise.",
        "A2 câștigă dacă n este P; altfel câștigă A1.",
    ),
    "equal_heaps": (
        "Claim: (a, b) is lost when a == b. {0}\n"
        "Strategy: make the heaps equal, then copy each move in the other heap.",
        "Afirmație: (a, b) este P când a == b. {0}\n"
        "Strategie: fă grămezile egale, apoi repetă fiecare mutare în cealaltă grămadă.",
    ),
    "counts": (
        "Only parity matters, so a position is (odd numbers, even numbers): a row and a column "
        "above.\nThe start is {0}, and {1} positions can arise.",
        "Contează doar paritatea, deci o poziție este (impare, pare): o linie și o coloană "
        "de mai sus.\nPornim de la {0}; numărul pozițiilor posibile este {1}.",
    ),
    "parity_length": (
        "Every play has {0} moves and stops at {1}.\nStrategy: any even sum will do.",
        "Orice partidă se oprește după mutarea {0}, la {1}.\nStrategie: orice sumă pară este bună.",
    ),
    "stuck": (
        "Note: a player is stuck only with exactly one odd and one even number. With one odd "
        "number and\nseveral even ones, two of those still make an even sum.",
        "Observație: ești blocat doar cu exact un număr impar și unul par. Cu un impar și mai "
        "multe pare,\ndouă dintre cele pare dau în continuare o sumă pară.",
    ),
    "wrong_race": (
        "The printed hint is wrong. It says that the multiples of 4 are lost.\n{0}\n"
        "The lost totals count down by 4 from {1}, which is no multiple of 4.\n{2}",
        "Indicația tipărită este greșită. Ea spune că multiplii de 4 sunt P.\n{0}\n"
        "Pozițiile P coboară din 4 în 4 de la {1}, care nu este multiplu de 4.\n{2}",
    ),
    "wrong_parity": (
        "The printed hint is wrong. It says that the last move is a forced odd sum, so that the "
        "second\nplayer wins. But the last sum is the total, {0}, which is even: nobody is ever "
        "forced.\nIf a player with no move loses, as the lesson's general rule says: {1}\n"
        "If only a forced odd sum loses: {2}",
        "Indicația tipărită este greșită. Ea spune că ultima mutare este o sumă impară forțată, "
        "deci\ncă A2 câștigă. Dar ultima sumă este totalul, {0}, care este par: nimeni nu este "
        "forțat.\nDacă pierde cine nu mai are mutare, după regula generală a lecției: {1}\n"
        "Dacă pierde doar cine este forțat la o sumă impară: {2}",
    ),
}
