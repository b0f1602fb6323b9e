"""Pickles an object as a call to a public class or function.

Public names and their arguments work in every later release, so such a pickle does not depend on
where a class is defined or on what its attributes are called. Only `restore` must stay where it is.
"""

import pkgutil
from dataclasses import fields
from typing import Any

from gamecore.errors import InputError

# Raise this when the meaning of stored arguments changes, and convert the old ones in `restore`.
VERSION = 1


def as_call(name: str, *arguments: object, **options: object) -> tuple[Any, ...]:
    """Return what `__reduce__` must, to call the public `name`, such as "heaps.octal"."""
    return restore, (VERSION, name, arguments, options)


def as_fields(name: str, record: Any) -> tuple[Any, ...]:
    """Do the same for a dataclass, which is made again from its fields."""
    if not type(record).__module__.startswith("gamecore."):  # A user's subclass keeps its class.
        return object.__new__, (type(record),), vars(record)
    return as_call(name, *(getattr(record, field.name) for field in fields(record)))


def restore(version: int, name: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """Make the call that `as_call` stored."""
    if version > VERSION:
        raise InputError(f"this pickle of {name} was made by a later release of gamecore")
    return pkgutil.resolve_name(f"gamecore.{name}")(*arguments, **options)
