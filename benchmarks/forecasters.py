"""What a quant would try instead: a lasso and LightGBM, on the inputs that the agents see."""

from collections.abc import Callable

import lightgbm
import numpy as np
from markets import Prices
from sklearn.linear_model import Lasso
from tasks import HISTORY, Market, Task, best_hurdle, positions_for

Forecaster = Callable[[Prices], Prices]


def inputs_of(market: Market) -> Prices:
    """[bar, symbol, input]"""
    level = market.returns.cumsum(axis=0)
    window = [np.roll(market.returns, age, axis=0) for age in range(20)]
    sums = [(level - np.roll(level, bars, axis=0)) / bars**0.5 for bars in (20, 40, 80)]
    return np.concatenate([np.stack(window + sums, axis=-1), market.columns], axis=-1)


def peer_positions(task: Task, market: Market, intraday: bool) -> dict[str, Prices]:
    """Each is tuned on the last fifth of the training bars, as the agents are."""
    inputs, width = inputs_of(market), 23 + task.columns
    split = task.bars * 4 // 5

    def rows(first: int, end: int) -> tuple[Prices, Prices]:
        return inputs[first:end].reshape(-1, width), market.returns[first + 1 : end + 1].ravel()

    training, validation = rows(HISTORY, split), rows(split, task.bars - 1)

    def error(forecaster: Forecaster) -> float:
        return float(np.square(forecaster(validation[0]) - validation[1]).sum())

    def boosted(leaves: int) -> Forecaster:
        options = {"num_leaves": leaves, "learning_rate": 0.05, "min_data_in_leaf": 100}
        booster = lightgbm.train(
            {**options, "early_stopping_round": 50, "verbosity": -1, "num_threads": 2},
            lightgbm.Dataset(*training),
            num_boost_round=500,
            valid_sets=[lightgbm.Dataset(*validation)],
        )
        return lambda x: np.asarray(booster.predict(x))

    def trade(forecaster: Forecaster) -> Prices:
        known, after = (
            each.reshape(-1, task.symbols) for each in (forecaster(validation[0]), validation[1])
        )
        hurdle = best_hurdle(known, after, task.cost, intraday)
        test = forecaster(rows(task.bars, len(inputs) - 1)[0])
        return positions_for(test.reshape(-1, task.symbols), hurdle, intraday)

    lassos = (Lasso(0.2 * 0.75**step).fit(*training).predict for step in range(18))
    return {
        "lasso": trade(min(lassos, key=error)),
        "lightgbm": trade(min(boosted(4), boosted(24), key=error)),
    }
