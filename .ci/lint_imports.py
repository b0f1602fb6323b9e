"""Runs import-linter, and covers what it cannot see: kernels, and circles through an __init__."""

import os
import re
import subprocess
import sys
import tempfile
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import grimp

SOURCES = Path(__file__).parent.parent / "src"
IMPORT = re.compile(r"^ *(from gamecore\S* c?import (?:\([^)]*\)|.*)|c?import gamecore.*)", re.M)


def copy_as_python(folder: str) -> None:
    """Each kernel becomes a module that holds only its imports and cimports."""
    for path in SOURCES.glob("gamecore/**/*"):
        if path.suffix in (".py", ".pyx", ".pxd", ".pxi"):
            text = path.read_text("utf-8")
            if path.suffix != ".py":
                lines = [line.replace("cimport", "import") for line in IMPORT.findall(text)]
                text = "".join(f"{line}\n" for line in lines)
            copy = Path(folder, path.relative_to(SOURCES)).with_suffix(".py")
            copy.parent.mkdir(parents=True, exist_ok=True)
            with copy.open("a", encoding="utf-8") as file:
                file.write(text)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        copy_as_python(folder)
        sys.path.insert(0, folder)
        graph = grimp.build_graph("gamecore", cache_dir=None)
        imports = {m: graph.find_modules_directly_imported_by(m) - {m} for m in graph.modules}
        try:
            TopologicalSorter(imports).prepare()
        except CycleError as error:
            sys.exit(f"imports run in a circle: {' -> '.join(reversed(error.args[1]))}")
        linter = [Path(sys.executable).with_name("lint-imports"), "--no-cache"]
        return subprocess.call(linter, cwd=SOURCES.parent, env={**os.environ, "PYTHONPATH": folder})


if __name__ == "__main__":
    sys.exit(main())
