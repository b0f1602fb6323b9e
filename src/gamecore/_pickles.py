"""Pickles an object as a call to a class or function that is reached through a public package.

Such a name and its arguments work in every later release, so the pickle does not depend on where a
class is defined or on what its attributes are called. `restore` must stay where it is.
"""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar

from gamecore.errors import InputError

# Raise this when the meaning of stored arguments changes, and convert the old ones in `restore`.
VERSION = 1


def as_call(name: str, *arguments: object, **options: object) -> tuple[Any, ...]:
    """Return what `__reduce__` must, to call the public `name`, such as "heaps.octal"."""
    return restore, (VERSION, name, arguments, options)


def as_fields(name: str, record: Any) -> tuple[Any, ...]:
    """Do the same for a dataclass, which is made again from its fields and any added attributes."""
    if _user_class(record):
        return object.__new__, (type(record),), vars(record)
    fields = record.__dataclass_fields__
    added = {key: item for key, item in vars(record).items() if key not in fields}
    return *as_call(name, *(getattr(record, field) for field in fields)), added or None


class Picklable:
    """A base for objects that pickle as a call, and keep a user's own attributes and subclass."""

    # The names of the attributes that the class sets, or did in any release, between spaces.
    _own_attributes: ClassVar[str]
    # This method sets up an empty object from the attributes that the first two releases pickled.
    _init_from_release: ClassVar[Callable[[Any, dict[str, Any]], None]]

    @abstractmethod
    def _as_call(self) -> tuple[Any, ...]:
        """Return the result of `as_call` for a call that makes this object again."""

    def __reduce__(self) -> tuple[Any, ...]:
        function, call = self._as_call()
        return function, (*call, _user_class(self)), self._user_attributes(self.__getstate__())

    def __getstate__(self) -> dict[str, Any]:
        return dict(vars(self))

    def __setstate__(self, state: dict[str, Any]) -> None:
        if not vars(self):  # No call has made the object, so the pickle is an old one.
            self._init_from_release(state)
        vars(self).update(self._user_attributes(state))

    def _user_attributes(self, state: dict[str, Any]) -> dict[str, Any]:
        own = self._own_attributes.split()
        return {name: item for name, item in state.items() if name not in own}


def restore(
    version: int,
    name: str,
    arguments: tuple[Any, ...],
    options: dict[str, Any],
    subclass: type | None = None,
) -> Any:
    """Make the call that `as_call` stored, and turn the result into a user's `subclass` if any."""
    import pkgutil  # At the top, this would slow the start of scripts/sah.py.

    if version > VERSION:
        raise InputError(f"this pickle of {name} was made by a later release of gamecore")
    made = pkgutil.resolve_name(f"gamecore.{name}")(*arguments, **options)
    if subclass is None:
        return made
    # The subclass's own __init__ may take other arguments, so it is not called.
    thing: Any = object.__new__(subclass)
    vars(thing).update(vars(made))
    return thing


def _user_class(thing: object) -> type | None:
    """Return the object's class if it is a user's subclass, and None if it is one of ours."""
    return None if type(thing).__module__.startswith("gamecore.") else type(thing)
