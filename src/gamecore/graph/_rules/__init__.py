"""Reads a user's rules in each of their forms, behind the one interface of protocol.py."""

from typing import Any

from gamecore.graph._rules.batch import BatchRules
from gamecore.graph._rules.compiled import CompiledRules
from gamecore.graph._rules.functions import FunctionRules
from gamecore.graph._rules.protocol import Rules


def rules_of(kind: str, *functions: Any) -> Rules:
    """Return rules of this `Rules.kind`, from the user's moves, terminal and canonical."""
    if kind == FunctionRules.kind:
        return FunctionRules(*functions)
    if kind == CompiledRules.kind:
        return CompiledRules(*functions)
    return BatchRules(kind, *functions)
