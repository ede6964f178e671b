"""Made-up price files whose true returns are known, and ways to ask `apex` about them."""

import json
import re
import shlex
import tempfile
from pathlib import Path

import numpy
import pandas
from conftest import run_apex

PRICES = ["Open", "High", "Low", "Close"]


def stock(seed=0, bars=400, times=None, volatility=0.012):
    random = numpy.random.default_rng(seed)
    times = pandas.bdate_range("2019-01-02", periods=bars) if times is None else times
    gap, body = random.normal(size=(2, len(times))) * [[0.5 * volatility], [0.85 * volatility]]
    close = 100 * numpy.exp(numpy.cumsum(gap + body))
    frame = pandas.DataFrame({"Open": close * numpy.exp(-body), "Close": close}, times)
    wicks = numpy.exp(0.4 * volatility * abs(random.normal(size=(2, len(times)))))
    frame["High"], frame["Low"] = frame.max(axis=1) * wicks[0], frame.min(axis=1) / wicks[1]
    frame["Volume"] = (1e6 * numpy.exp(0.3 * random.normal(size=len(times)))).astype(int)
    return frame[[*PRICES, "Volume"]].rename_axis("Date").round(4)


def scaled(frame, rows, factor, columns=PRICES):
    frame = frame.copy()
    frame.loc[frame.index[rows], columns] *= factor
    return frame


def with_raw_split(frame, row, ratio):
    frame = scaled(frame, slice(row, None), 1 / ratio).astype({"Volume": float})
    return scaled(frame, slice(row, None), ratio, ["Volume"])


def held(frame):
    """What buying at the second bar's open returns."""
    return frame["Close"].iloc[-1] / frame["Open"].iloc[1] - 1


def holding(*paths, settings=()):
    """The summary of buy-and-hold, without costs or rounding."""
    free = ["market.cost_bps=0", "market.fractional_above=0", *settings]
    with tempfile.TemporaryDirectory() as folder:
        run_apex("backtest", *paths, "--policy=buy_and_hold", "--out", folder, settings=free)
        return json.loads((Path(folder) / "summary.json").read_text())


def total_return(*paths, settings=()):
    return holding(*paths, settings=settings)["test"]["strategy"]["total_return"]


def inspected(path, *settings):
    return json.loads(run_apex("inspect", path, "--json", settings=settings))


def advised(message):
    """The first setting that a refusal offers, as a shell would pass it."""
    return shlex.split(re.search(r"--set ('.*'|\S+)", message).group(1))[0]
