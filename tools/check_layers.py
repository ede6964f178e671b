"""Refuses an #include that points to a higher layer. The linker cannot see this for headers."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# What each part may include. A part may also include whatever those parts may.
USES: dict[str, list[str]] = {
    "common": [],
    "common/rpc": ["common", "grpc"],
    "market": ["common"],
    "model": ["market"],
    "rl": ["common"],
    "rl/plan": ["rl", "market"],
    "replay_server": ["rl", "common/rpc"],
    "actor": ["rl/plan", "model", "common/rpc"],
    "evaluation": ["model"],
    "learner": ["rl/plan", "evaluation", "common/rpc", "torch"],
    "experiment": ["evaluation"],
    "experiment/training": ["experiment", "learner"],
    "cli": ["experiment", "rl", "common/rpc"],
    "cli/learner": ["experiment/training"],
}
LIBRARIES = {"grpc": r"grpc(pp)?/|proto/\w+\.grpc", "torch": r"(ATen|c10|torch)/"}


def part_of(path: str) -> str | None:
    parts = [name for name, start in LIBRARIES.items() if re.match(start, path)]
    parts += [part for part in USES if path.startswith(part + "/")]
    return max(parts, key=len, default=None)


def reach(part: str) -> set[str]:
    return {part}.union(*map(reach, USES.get(part, [])))


def faults(file: Path) -> Iterator[str]:
    own = part_of(file.as_posix())
    if own is None:
        return
    for included in re.findall(r'^#include [<"](.+)[>"]', file.read_text(), re.MULTILINE):
        if (used := part_of(included)) and used not in reach(own):
            yield f"{file} includes {included}, but {own} may not use {used}"
        if included.startswith("glog/") and file != Path("common/log.cc"):
            yield f"{file} includes glog; use common/log.h"


if __name__ == "__main__":
    sys.exit("\n".join(fault for name in sys.argv[1:] for fault in faults(Path(name))) or None)
