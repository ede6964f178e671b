"""Times the whole `apex train` command beside Stable-Baselines3; see docs/performance.md."""

import os
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import torch
from product import apex, summary
from stable_baselines3 import DQN
from stable_baselines3.common.vec_env import DummyVecEnv

BARS = 5000
RUN_SECONDS = 17
PEER_SECONDS = 5


@dataclass(frozen=True)
class Workload:
    name: str
    inputs: int
    width: int
    batch: int
    samples_per_insert: int


WORKLOADS = [Workload("small", 32, 64, 64, 8), Workload("paper", 64, 128, 512, 1)]


class CheapMarket(gymnasium.Env):  # type: ignore[misc]
    """Hold, buy or sell on stored noise, so that the peer's time goes into learning."""

    def __init__(self, inputs: int) -> None:
        self.observation_space = gymnasium.spaces.Box(-10, 10, (inputs,))
        self.action_space = gymnasium.spaces.Discrete(3)
        self.rows = np.random.default_rng(1).standard_normal((BARS, inputs), dtype=np.float32)
        self.row = 0

    def reset(self, **_: Any) -> tuple[Any, dict[str, Any]]:
        self.row = 0
        return self.rows[0], {}

    def step(self, action: int) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        held = self.rows[self.row, -1] if action == 0 else 2 - action
        self.row += 1
        seen = self.rows[self.row]
        seen[-1] = held
        return seen, float(held * seen[0]), self.row + 1 == BARS, False, {}


def peer_rate(workload: Workload, threads: int) -> float:
    """Learned samples per second, after start-up and warm-up."""
    torch.set_num_threads(threads)
    inserts = workload.batch // workload.samples_per_insert
    lanes = min(inserts, 64)
    markets = DummyVecEnv([lambda: CheapMarket(workload.inputs)] * lanes)
    agent = DQN(
        "MlpPolicy",
        markets,
        policy_kwargs={"net_arch": [workload.width, workload.width]},
        batch_size=workload.batch,
        train_freq=inserts // lanes,
        n_steps=3,
        buffer_size=2**18,
        learning_starts=2048,
        exploration_fraction=1e-9,
        device="cpu",
    )
    agent.learn(4096)
    steps, start = agent.num_timesteps, time.perf_counter()
    while time.perf_counter() < start + PEER_SECONDS:
        agent.learn(4096, reset_num_timesteps=False)
    inserted: int = agent.num_timesteps - steps
    return inserted * workload.samples_per_insert / (time.perf_counter() - start)


def our_rate(workload: Workload, agents: int) -> float:
    """Learned samples per second of the whole command, in a run of at least 15 s."""
    updates = 2000
    while True:
        with tempfile.TemporaryDirectory() as folder:
            prices, run = Path(folder) / "prices.csv", Path(folder) / "run"
            apex("synth", "--bars", BARS, "--out", prices)
            settings = [
                f"features.window={workload.inputs - 1}",
                "features.horizons=[]",
                f"network.hidden=[{workload.width},{workload.width}]",
                f"train.batch_size={workload.batch}",
                f"train.samples_per_insert={workload.samples_per_insert}",
                f"train.updates={updates}",
                f"ensemble.seeds={agents}",
            ]
            seconds = apex("train", prices, "--out", run, settings=settings)
            training = summary(run)["training"]
        if seconds >= 15:
            return float(training["learned_samples"] / seconds)
        updates = int(updates * RUN_SECONDS / training["seconds"] * 1.1)


def main() -> None:
    cores = len(os.sched_getaffinity(0))
    print(f"Learned samples per second on {cores} cores")
    print(f"{'Workload':<20} {'Apex Trader':>12} {'Stable-Baselines3':>18} {'Ratio':>6}")
    for workload in WORKLOADS:
        one_thread = peer_rate(workload, 1)
        # For a population, the peer is credited with a run on every core and perfect scaling.
        cases = [(1, max(one_thread, peer_rate(workload, cores))), (8, one_thread * cores)]
        for agents, theirs in cases:
            ours = our_rate(workload, agents)
            name = f"{workload.name}, {'one agent' if agents == 1 else 'population'}"
            print(f"{name:<20} {ours:12,.0f} {theirs:18,.0f} {ours / theirs:6.1f}", flush=True)


if __name__ == "__main__":
    main()
