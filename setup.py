"""Compiles every Cython kernel under src/. GAMECORE_CHECKED=1 turns bounds checks on."""

import os
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CHECKED = os.environ.get("GAMECORE_CHECKED") == "1"
SOURCES = Path("src")
JOBS = str(os.cpu_count() or 1)
AVX2 = ["-mavx2", "-mbmi", "-mbmi2"]
VECTOR_FLAGS = {"avx2": AVX2, "avx512": [*AVX2, "-mavx512dq", "-mavx512vbmi", "-mgfni"]}


def compiler_flags() -> list[str]:
    # Setting CFLAGS drops Python's own -O3, so the level is given here.
    if sys.platform == "win32":
        return ["/O2"]
    return ["-O1", "-g1"] if CHECKED else ["-O3", "-g0"]


def vector_flags(source: Path) -> list[str]:
    """A kernel named after an instruction set is imported only on a CPU that has it."""
    flags = VECTOR_FLAGS.get(source.stem.rpartition("_")[2], [])
    if sys.platform == "darwin":
        # One command may compile for Intel and Arm at once.
        return [word for flag in flags for word in ("-Xarch_x86_64", flag)]
    return flags if sysconfig.get_platform().endswith("x86_64") else []


def kernel(source: Path) -> Extension:
    return Extension(
        ".".join(source.relative_to(SOURCES).with_suffix("").parts),
        [source.as_posix()],
        include_dirs=[SOURCES.as_posix(), source.parent.as_posix()],
        depends=[header.as_posix() for header in sorted(source.parent.glob("*.h"))],
        extra_compile_args=compiler_flags() + vector_flags(source),
    )


# A folder for each mode, so that a checked build never reuses unchecked C or the reverse.
build_folder = "build/checked" if CHECKED else "build/fast"
setup(
    ext_modules=cythonize(
        [kernel(source) for source in sorted(SOURCES.rglob("*.pyx"))],
        build_dir=f"{build_folder}/cython",
        include_path=[SOURCES.as_posix()],
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
            "autotestdict": False,
        },
    ),
    options={"build": {"build_base": build_folder}, "build_ext": {"parallel": JOBS}},
)
