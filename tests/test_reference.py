"""The docstrings of the public names, from which the site's reference is made."""

import doctest
import inspect
import re
from functools import cached_property
from importlib import import_module

import pytest

from tests.test_architecture import PUBLIC

_MEMBERS = (property, cached_property, classmethod, staticmethod)


def public_objects():
    """Each public function and class, and each public member that a class of ours defines."""
    found = {}
    for module in map(import_module, PUBLIC):
        found[module.__name__] = module
        for name in module.__all__:
            if not callable(thing := getattr(module, name)) or thing in found.values():
                continue
            found[f"{module.__name__}.{name}"] = thing
            for base in reversed(getattr(thing, "__mro__", ())):
                for key, member in vars(base).items():
                    ours = base.__module__.startswith("gamecore") and not key.startswith("_")
                    if ours and (inspect.isfunction(member) or isinstance(member, _MEMBERS)):
                        found[f"{module.__name__}.{name}.{key}"] = getattr(thing, key)
    return found


OBJECTS = public_objects()
FUNCTIONS = [
    name for name, one in OBJECTS.items() if inspect.isfunction(one) or inspect.ismethod(one)
]


def section(text, title):
    found = re.search(rf"^{title}\n-+\n(.*?)(?=^\w[\w ]*\n-+\n|\Z)", text, re.M | re.S)
    return found[1] if found else ""


@pytest.mark.parametrize("name", OBJECTS)
def test_the_docstring_and_its_examples(name, tmp_path, monkeypatch):
    """An example runs in an empty folder with nothing imported, as a reader would paste it."""
    text = inspect.getdoc(OBJECTS[name])
    assert text
    if "numba" in section(text, "Examples"):
        pytest.importorskip("numba")
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(text, {}, name, None, 0)
    assert not doctest.DocTestRunner(verbose=False).run(examples).failed


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_parameter_and_result_is_described(name):
    text, signature = inspect.getdoc(OBJECTS[name]), inspect.signature(OBJECTS[name])
    headings = re.findall(r"^\S[^:\n]*", section(text, "Parameters"), re.M)
    described = re.findall(r"\w+", " ".join(headings))
    assert sorted(described) == sorted(set(signature.parameters) - {"self"})
    if signature.return_annotation not in (None, "None"):
        assert section(text, "Returns") or section(text, "Yields")


def test_most_functions_have_an_example():
    without = [name for name in FUNCTIONS if not section(inspect.getdoc(OBJECTS[name]), "Examples")]
    assert len(without) <= len(FUNCTIONS) // 5, without
