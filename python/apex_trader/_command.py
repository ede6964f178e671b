"""Runs `apex`, shows its progress, and turns its failures into exceptions."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from tqdm import tqdm

BAD_INPUT = 2
PROGRESS = re.compile(r"Training +(\d+)%")


class ApexError(RuntimeError):
    """The command failed. The message is its own."""


class BadInputError(ApexError, ValueError):
    """The command refused the prices, the positions or a setting, and says what to do."""


def find_program() -> str:
    """Prefers an `apex` that was installed with this package or this Python."""
    beside = (Path(__file__).parent, Path(sys.executable).parent)
    found = shutil.which("apex", path=os.pathsep.join([*map(str, beside), *os.get_exec_path()]))
    if found is None:
        raise ApexError("the apex command is not on PATH; install Apex Trader itself as well")
    return found


def value_text(value: object) -> str:
    """A setting's value in JSON, which the command reads as TOML. None stands for auto."""

    def plain(other: Any) -> object:
        return other.tolist() if hasattr(other, "tolist") else list(other)

    return json.dumps("auto" if value is None else value, default=plain, ensure_ascii=False)


def setting_flags(settings: Mapping[str, object] | None) -> list[str]:
    return [f"--set={key}={value_text(value)}" for key, value in (settings or {}).items()]


def follow(messages: Iterable[str]) -> list[str]:
    """Draws a bar from the lines about progress, and returns the other lines."""
    others = []
    style = "{l_bar}{bar}| {elapsed}<{remaining}"
    with tqdm(total=100, desc="Training", delay=1, leave=False, bar_format=style) as bar:
        for line in messages:
            if progress := PROGRESS.match(line):
                bar.update(int(progress[1]) - bar.n)
            else:
                others.append(line)
    return others


def run(arguments: Iterable[object], scratch: Path | None = None) -> str:
    """Returns what the command prints. Its messages leave out the folder `scratch`."""
    command = [find_program(), *map(str, arguments)]
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as output:
        with subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        ) as process:
            try:
                messages = "".join(follow(process.stderr or ()))
            except BaseException:
                process.terminate()  # The command ends its own processes before it leaves.
                process.wait()
                raise
        if scratch:
            messages = messages.replace(f"{scratch}{os.sep}", "")
        for warning in re.findall(r"^warning: (.*)", messages, re.MULTILINE):
            warnings.warn(warning, stacklevel=4)
        if process.returncode != 0:
            message = re.split(r"^error: ", messages, maxsplit=1, flags=re.MULTILINE)[-1].strip()
            kind = BadInputError if process.returncode == BAD_INPUT else ApexError
            raise kind(message or f"apex ended with status {process.returncode}")
        output.seek(0)
        return output.read()
