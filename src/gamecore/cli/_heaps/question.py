"""The game that a command line describes, and how to speak of its positions and moves."""

import argparse
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from gamecore import heaps
from gamecore._checks import brief
from gamecore._teaching.words import Phrases, Words, words_for
from gamecore.cli._options import Parser, whole_number
from gamecore.errors import InputError, LimitError
from gamecore.graph import Solution, solve
from gamecore.heaps import Game, Move, Position
from gamecore.heaps._rules import MAX_AMOUNTS
from gamecore.heaps._search import DEFAULT_LIMIT

_NAMED = {
    "nim": heaps.nim,
    "kayles": heaps.kayles,
    "dawson": heaps.dawson,
    "grundy": heaps.grundys_game,
}
_MOST_DIGITS = 1000
_MOST_MOVES_LISTED = 10
_MOST_HEAPS_EXPLAINED = 100

_PHRASES: Phrases = {
    "add": ("add {0}", "adaugă {0}"),
    "take": ("take {0}", "ia {0}"),
    "take_from": ("take {0} from heap {1}", "ia {0} din grămada {1}"),
    "take_and_split": ("{0}, leaving {1}", "{0} și lasă {1}"),
    "split": ("split heap {0} into {1}", "împarte grămada {0} în {1}"),
    "winning": ("Winning moves: {0}.", "Mutări câștigătoare: {0}."),
    "others": ("and others", "și altele"),
}


def add_rules(parser: Parser, *, race: bool = True) -> None:
    """`race` adds the flags that change how the game ends."""
    rules = parser.add_mutually_exclusive_group()
    rules.add_argument("--take", metavar="AMOUNTS", help="what a move may take: 1,3,4 or 1-3")
    rules.add_argument("--octal", metavar="CODE", help="an octal game, such as 0.77")
    rules.add_argument("--game", choices=_NAMED, help="a game by name")
    if not race:
        parser.set_defaults(misere=False, race=None)
        return
    parser.add_argument(
        "--last-loses",
        "--misere",
        dest="misere",
        action="store_true",
        help="whoever makes the last move loses",
    )
    parser.add_argument(
        "--race",
        type=whole_number(0),
        metavar="TARGET",
        help="the amounts are added to a total, from 0 up to exactly TARGET",
    )


def add_position(parser: Parser) -> None:
    parser.add_argument(
        "heaps",
        nargs="*",
        metavar="HEAP",
        help="a size such as 7 or 10^18, or with its own rules: kayles:7, 0.77:7, 1,2:7; "
        "in a race, the total so far",
    )
    parser.add_argument(
        "--limit",
        type=whole_number(1),
        default=DEFAULT_LIMIT,
        metavar="N",
        help="the most positions to search when the last move loses (default %(default)s)",
    )


