"""Runs the product as a user does."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent

needs_memory_cap = pytest.mark.skipif(
    sys.platform != "linux" or os.environ.get("GAMECORE_CHECKED") == "1",
    reason="needs a cap on address space, under which ASan cannot run",
)


def run_python(*arguments, stdin="", timeout=120, **options):
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
        **options,
    )


def run_gamecore(*arguments, **options):
    return run_python("-m", "gamecore", *arguments, **options)


def run_capped(spare_bytes, setup, code, **options):
    """Run `code` with only `spare_bytes` more address space than was taken after `setup`."""
    cap = f"""
import resource
taken = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (taken + {spare_bytes},) * 2)
"""
    return run_python("-c", setup + cap + code, **options)
