import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from gamecore import sah

INCLUDE = Path(sah.__file__).parent / "include"
STRICT = ["-pedantic-errors", "-Wall", "-Wextra", "-Wshadow", "-Werror"]
COMPILERS = {
    "c": ["cc", "-std=c89", *STRICT],
    "c++": ["c++", "-x", "c++", *STRICT],
    "pascal": ["fpc", "-Mtp", "-Cr", "-Sew"],
}


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """Compiles sources against the shipped module, and returns the command that runs them."""

    @cache
    def compile_sources(language, *sources, flags=()):
        if language == "python":
            return [sys.executable, *sources]
        compiler = COMPILERS[language]
        if shutil.which(compiler[0]) is None:
            required = os.environ.get("GAMECORE_REQUIRE_COMPILERS") == "1"
            (pytest.fail if required else pytest.skip)(f"no {language} compiler ({compiler[0]})")
        folder = tmp_path_factory.mktemp("build")
        program = folder / ("program.exe" if sys.platform == "win32" else "program")
        if language == "pascal":
            places = [f"-Fu{INCLUDE}", "-FU.", f"-o{program}"]
        else:
            places = [f"-I{INCLUDE}", "-o", program]
        # A sanitizer that is preloaded for our kernels would only slow the compiler.
        environment = {name: text for name, text in os.environ.items() if name != "LD_PRELOAD"}
        done = subprocess.run(
            [*compiler, *flags, *places, *sources],
            cwd=folder,
            env=environment,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return [program]

    return compile_sources