@dataclass(frozen=True)
class Question:
    """A race is one heap, the distance to the target, but it is shown as the total so far."""

    rules: Game | None
    misere: bool
    target: int | None
    words: Words

    @classmethod
    def about(
        cls, game: Game | None, lang: str, *, misere: bool = False, target: int | None = None
    ) -> "Question":
        return cls(game, misere, target, words_for(lang).including(_PHRASES))

    @classmethod
    def read(cls, arguments: argparse.Namespace) -> "Question":
        game = None
        if arguments.take is not None:
            game = heaps.subtraction(_amounts(arguments.take))
        elif arguments.race is not None:
            raise InputError("--race needs --take, the amounts that a move may add")
        elif arguments.octal is not None:
            game = heaps.octal(arguments.octal)
        elif arguments.game is not None:
            game = _NAMED[arguments.game]()
        return cls.about(game, arguments.lang, misere=arguments.misere, target=arguments.race)

    @property
    def game(self) -> Game:
        if self.rules is None:
            raise InputError("give the rules: --take 1,2,3, --octal 0.77 or --game nim")
        return self.rules

    def position(self, texts: Sequence[str], limit: int = DEFAULT_LIMIT) -> Position:
        if self.target is not None:
            total = read_size(texts[0]) if texts else 0
            if len(texts) > 1 or total > self.target:
                raise InputError(f"a race has one total, from 0 to {self.target}")
            return self.game.position(self.target - total, misere=self.misere)
        if not texts:
            raise InputError("give the size of at least one heap")
        games: dict[str, Game] = {}
        listed = []
        for rules, _, size in (text.rpartition(":") for text in texts):
            if rules not in games:
                games[rules] = _game_of(rules) if rules else self.game
            listed.append((games[rules], read_size(size)))
        return Position(listed, misere=self.misere, limit=limit)

    def race(self) -> Solution[int]:
        """Every total of the race, solved."""
        game, target = self.game, self.target or 0
        if target > DEFAULT_LIMIT:
            raise LimitError(f"a table of a race is limited to a target of {DEFAULT_LIMIT:,}")
        return solve(
            starts=range(target + 1),
            moves=lambda total: [target - sum(left) for left in game._options(target - total)],
            misere=self.misere,
        )

    def name(self, position: Position) -> str:
        return str(position if self.target is None else self.target - position.sizes[0])

    def describe(self, position: Position, move: Move) -> str:
        words, taken = self.words, move.size - sum(move.leaves)
        parts = " + ".join(map(str, move.leaves))
        if self.target is not None:
            return words("add", taken)
        if taken <= 0:
            return words("split", move.heap + 1, parts)
        text = words("take" if len(position.sizes) == 1 else "take_from", taken, move.heap + 1)
        return words("take_and_split", text, parts) if len(move.leaves) > 1 else text

    def answer(self, position: Position) -> str:
        """Who wins, why, and by which moves."""
        lines = [self.words(f"winner_{position.outcome}")]
        if len(position.sizes) <= _MOST_HEAPS_EXPLAINED:
            lines.append(position._explain(self.words, self.name))
        moves = islice(position.winning_moves(), _MOST_MOVES_LISTED + 1)
        if texts := [self.describe(position, move) for move in moves]:
            if len(texts) > _MOST_MOVES_LISTED:
                texts[-1] = self.words("others")
            lines.append(self.words("winning", "; ".join(texts)))
        return "\n".join(lines)


def read_size(text: str) -> int:
    """A number of stones: 12, 1_000_000, 10^18, 10**18 or 2e5."""
    form = re.fullmatch(
        rf"\+?([0-9]{{1,{_MOST_DIGITS}}})(?:(\^|\*\*|[eE])([0-9]{{1,4}}))?",
        text.strip().replace("_", ""),
    )
    if form is None:
        raise InputError(f"a heap must be a whole number from 0 up, not {brief(text)}")
    base, power = int(form[1]), int(form[3] or 1)
    size: int = base * 10**power if form[2] in ("e", "E") else base**power
    if size >= 10**_MOST_DIGITS:
        raise LimitError(f"heap {brief(text)} is past the limit of {_MOST_DIGITS:,} digits")
    return size


def _game_of(rules: str) -> Game:
    if rules.lower() in _NAMED:
        return _NAMED[rules.lower()]()
    if re.fullmatch(r"\d?\.\d*", rules):
        return heaps.octal(rules)
    if rules[0].isalpha():
        raise InputError(f"no game is named {brief(rules)}; choose from {', '.join(_NAMED)}")
    return heaps.subtraction(_amounts(rules))


def _amounts(text: str) -> list[int]:
    amounts: list[int] = []
    for item in filter(None, re.split(r"[\s,;]+", text.strip("{}[]() "))):
        span = re.fullmatch(r"([0-9]{1,30})(?:(?:-|\.\.)([0-9]{1,30}))?", item)
        if span is None or int(span[2] or span[1]) < int(span[1]):
            raise InputError(f"amounts are written like 1,3,4 or 1-3, not {brief(item)}")
        amounts += range(int(span[1]), int(span[2] or span[1]) + 1)[: MAX_AMOUNTS + 1]
        if len(amounts) > MAX_AMOUNTS:
            break  # subtraction() refuses them
    return amounts
