"""gamecore joc11: solve, explain, play, generate and judge."""

from gamecore.cli._joc11.explain import add_explain
from gamecore.cli._joc11.generate import add_generate
from gamecore.cli._joc11.judge import add_judge
from gamecore.cli._joc11.play import add_play
from gamecore.cli._joc11_solve import EXAMPLE, SUMMARY, add_options, solve
from gamecore.cli._options import Parser


def configure(parser: Parser) -> None:
    parser.set_example("gamecore joc11 solve examples/joc11.in")
    add_options(parser.add_command("solve", SUMMARY, EXAMPLE, solve))
    add_explain(parser)
    add_play(parser)
    add_generate(parser)
    add_judge(parser)
