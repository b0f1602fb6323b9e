"""The choice of kernels, when building and when running, and the compilers that we cannot run."""

import os
import platform
import runpy
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from types import SimpleNamespace

import pytest

from gamecore import _native
from tests.support import ROOT

HEAP_KERNEL = "gamecore.heaps._mex.fill"
INTEL = ["avx2", "avx512"]

pytestmark = pytest.mark.once
needs_sources = pytest.mark.skipif(not (ROOT / "setup.py").exists(), reason="needs the sources")
needs_intel_linux = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="needs Linux on x86-64"
)


@needs_intel_linux
def test_the_cpu_has_what_linux_says():
    flags = set(Path("/proc/cpuinfo").read_text().split())
    avx2 = {"avx2", "bmi1", "bmi2", "fma"} <= flags
    avx512 = avx2 and {"avx512bw", "avx512dq", "avx512vbmi", "avx512_vbmi2", "gfni"} <= flags
    avx512 &= os.environ.get("GAMECORE_CHECKED") != "1"
    assert ("portable", *INTEL[: avx2 + avx512]) == _native.INSTRUCTION_SETS


def test_the_best_kernel_that_exists_is_chosen(monkeypatch):
    monkeypatch.setenv("GAMECORE_PORTABLE", "0")
    best = _native.usable_instruction_sets()[-1].replace("avx512", "avx2")
    assert _native.kernel(HEAP_KERNEL).__name__ == f"{HEAP_KERNEL}_{best}"
    monkeypatch.setenv("GAMECORE_PORTABLE", "1")
    assert _native.usable_instruction_sets() == ("portable",)
    assert _native.kernel(HEAP_KERNEL).__name__ == f"{HEAP_KERNEL}_portable"


def test_a_kernel_without_any_build_is_an_error():
    with pytest.raises(ModuleNotFoundError):
        _native.kernel("gamecore.absent")


@pytest.fixture
def setup_for(monkeypatch):
    """setup.py's names as they are for a target."""

    class Extension:
        def __init__(self, name, sources, **options):
            vars(self).update(options)

    def run(target, **variables):
        monkeypatch.setattr(sysconfig, "get_platform", lambda: target)
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return SimpleNamespace(**runpy.run_path(str(ROOT / "setup.py")))

    monkeypatch.chdir(ROOT)
    monkeypatch.setitem(sys.modules, "Cython.Build", SimpleNamespace(cythonize=None))
    monkeypatch.setitem(sys.modules, "setuptools", SimpleNamespace(Extension=Extension, setup=None))
    for name in "ARCHFLAGS", "VSCMD_ARG_TGT_ARCH", "GAMECORE_CHECKED":
        monkeypatch.delenv(name, raising=False)
    return run


@needs_sources
@pytest.mark.parametrize(
    ("target", "variables", "expected"),
    [
        ("linux-x86_64", {}, INTEL),
        ("linux-x86_64", {"GAMECORE_CHECKED": "1"}, ["avx2"]),
        ("linux-aarch64", {}, ["neon"]),
        ("linux-riscv64", {}, []),
        ("macosx-11.0-arm64", {}, ["neon"]),
        ("macosx-10.9-universal2", {}, [*INTEL, "neon"]),
        ("macosx-10.9-universal2", {"ARCHFLAGS": "-arch arm64"}, ["neon"]),
        ("macosx-11.0-arm64", {"ARCHFLAGS": "-arch x86_64"}, INTEL),
        ("win-amd64", {}, ["avx2"]),
        ("win-amd64", {"VSCMD_ARG_TGT_ARCH": "arm64"}, []),
        ("win32", {}, []),
    ],
)
def test_only_the_kernels_that_suit_the_target_are_built(setup_for, target, variables, expected):
    setup = setup_for(target, **variables)
    sets = setup.target_sets()
    built = [name for name in [*INTEL, "neon"] if setup.kernel(Path(f"src/a_{name}.pyx"), sets)]
    assert built == expected
    flags = setup.kernel(Path("src/a_portable.pyx"), sets).extra_compile_args
    assert {flag[0] for flag in flags} == {"/" if target.startswith("win") else "-"}


