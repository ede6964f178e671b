"""Prints the learned samples per second of a compiled JAX program that trains several DQN agents.

usage: jax_peer.py WORKLOAD AGENTS

As in PureJaxRL, acting, replay and updates are one program, mapped over the agents. It is spared
priorities, n-step returns, validation and checkpoints, and its compilation is not timed.
"""

import sys
import time
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import jax
import optax
from jax import numpy as jnp
from workloads import BARS, WORKLOADS, Workload

UPDATES = 1000
TARGET_PERIOD = 250
MEMORY = 2**16
OPTIMIZER = optax.chain(optax.clip_by_global_norm(40.0), optax.adamw(1e-3))


class Agent(NamedTuple):
    online: Any
    target: Any
    moments: Any
    memory: Any  # A row for each step: its bar, what was held, the action, what it led to.
    bars: Any  # For each lane, as is the next.
    held: Any


def q_values(layers: Any, returns: Any, bars: Any, held: Any) -> Any:
    window = layers[0][0].shape[0] - 1
    x = jnp.column_stack([returns[bars[:, None] - jnp.arange(window)], held])
    for depth, (weights, biases) in enumerate(layers):
        x = (jnp.maximum(x, 0) if depth > 0 else x) @ weights + biases
    value, advantages = jnp.split(x, [1], axis=1)
    return value + advantages - advantages.mean(axis=1, keepdims=True)


def of_actions(q: Any, actions: Any) -> Any:
    return jnp.where(jnp.arange(3) == actions[:, None], q, 0).sum(axis=1)


def update(workload: Workload, returns: Any, key: Any, agent: Agent, number: Any) -> Any:
    lanes = workload.inserts
    coin, dice, draw = jax.random.split(jax.random.fold_in(key, number), 3)
    greedy = q_values(agent.online, returns, agent.bars, agent.held).argmax(axis=1)
    explores = jax.random.bernoulli(coin, 0.1, (lanes,))
    actions = jnp.where(explores, jax.random.randint(dice, (lanes,), 0, 3), greedy)
    held = jnp.where(actions == 0, agent.held, 2 - actions)
    steps = jnp.column_stack([agent.bars, agent.held, actions, held])
    memory = jax.lax.dynamic_update_slice_in_dim(agent.memory, steps, number * lanes % MEMORY, 0)

    stored = jnp.minimum((number + 1) * lanes, MEMORY)
    bars, before, taken, after = memory[jax.random.randint(draw, (workload.batch,), 0, stored)].T
    later = q_values(agent.online, returns, bars + 1, after).argmax(axis=1)
    future = of_actions(q_values(agent.target, returns, bars + 1, after), later)
    goals = after * returns[bars + 1] + 0.95 * future

    def loss(layers: Any) -> Any:
        q = of_actions(q_values(layers, returns, bars, before), taken)
        return optax.huber_loss(q, goals).mean()

    changes, moments = OPTIMIZER.update(jax.grad(loss)(agent.online), agent.moments, agent.online)
    online = optax.apply_updates(agent.online, changes)
    target = jax.lax.cond(number % TARGET_PERIOD == 0, lambda: online, lambda: agent.target)
    next_bars = jnp.where(agent.bars + 2 < BARS, agent.bars + 1, workload.inputs)
    return Agent(online, target, moments, memory, next_bars, held), None


def train(workload: Workload, returns: Any, key: Any) -> Any:
    sizes = pairwise([workload.inputs, workload.width, workload.width, 4])
    layers = [
        (
            jax.random.normal(jax.random.fold_in(key, UPDATES + depth), size) / size[0] ** 0.5,
            jnp.zeros(size[1]),
        )
        for depth, size in enumerate(sizes)
    ]
    bars = jax.random.randint(key, (workload.inserts,), workload.inputs, BARS - 1)
    memory = jnp.zeros((MEMORY, 4), int)
    first = Agent(layers, layers, OPTIMIZER.init(layers), memory, bars, jnp.zeros_like(bars))
    last, _ = jax.lax.scan(partial(update, workload, returns, key), first, jnp.arange(UPDATES))
    return last.online


def main() -> None:
    workload, agents = WORKLOADS[sys.argv[1]], int(sys.argv[2])
    returns = jax.random.normal(jax.random.key(0), (BARS,))
    keys = jax.random.split(jax.random.key(1), agents)
    program = jax.jit(jax.vmap(partial(train, workload, returns))).lower(keys).compile()
    times = []
    for _ in range(3):
        start = time.perf_counter()
        jax.block_until_ready(program(keys))
        times.append(time.perf_counter() - start)
    print(agents * UPDATES * workload.batch / min(times))


if __name__ == "__main__":
    main()
