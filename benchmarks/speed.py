"""Times the whole `apex train` command beside its peers; see docs/performance.md."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from product import ROOT, apex, summary
from workloads import BARS, WORKLOADS, Workload

RUN_SECONDS = 17
CORES = len(os.sched_getaffinity(0))
PEERS = {"sb3": "Stable-Baselines3", "rllib": "RLlib", "torch": "PyTorch's update"}


def output(*command: object) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr)
    return done.stdout


def peer_rates(peer: str, workload: str) -> tuple[float, float]:
    """For one agent, the better of one thread and all. For many, perfect scaling over the cores."""
    # Ray calls outside addresses when it starts, so it gets a network with nothing on it.
    fence = ["unshare", "--map-root-user", "--net"] if peer == "rllib" else []
    command = [*fence, sys.executable, Path(__file__).with_name("peers.py"), peer, workload]
    one, every = (float(output(*command, threads).split()[-1]) for threads in (1, CORES))
    return max(one, every), one * CORES


def our_rate(workload: Workload, agents: int) -> float:
    """Learned samples per second of the whole command, in a run of at least 15 s."""
    updates = 2**22 // (agents * workload.batch)
    while True:
        with tempfile.TemporaryDirectory() as folder:
            prices, run = Path(folder) / "prices.csv", Path(folder) / "run"
            apex("synth", "--bars", BARS, "--out", prices)
            size = [f"train.updates={updates}", f"ensemble.seeds={agents}"]
            seconds = apex("train", prices, "--out", run, settings=workload.settings() + size)
            training = summary(run)["training"]
        if seconds >= 15:
            return float(training["learned_samples"] / seconds)
        updates = int(updates * RUN_SECONDS / training["seconds"] * 1.1)


def fma_peak() -> float:
    flags = ["--benchmark_filter=FmaPeak", "--benchmark_format=json"]
    result = json.loads(output(ROOT / "build" / "benchmarks" / "parts", *flags))
    return float(result["benchmarks"][0]["flops"] * CORES)


def main() -> None:
    peak = fma_peak()
    print(
        f"Learned samples per second on {CORES} cores, whose FMA peak is {peak / 1e9:.0f} GFLOP/s"
    )
    names = "".join(f"{name:>22}" for name in PEERS.values())
    print(f"{'Workload':<18}{'Apex Trader':>12}{'Of peak':>9}{names}")
    for name, workload in WORKLOADS.items():
        peers = [peer_rates(peer, name) for peer in PEERS]
        for case, (label, agents) in enumerate([("one agent", 1), ("population", 8)]):
            ours = our_rate(workload, agents)
            ratios = "".join(f"{f'{p[case]:,.0f} ({ours / p[case]:.1f}x)':>22}" for p in peers)
            share = ours * workload.flops / peak
            print(f"{f'{name}, {label}':<18}{ours:12,.0f}{share:9.0%}{ratios}", flush=True)


if __name__ == "__main__":
    main()
