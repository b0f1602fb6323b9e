"""The parser and the flags that the commands share."""

from __future__ import annotations

import argparse

from gamecore._reading import checked_encoding
from gamecore._writing import check_files
from gamecore.cli._exit import BAD_INPUT, report
from gamecore.errors import InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn


class Parser(argparse.ArgumentParser):
    """A parser whose help ends with an example and whose errors take one line."""

    def __init__(self, *, example: str = "", **options: Any) -> None:
        # An abbreviation that works today would break when a later release adds a flag.
        super().__init__(
            formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False, **options
        )
        self._actions_group: argparse._SubParsersAction[Parser] | None = None
        self._inputs: list[str] = []
        self._outputs: dict[str, bool] = {}
        self.set_example(example)

    def set_example(self, example: str) -> None:
        self.epilog = "example:\n" + "\n".join(f"  {line}" for line in example.splitlines())

    def add_command(
        self, name: str, summary: str, example: str, run: Callable[[argparse.Namespace], int]
    ) -> Parser:
        """Add a subcommand; `run` returns its exit status."""
        if self._actions_group is None:
            self._actions_group = self.add_subparsers(required=True, metavar="COMMAND")
        command = self._actions_group.add_parser(name, help=summary, description=summary)
        command.set_example(example)
        command.set_defaults(run=run)
        return command

    def add_json(self) -> None:
        self.add_argument("--json", action="store_true", help="print JSON instead of text")

    def add_encoding(self) -> None:
        """Add the flag for commands that write a file's words back, where a wrong guess shows."""
        text = "the encoding of the input, such as cp1250 (default: guessed)"
        self.add_argument("--encoding", type=_encoding, metavar="NAME", help=text)

    def add_input(self, *names: str, metavar: str = "FILE", **options: Any) -> None:
        """Add an argument, of one word or many, that may name files which the command reads."""
        self._inputs.append(self.add_argument(*names, metavar=metavar, **options).dest)

    def add_output(self, *flags: str, dash: bool = False, **options: Any) -> None:
        """Add a file that the command writes. With `dash`, "-" stands for standard output."""
        self._outputs[self.add_argument(*flags, metavar="FILE", **options).dest] = dash

    def add_svg(self, subject: str, dash: bool = False) -> None:
        self.add_output("--svg", dash=dash, help=f"draw {subject} into FILE")

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        # Refused here, so that the message points to this subcommand's help and not the top one.
        options, unknown = super().parse_known_args(args, namespace)
        if unknown:
            self.error(f"unrecognized arguments: {' '.join(unknown)}")
        self._check_files(vars(options))
        return options, unknown

    def _check_files(self, given: dict[str, Any]) -> None:
        inputs = [given[name] for name in self._inputs if given.get(name)]
        check_files(
            [word for one in inputs for word in (one if isinstance(one, list) else [one])],
            [
                path
                for name, dash in self._outputs.items()
                if (path := given.get(name)) and not (dash and path == "-")
            ],
        )

    def error(self, message: str) -> NoReturn:
        report(f"{message} (see '{self.prog} --help')")
        self.exit(BAD_INPUT)


def _encoding(name: str) -> str:
    try:
        return checked_encoding(name)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def whole_number(least: int) -> Callable[[str], int]:
    """Return an argument type for integers from `least` up."""

    def convert(text: str) -> int:
        try:
            number = int(text)
        except ValueError:
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number") from None
        if number < least:
            raise argparse.ArgumentTypeError(f"{number} is less than {least}")
        return number

    return convert
