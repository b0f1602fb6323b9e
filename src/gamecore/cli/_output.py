"""The JSON forms and the terminal prompt that the commands share."""

import json

from gamecore.value import Value


def value_fields(value: Value) -> dict[str, object]:
    return {"outcome": str(value.outcome), "plies": value.plies}


def print_json(document: object) -> None:
    """One document on one line, so that several answers form JSON Lines."""
    print(json.dumps(document))


def ask(prompt: str) -> str | None:
    """The player's next line, or None once they type "quit" or close the input."""
    try:
        line = input(prompt).strip()
    except EOFError:
        print()
        return None
    except UnicodeDecodeError:
        return ""
    return None if line.lower() in ("q", "quit", "exit") else line
