"""Runs the product as a user does."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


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
    return run_python("-X", "utf8", "-m", "gamecore", *arguments, **options)
