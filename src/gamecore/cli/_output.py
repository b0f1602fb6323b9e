"""The JSON forms that the commands share."""

import json

from gamecore.value import Value


def value_fields(value: Value) -> dict[str, object]:
    return {"outcome": str(value.outcome), "plies": value.plies}


def print_json(document: object) -> None:
    """One document on one line, so that several answers form JSON Lines."""
    print(json.dumps(document))
