"""Compiles the Cython kernels under src/. GAMECORE_CHECKED=1 turns bounds checks on.

A kernel whose name ends in an instruction set is built only for targets that may have that set.
"""

import os
import re
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CHECKED = os.environ.get("GAMECORE_CHECKED") == "1"
SOURCES = Path("src")
JOBS = str(os.cpu_count() or 1)
# A cross build names its target in _PYTHON_HOST_PLATFORM, or in VSCMD_ARG_TGT_ARCH on Windows.
PLATFORM = sysconfig.get_platform()
MSVC = PLATFORM.startswith("win")
# Setting CFLAGS drops Python's own -O3, so the level is given here.
OPTIMISE = ["/O2"] if MSVC else ["-O1", "-g1"] if CHECKED else ["-O3", "-g0"]
VECTOR_SETS = ("avx2", "avx512", "neon")
# Cython's own code goes here once. A copy in each kernel would double the time of a build.
RUNTIME = "gamecore._runtime"


def target_sets() -> dict[str, list[str]]:
    """The instruction sets to build for, each with its flags."""
    if MSVC:
        default = "x64" if PLATFORM == "win-amd64" else ""
        is_x64 = os.environ.get("VSCMD_ARG_TGT_ARCH", default) == "x64"
        return {"avx2": ["/arch:AVX2"]} if is_x64 else {}
    if sys.maxsize < 2**32:
        return {}  # PLATFORM may name the 64-bit system under this Python
    machines = {PLATFORM.rpartition("-")[2]}
    avx2 = ["-mavx2", "-mbmi", "-mbmi2"]
    intel = {"avx2": avx2, "avx512": [*avx2, "-mavx512dq", "-mavx512vbmi", "-mgfni"]}
    if CHECKED:  # a third build of the same body is slow, and shows a sanitizer nothing new
        del intel["avx512"]
    if PLATFORM.startswith("macosx"):
        machines = set(os.environ.get("ARCHFLAGS", "").split()) or machines
        # One command may compile for Intel and Arm at once.
        intel = {
            name: [word for flag in flags for word in ("-Xarch_x86_64", flag)]
            for name, flags in intel.items()
        }
    sets = intel if machines & {"x86_64", "universal2"} else {}
    return {**sets, "neon": []} if machines & {"aarch64", "arm64", "universal2"} else sets


def kernel(source: Path, sets: dict[str, list[str]]) -> Extension | None:
    flags = [*OPTIMISE]
    suffix = source.stem.rpartition("_")[2]
    if suffix in VECTOR_SETS:
        if suffix not in sets:
            return None
        flags += [*sets[suffix], f"-DKERNEL_{suffix.upper()}"]
    if source.parent.name == "joc11" and not MSVC:
        # Its short loops run up to a fifth slower at some offsets in a cache line. Without this
        # flag, any edit elsewhere in the file can move them there.
        flags += ["-falign-functions=64"]
    if source.parent.name == "_native":
        flags += [f"-DBUILT_{name.upper()}={int(name in sets)}" for name in VECTOR_SETS]
    return Extension(
        ".".join(source.relative_to(SOURCES).with_suffix("").parts),
        [source.as_posix()],
        include_dirs=[SOURCES.as_posix(), source.parent.as_posix()],
        extra_compile_args=flags,
    )


def watch_headers(extension: Extension) -> Extension:
    """Rebuild after a change to any header in use. Cython sees only those that it names itself."""
    files = [Path(source) for source in extension.sources]
    for file in files:
        for name in re.findall(r'#include "(.+)"', file.read_text("utf-8")):
            headers = (Path(folder, name) for folder in extension.include_dirs)
            files += [header for header in headers if header.is_file() and header not in files]
    extension.depends = [file.as_posix() for file in files[1:]]
    return extension


if __name__ == "__main__":
    # A folder for each mode, so that a checked build never reuses unchecked C or the reverse.
    build_folder = "build/checked" if CHECKED else "build/fast"
    kernels = [kernel(source, target_sets()) for source in sorted(SOURCES.rglob("*.pyx"))]
    extensions = cythonize(
        [Extension(RUNTIME, ["_runtime.c"], extra_compile_args=OPTIMISE), *filter(None, kernels)],
        shared_utility_qualified_name=RUNTIME,
        cache=os.environ.get("CYTHON_CACHE_DIR", False),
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
            "show_performance_hints": not CHECKED,
        },
    )
    setup(
        ext_modules=list(map(watch_headers, extensions)),
        options={"build": {"build_base": build_folder}, "build_ext": {"parallel": JOBS}},
    )
