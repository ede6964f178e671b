"""Trains for a long time, and fails if any role's memory grows.

usage: soak.py [MINUTES]
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from rig import apex, children, end, sets, start

# Many groups, each long enough to fill its tables and to leave checkpoints.
SETTINGS = ["train.updates=60000", "replay.capacity=131072", "ensemble.seeds=10000"]
ALLOWED_GROWTH = 1.1


def resident_mebibytes(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * 4096 / 2**20


def main(minutes=20.0):
    samples = {role: [] for role in ("apex", "apex-learner", "apex-replay", "apex-actor")}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        apex("synth", "--bars", 5000, "--out", folder / "prices.csv")
        command = ["train", folder / "prices.csv", "--out", folder / "run", *sets(SETTINGS)]
        run = start("apex", *command, log=folder / "log")
        try:
            for _ in range(int(minutes * 30)):
                time.sleep(2)
                if run.poll() is not None or "was lost" in (folder / "log").read_text():
                    sys.exit((folder / "log").read_text())
                for role, sizes in samples.items():
                    pids = [run.pid] if role == "apex" else children(run, role)
                    sizes.append(max(map(resident_mebibytes, pids)))
            groups = len(list(folder.glob("run/checkpoints/*.done")))
        finally:
            end(run)
    print(f"{groups} groups in {minutes:g} minutes. Median MiB in each quarter:")
    grew = False
    for role, sizes in samples.items():
        size = len(sizes) // 4
        quarters = [statistics.median(sizes[i * size : (i + 1) * size]) for i in range(4)]
        print(f"{role:<13}", *(f"{each:7.0f}" for each in quarters))
        grew |= quarters[3] > ALLOWED_GROWTH * quarters[1]
    return 1 if grew else 0


if __name__ == "__main__":
    sys.exit(main(*map(float, sys.argv[1:])))
