"""The tutorial's commands run as they are written, and print what it says they print."""

import os
import re
import subprocess

from conftest import PROGRAMS, ROOT


def test_the_tutorial(tmp_path):
    page = (ROOT / "docs" / "tutorial.md").read_text()
    steps = re.findall(r"```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?", page, re.DOTALL)
    assert sum(bool(shown) for _, shown in steps) >= 3
    for commands, shown in steps:
        done = subprocess.run(
            ["bash", "-ec", commands],
            cwd=tmp_path,
            env={**os.environ, "PATH": f"{PROGRAMS}:{os.environ['PATH']}"},
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stderr
        # The page marks what it leaves out, which includes figures that depend on the processor.
        for words in re.split(r"\.\.\.|\n", shown):
            assert " ".join(words.split()) in " ".join(done.stdout.split())
