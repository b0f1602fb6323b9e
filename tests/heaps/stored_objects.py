"""One of each object that a user can pickle. second_release.pickle holds those of 05fad8d."""

from gamecore import heaps


def make():
    kayles, take, custom = heaps.kayles(), heaps.subtraction([1, 3]), heaps.custom(range, limit=50)
    searched = take.position(5, 2, limit=99)
    _ = searched.value, custom.grundy(9)
    return {
        "games": [kayles, take, heaps.nim(), heaps.octal(".6"), heaps.grundys_game(), custom],
        "positions": [searched, kayles.position(5, 6, misere=True)],
        "quotients": [heaps.octal("0.75").misere_quotient(), custom.misere_quotient(3)],
        "charts": [take.chart(5, lang="ro"), take.chart(2, 2), take.chart(2, 2, grundy=True)],
        "plain": [
            kayles.period(),
            heaps.Move(0, 5, (3, 1)),
            take.check("n % 2 == 0"),
            take.check("grundy == 0"),
            take.pattern(),
            take.formula(up_to=20),
        ],
    }