@needs_sources
def test_a_kernel_depends_on_the_headers_that_its_headers_include(setup_for):
    kernel = SimpleNamespace(sources=["tests/verify/primitives.c"], include_dirs=["src"])
    depends = setup_for("linux-x86_64").watch_headers(kernel).depends
    assert {"intrinsics.h", "vectors.h", "neon.h"} <= {Path(path).name for path in depends}


MAIN = """
#include <stdint.h>
#include <stdio.h>
ABI uint64_t primitives_digest(void);
ABI int vector_units(void);
int main(void) { printf("%llu %d", (unsigned long long)primitives_digest(), vector_units()); }
"""
# Windows' types, macros, flags and calling convention, but in an object file that Linux can link.
AS_MSVC = (
    "clang --driver-mode=cl --target=x86_64-pc-windows-msvc-elf /O2 /GS- /clang:-ffreestanding"
)


@pytest.fixture(scope="module")
def run_primitives(tmp_path_factory):
    folder = tmp_path_factory.mktemp("primitives")
    (folder / "main.c").write_text(MAIN)
    shutil.copy(ROOT / "tests/verify/primitives.c", folder / "p.c")  # /a/b is an option to cl
    (folder / "sdk").mkdir()
    (folder / "sdk/string.h").write_text("#include <stddef.h>\n#define memcpy __builtin_memcpy\n")

    plain = {**os.environ, "LD_PRELOAD": ""}  # QEMU cannot run under ASan

    def run(compiler, linker="cc -DABI=", emulator=""):
        for command in filter(None, [compiler, linker, emulator]):
            if not shutil.which(program := command.split()[0]):
                required = os.environ.get("GAMECORE_REQUIRE_COMPILERS") == "1"
                (pytest.fail if required else pytest.skip)(f"needs {program}")
        for command in (
            [*compiler.split(), "-Werror", f"-I{ROOT / 'src'}", "-c", "-o", "p.obj", "p.c"],
            [*linker.split(), "main.c", "p.obj"],
            [*emulator.split(), "./a.out"],
        ):
            result = subprocess.run(command, cwd=folder, env=plain, capture_output=True, text=True)
            assert result.returncode == 0, result.stderr
        return tuple(map(int, result.stdout.split()))

    return run


@pytest.fixture(scope="module")
def portable(run_primitives):
    return run_primitives("cc")


@needs_sources
@needs_intel_linux
@pytest.mark.parametrize("flags", ["", "/arch:AVX2 /DKERNEL_AVX2"])
def test_the_code_for_msvc_agrees_when_clang_compiles_it(run_primitives, portable, flags):
    if flags and "avx2" not in _native.INSTRUCTION_SETS:
        pytest.skip("needs AVX2")
    linker = "cc -DABI=__attribute__((ms_abi))"
    assert run_primitives(f"{AS_MSVC} /Isdk {flags}", linker) == portable


@needs_sources
@needs_intel_linux
def test_neon_agrees_when_clang_compiles_it(run_primitives, portable):
    compiler = "clang --target=aarch64-linux-gnu -O2 -DKERNEL_NEON"
    found = run_primitives(compiler, "aarch64-linux-gnu-gcc -static -DABI=", "qemu-aarch64")
    assert found == (portable[0], 4)


@needs_sources
@needs_intel_linux
@pytest.mark.parametrize(("cpu", "units"), [("Nehalem", 0), ("Haswell,-xsave", 0), ("Haswell", 1)])
def test_avx2_needs_the_cpu_and_the_system(run_primitives, portable, cpu, units):
    assert run_primitives("cc", emulator=f"qemu-x86_64 -cpu {cpu}") == (portable[0], units)
