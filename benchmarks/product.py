"""Runs the built `apex` for the benchmarks."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
APEX = Path(os.environ.get("APEX_PROGRAMS", ROOT / "build" / "bin")) / "apex"
BAD_INPUT = 2


def run(arguments: Iterable[object], settings: Iterable[str], allowed: Iterable[int]) -> int:
    command = [str(APEX), *map(str, arguments), *(f"--set={each}" for each in settings)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in allowed:
        sys.exit(f"{' '.join(command)}\n{done.stderr}")
    return done.returncode


def apex(*arguments: object, settings: Iterable[str] = ()) -> float:
    """Runs one command, and returns the seconds that it took."""
    start = time.perf_counter()
    run(arguments, settings, [0])
    return time.perf_counter() - start


def refused(*arguments: object, settings: Iterable[str] = ()) -> bool:
    """Runs one command, and returns whether it turned its input down."""
    return run(arguments, settings, [0, BAD_INPUT]) == BAD_INPUT


def summary(folder: Path) -> Any:
    return json.loads((folder / "summary.json").read_text())
