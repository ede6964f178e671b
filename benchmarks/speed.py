"""Times the whole `apex train` command beside its peers; see docs/performance.md."""

import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from agents import agent_positions
from product import ROOT, apex, summary
from tasks import TASKS, score, simulate
from workloads import BARS, WORKLOADS, Workload

RUN_SECONDS = 17
CORES = len(os.sched_getaffinity(0))
PEERS = {"sb3": "Stable-Baselines3", "rllib": "RLlib", "torch": "PyTorch's update"}
# Open profit as an input rules out the table of target values, as a long file would.
CASES = [("one agent", 1, False), ("population", 8, False), ("no table", 8, True)]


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


def our_rate(workload: Workload, agents: int, open_profit: bool) -> float:
    """Learned samples per second of the whole command, in a run of at least 15 s."""
    updates = 2**22 // (agents * workload.batch)
    while True:
        with tempfile.TemporaryDirectory() as folder:
            prices, run = Path(folder) / "prices.csv", Path(folder) / "run"
            apex("synth", "--bars", BARS, "--out", prices)
            size = [f"train.updates={updates}", f"ensemble.seeds={agents}"]
            settings = workload.settings(open_profit) + size
            seconds = apex("train", prices, "--out", run, settings=settings)
            training = summary(run)["training"]
        if seconds >= 15:
            return float(training["learned_samples"] / seconds)
        updates = int(updates * RUN_SECONDS / training["seconds"] * 1.1)


def fma_peak() -> float:
    flags = ["--benchmark_filter=FmaPeak", "--benchmark_format=json"]
    result = json.loads(output(ROOT / "build" / "benchmarks" / "parts", *flags))
    return float(result["benchmarks"][0]["flops"] * CORES)


def seconds_to_first_update() -> float:
    """An upper bound: the whole of a run that makes one update, with four actors."""
    with tempfile.TemporaryDirectory() as folder:
        prices = Path(folder) / "prices.csv"
        apex("synth", "--bars", BARS, "--out", prices)
        return apex("train", prices, "--out", Path(folder) / "run", settings=["train.updates=1"])


def seconds_to_score(goal: float) -> float:
    """Of the shortest run, doubling the updates, whose mean score on the linear task reaches it."""
    task = TASKS["linear"]
    for updates in (250 * 2**doublings for doublings in range(7)):
        results = []
        for seed in (1, 2, 3):
            with tempfile.TemporaryDirectory() as folder:
                market, brief = simulate(task, seed), [f"train.updates={updates}"]
                targets, taken = agent_positions(task, market, brief, Path(folder))
                results.append((score(task, market, targets, intraday=False), taken))
        mean, seconds = map(statistics.mean, zip(*results, strict=True))
        if mean >= goal:
            return float(seconds)
    return math.inf


def checkpoint_cost() -> float:
    """The share of throughput that checkpoints of full tables take, from ten times as many."""
    settings = [*WORKLOADS["small"].settings(), "train.updates=20000", "replay.warm_up=262144"]
    seconds = {1: math.inf, 1000: math.inf}
    for every in [*seconds] * 2:
        with tempfile.TemporaryDirectory() as folder:
            prices, run = Path(folder) / "prices.csv", Path(folder) / "run"
            apex("synth", "--bars", BARS, "--out", prices)
            taken = apex(
                "train", prices, "--out", run, "--checkpoint-every", every, settings=settings
            )
            seconds[every] = min(seconds[every], taken)
    return (1 - seconds[1000] / seconds[1]) / 10


def main() -> None:
    peak = fma_peak()
    print(
        f"Learned samples per second on {CORES} cores, whose FMA peak is {peak / 1e9:.0f} GFLOP/s"
    )
    names = "".join(f"{name:>22}" for name in PEERS.values())
    print(f"{'Workload':<18}{'Apex Trader':>12}{'Of peak':>9}{names}")
    for name, workload in WORKLOADS.items():
        peers = [peer_rates(peer, name) for peer in PEERS]
        for label, agents, open_profit in CASES:
            ours, case = our_rate(workload, agents, open_profit), int(agents > 1)
            ratios = "".join(f"{f'{p[case]:,.0f} ({ours / p[case]:.1f}x)':>22}" for p in peers)
            share = ours * workload.flops(open_profit) / peak
            print(f"{f'{name}, {label}':<18}{ours:12,.0f}{share:9.0%}{ratios}", flush=True)
    print(f"Start to first update: under {seconds_to_first_update():.1f} s")
    print(f"To a score of 0.85 on the linear task: {seconds_to_score(0.85):.1f} s")
    print(f"Checkpoints every 10 s cost {checkpoint_cost():.1%} of the throughput")


if __name__ == "__main__":
    main()
