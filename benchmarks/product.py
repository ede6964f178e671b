"""Runs the built `apex` for the benchmarks."""

import json
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
APEX = ROOT / "build" / "bin" / "apex"


def apex(*arguments: object, settings: Iterable[str] = ()) -> float:
    """Runs one command, and returns the seconds that it took."""
    command = [str(APEX), *map(str, arguments), *(f"--set={each}" for each in settings)]
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)}\n{done.stderr}")
    return time.perf_counter() - start


def summary(run: Path) -> Any:
    return json.loads((run / "summary.json").read_text())
