"""Markets whose drift is known, and the score of a strategy that trades them.

Returns, drifts and costs are in units of one bar's volatility. Arrays start with [bar, symbol].
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from markets import VOLATILITY, Prices, fading

TEST_BARS = 5000
HISTORY = 81


@dataclass(frozen=True)
class Task:
    """`drift(r, x)` is the next return's mean, given the returns so far and today's columns."""

    drift: Callable[[Prices, Prices], Prices]
    bars: int
    columns: int = 0
    symbols: int = 1
    cost_bps: float = 2

    @property
    def cost(self) -> float:
        return self.cost_bps / 1e4 / VOLATILITY


TASKS = {
    "linear": Task(lambda r, x: 0.25 * r[-1], 5000),
    "lag": Task(lambda r, x: 0.25 * r[-17], 5000),
    "nonlinear": Task(lambda r, x: 0.3 * np.sign(r[-1]) * np.sign(r[-3]), 20_000),
    "slow": Task(lambda r, x: 0.1 * np.sign(r[-50:].sum(0)), 20_000, cost_bps=20),
    "step": Task(lambda r, x: np.where(x[0] > 0.6, 0.25, -0.1), 10_000, columns=5),
    "gate": Task(lambda r, x: 0.25 * r[-1] * (x[1] > 0), 15_000, columns=5),
    "sum": Task(lambda r, x: 0.06 * x[:6].sum(0), 10_000, columns=20),
    "thin": Task(lambda r, x: np.where(r[-2] < -1.8, 0.7, -0.03), 20_000),
    "wide": Task(lambda r, x: 0.14 * x[5] - 0.1 * x[150], 6000, columns=200),
    "basket": Task(lambda r, x: 0.06 * r[-2], 2500, symbols=20, cost_bps=1),
    "long": Task(lambda r, x: 0.06 * (abs(r[-1]) - 0.8), 200_000, cost_bps=0.5),
}


@dataclass(frozen=True)
class Market:
    returns: Prices
    columns: Prices  # [bar, symbol, column]
    drift: Prices  # Of the next bar's return.


def simulate(task: Task, seed: int) -> Market:
    random = np.random.default_rng(seed)
    size = (task.bars + TEST_BARS, task.symbols)
    returns, drift = random.normal(size=size), np.zeros(size)
    columns = 0.8 * fading(random.normal(size=(*size, task.columns)), 0.6)
    for bar in range(HISTORY, size[0] - 1):
        drift[bar] = task.drift(returns[: bar + 1], columns[bar].T)
        returns[bar + 1] += drift[bar]
    return Market(returns, columns, drift)


def profit(positions: Prices, returns: Prices, cost: float, intraday: bool) -> float:
    traded = 2 * positions if intraday else np.diff(positions, axis=0, prepend=0)
    return float(np.sum(positions * returns) - cost * np.sum(np.abs(traded)))


def positions_for(forecast: Prices, hurdle: float, intraday: bool) -> Prices:
    """Trades where the forecast is beyond the hurdle. Otherwise a swing keeps its position."""
    side = np.sign(forecast) * (np.abs(forecast) > hurdle)
    if intraday:
        return np.asarray(side)
    bars = np.arange(len(side))[:, None]
    last_signal = np.maximum.accumulate(np.where(side != 0, bars, 0))
    return np.asarray(np.take_along_axis(side, last_signal, axis=0) > 0, dtype=float)


def best_hurdle(forecast: Prices, returns: Prices, cost: float, intraday: bool) -> float:
    def earned(hurdle: float) -> float:
        return profit(positions_for(forecast, hurdle, intraday), returns, cost, intraday)

    return 2 * cost if intraday else max((cost * step / 8 for step in range(9)), key=earned)


def score(task: Task, market: Market, positions: Prices, intraday: bool, shorts: bool) -> float:
    """The expected profit of the test's positions, over that of a rule that knows the drift."""
    drift = market.drift[task.bars : -1]
    ideal = positions_for(drift, best_hurdle(drift, drift, task.cost, intraday), intraday)
    ideal = 2 * ideal - 1 if shorts else ideal
    return profit(positions, drift, task.cost, intraday) / profit(ideal, drift, task.cost, intraday)


def sharpe(task: Task, market: Market, positions: Prices) -> float:
    """The expected Sharpe ratio of a swing's positions, over a year of 252 bars."""
    mean = profit(positions, market.drift[task.bars : -1], task.cost, False) / positions.size
    return float(mean / np.sqrt(np.mean(positions**2)) * 252**0.5)
