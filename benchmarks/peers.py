"""Prints a peer's learned samples per second, after its start-up and warm-up.

usage: peers.py {sb3,rllib,torch} WORKLOAD THREADS
"""

import fcntl
import socket
import struct
import sys
import time
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
import torch
from workloads import BARS, WORKLOADS, Workload

SECONDS = 5
CAPACITY = 2**18
WARM_UP = 2048

# Trains a little, and returns the samples that this learned from.
Burst = Callable[[], int]


class CheapMarket(gymnasium.Env):  # type: ignore[misc]
    """Hold, buy or sell on stored noise, so that the peer's time goes into learning."""

    def __init__(self, config: dict[str, int]) -> None:
        shape = (BARS, config["inputs"])
        self.observation_space = gymnasium.spaces.Box(-10, 10, shape[1:])
        self.action_space = gymnasium.spaces.Discrete(3)
        self.rows = np.random.default_rng(1).standard_normal(shape, dtype=np.float32)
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


def stable_baselines(workload: Workload) -> Burst:
    from stable_baselines3 import DQN
    from stable_baselines3.common.vec_env import DummyVecEnv

    lanes = min(workload.inserts, 64)
    agent = DQN(
        "MlpPolicy",
        DummyVecEnv([lambda: CheapMarket({"inputs": workload.inputs})] * lanes),
        policy_kwargs={"net_arch": [workload.width, workload.width]},
        batch_size=workload.batch,
        train_freq=workload.inserts // lanes,
        n_steps=3,
        buffer_size=CAPACITY,
        learning_starts=WARM_UP,
        exploration_fraction=1e-9,
        device="cpu",
    )

    def burst() -> int:
        agent.learn(2 * WARM_UP, reset_num_timesteps=False)
        return 2 * WARM_UP * workload.samples_per_insert

    return burst


def raise_loopback() -> None:
    """speed.py gives Ray a network of its own, in which even this is down at first."""
    set_flags, up = 0x8914, 0x1
    with socket.socket() as handle:
        fcntl.ioctl(handle, set_flags, struct.pack("16sH22x", b"lo", up))


def rllib(workload: Workload) -> Burst:
    raise_loopback()
    from ray.rllib.algorithms.dqn import DQNConfig

    lanes = min(workload.inserts // 4, 64)  # Each needs four steps for a 3-step return.
    config = DQNConfig().environment(CheapMarket, env_config={"inputs": workload.inputs})
    config.env_runners(
        num_env_runners=0,
        num_envs_per_env_runner=lanes,
        rollout_fragment_length=workload.inserts // lanes,
    )
    layers = {"fcnet_hiddens": [workload.width] * 2, "head_fcnet_hiddens": []}
    config.rl_module(model_config={**layers, "fcnet_activation": "relu", "epsilon": 0.05})
    memory = {"type": "PrioritizedEpisodeReplayBuffer", "capacity": CAPACITY}
    config.training(
        n_step=3,
        train_batch_size_per_learner=workload.batch,
        num_steps_sampled_before_learning_starts=WARM_UP,
        replay_buffer_config={**memory, "alpha": 0.6, "beta": 0.4},
    )
    config.reporting(
        min_time_s_per_iteration=1, min_sample_timesteps_per_iteration=workload.inserts
    )
    algorithm = config.build_algo()
    totals = [0]

    def burst() -> int:
        learner = algorithm.train().get("learners", {}).get("default_policy", {})
        totals.append(int(learner.get("num_module_steps_trained_lifetime", 0)))
        return totals[-1] - totals[-2]

    return burst


def bare_torch(workload: Workload) -> Burst:
    """The dueling double update on one fixed batch: the most that eager PyTorch could do."""
    sizes = [workload.inputs, workload.width, workload.width, 4]
    online, target = (torch.nn.ModuleList(map(torch.nn.Linear, sizes, sizes[1:])) for _ in range(2))
    adam = torch.optim.AdamW(online.parameters(), fused=True)
    states = torch.randn(2, workload.batch, workload.inputs)
    actions = torch.randint(3, (workload.batch, 1))
    returns, importance = torch.rand(2, workload.batch, 1)

    def q_values(layers: Any, x: Any) -> Any:
        head = layers[2](layers[1](layers[0](x).relu()).relu())
        return head[:, :1] + head[:, 1:] - head[:, 1:].mean(1, keepdim=True)

    def burst() -> int:
        with torch.no_grad():
            choice = q_values(online, states[1]).argmax(1, keepdim=True)
            goal = returns + 0.9 * q_values(target, states[1]).gather(1, choice)
        taken = q_values(online, states[0]).gather(1, actions)
        losses = torch.nn.functional.huber_loss(taken, goal, reduction="none")
        adam.zero_grad()
        (importance * losses).mean().backward()
        torch.nn.utils.clip_grad_norm_(online.parameters(), 40)
        adam.step()
        return workload.batch

    return burst


def main() -> None:
    peer, name, threads = sys.argv[1:]
    torch.set_num_threads(int(threads))
    burst = {"sb3": stable_baselines, "rllib": rllib, "torch": bare_torch}[peer](WORKLOADS[name])
    if not any(burst() for _ in range(100)):
        sys.exit(f"{peer} never began to learn")
    samples, start = 0, time.perf_counter()
    while (seconds := time.perf_counter() - start) < SECONDS:
        samples += burst()
    print(samples / seconds)


if __name__ == "__main__":
    main()
