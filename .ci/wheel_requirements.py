"""Checks that each wheel of the Wheels workflow can be built, installed and tested from binaries.

uv does the resolving, because pip evaluates environment markers for the machine that it runs on.
"""

import os
import subprocess
import sys
import tomllib
from fnmatch import fnmatch
from pathlib import Path

import yaml

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
# What cibuildwheel calls the platform and the architecture of each of GitHub's runners.
RUNNERS = {
    "ubuntu-24.04": ("linux", "x86_64"),
    "ubuntu-24.04-arm": ("linux", "aarch64"),
    "macos-15-intel": ("macos", "x86_64"),
    "macos-15": ("macos", "arm64"),
    "windows-2025": ("windows", "AMD64"),
}
MACOS_VERSION = "15.0"
# What uv calls the system on which cibuildwheel tests each kind of wheel.
TARGETS = {
    "manylinux_x86_64": "x86_64-manylinux_2_28",
    "manylinux_aarch64": "aarch64-manylinux_2_28",
    "musllinux_x86_64": "x86_64-unknown-linux-musl",
    "musllinux_aarch64": "aarch64-unknown-linux-musl",
    "macosx_x86_64": "x86_64-apple-darwin",
    "macosx_arm64": "aarch64-apple-darwin",
    "win_amd64": "x86_64-pc-windows-msvc",
}


def wheels() -> list[str]:
    """The identifiers, such as cp311-win_amd64, of the wheels that the workflow builds."""
    workflow = yaml.safe_load((ROOT / ".github/workflows/wheels.yml").read_text("utf-8"))
    found = []
    for runner in workflow["jobs"]["wheels"]["strategy"]["matrix"]["os"]:
        platform, architecture = RUNNERS[runner]
        command = [sys.executable, "-m", "cibuildwheel", "--print-build-identifiers"]
        command += ["--platform", platform, "--archs", architecture]
        found += subprocess.check_output(command, cwd=ROOT, text=True).split()
    return found


def extras_of(wheel: str) -> list[str]:
    """The extras that cibuildwheel installs to test `wheel`. The last override wins."""
    options = PROJECT["tool"]["cibuildwheel"]
    extras = options["test-extras"]
    for override in options["overrides"]:
        if any(fnmatch(wheel, pattern) for pattern in override["select"]):
            extras = override.get("test-extras", extras)
    return extras


def resolves(wheel: str) -> bool:
    python, platform = wheel.split("-")
    extras = extras_of(wheel)
    requirements = [*PROJECT["build-system"]["requires"], *PROJECT["project"]["dependencies"]]
    for extra in extras:
        requirements += PROJECT["project"]["optional-dependencies"][extra]
    command = [sys.executable, "-m", "uv", "pip", "compile", "-", "--quiet", "--only-binary=:all:"]
    command += ["--python", sys.executable, "--python-version", f"3.{python.removeprefix('cp3')}"]
    result = subprocess.run(
        [*command, "--python-platform", TARGETS[platform]],
        input="\n".join(requirements),
        text=True,
        stdout=subprocess.DEVNULL,
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": MACOS_VERSION},
    )
    verdict = "FAILED" if result.returncode else "ok"
    print(f"{wheel} with {' and '.join(extras)}: {verdict}", flush=True)
    return result.returncode == 0


if __name__ == "__main__":
    results = [resolves(wheel) for wheel in wheels()]
    sys.exit(0 if results and all(results) else 1)
