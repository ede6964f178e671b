"""Times `apex backtest --positions` beside vectorbt; see docs/performance.md.

Ours is the whole command: it reads Parquet, checks the prices, gives the verdict and writes the
report. vectorbt makes its orders and statistics from frames in memory, once it has been compiled.
"""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import markets
import numpy as np
import pandas as pd
import vectorbt
from product import apex

SIZES = [(1, 5000, "B"), (30, 5000, "B"), (500, 5000, "B"), (1, 1_000_000, "min")]


def best_of_three(action: Callable[[], object]) -> float:
    def seconds() -> float:
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    return min(seconds() for _ in range(3))


def ours(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as runs:
        apex("backtest", folder / "prices", "--positions", folder / "weights", "--out", f"{runs}/a")


def theirs(close: pd.DataFrame, weights: pd.DataFrame) -> None:
    orders = weights.where(weights != weights.shift()).shift()
    pooled = {"cash_sharing": True, "group_by": True, "call_seq": "auto"}
    vectorbt.Portfolio.from_orders(
        close, orders, size_type="targetpercent", fees=2e-4, freq=close.index.diff().min(), **pooled
    ).stats()


def main() -> None:
    print(f"{'Symbols x bars':<18}{'Apex Trader':>12}{'vectorbt':>10}{'Ratio':>7}")
    for symbols, bars, frequency in SIZES:
        walks = markets.walk(np.random.default_rng(1), bars, symbols) ** (5000 / bars) ** 0.5
        times = pd.date_range("2000-01-03", periods=bars, freq=frequency, name="time")
        close = pd.DataFrame(walks, times).add_prefix("S").rename_axis(columns="symbol")
        weights = (close > close.rolling(50).mean()) / symbols
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            close.unstack().rename("close").reset_index().to_parquet(folder / "prices")
            weights.to_parquet(folder / "weights")
            own = best_of_three(partial(ours, folder))
        peer = best_of_three(partial(theirs, close, weights))
        print(
            f"{f'{symbols} x {bars:,}':<18}{own:11.2f}s{peer:9.2f}s{peer / own:6.1f}x", flush=True
        )


if __name__ == "__main__":
    main()
