"""Times the whole `apex train` command beside a compiled JAX program; see docs/performance.md."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from product import apex, summary
from workloads import BARS, WORKLOADS, Workload

SECONDS = 10
CORES = sorted(os.sched_getaffinity(0))
AGENTS_PER_CORE = 4


def jax_rate(workload: str) -> float:
    """On a CPU, JAX is fastest as one process on each core."""
    peer = [sys.executable, Path(__file__).with_name("jax_peer.py"), workload, AGENTS_PER_CORE]
    commands = (list(map(str, ["taskset", "-c", core, *peer])) for core in CORES)
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE) for command in commands]
    return sum(float(process.communicate()[0]) for process in processes)


def our_rate(workload: Workload, method: str) -> float:
    """Learned samples per second of the whole command, in a run of at least SECONDS."""
    updates = 2**18 // workload.batch
    size = [f"train.method={method}", f"ensemble.seeds={AGENTS_PER_CORE * len(CORES)}"]
    while True:
        with tempfile.TemporaryDirectory() as folder:
            prices, run = Path(folder) / "prices.csv", Path(folder) / "run"
            apex("synth", "--bars", BARS, "--out", prices)
            settings = [*workload.settings(), *size, f"train.updates={updates}"]
            seconds = apex("train", prices, "--out", run, settings=settings)
            training = summary(run)["training"]
        if seconds >= SECONDS:
            return float(training["learned_samples"] / seconds)
        updates = int(updates * SECONDS / training["seconds"] * 1.3)


def main() -> None:
    print(f"Learned samples per second on {len(CORES)} cores")
    print(f"{'Workload':<10}{'JAX':>12}{'Apex Trader':>21}{'Its plain method':>21}")
    for name, workload in WORKLOADS.items():
        # Each takes its turn three times and keeps its best, since a machine's speed wanders.
        turns = [
            (jax_rate(name), our_rate(workload, "recipes"), our_rate(workload, "plain"))
            for _ in range(3)
        ]
        peer, *rates = map(max, zip(*turns, strict=True))
        ours = "".join(f"{rate:13,.0f} ({rate / peer:4.2f}x)" for rate in rates)
        print(f"{name:<10}{peer:12,.0f}{ours}", flush=True)


if __name__ == "__main__":
    main()
