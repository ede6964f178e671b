"""Trains Apex Trader on a made-up market, as a user would."""

import csv
from pathlib import Path

import numpy as np
from markets import VOLATILITY, Prices, dates
from product import apex
from tasks import Market, Task


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def agent_positions(
    task: Task, market: Market, settings: list[str], folder: Path
) -> tuple[Prices, float]:
    """The targets that `apex train` sets on the test span, and the seconds that it takes."""
    days = dates(len(market.returns))
    names = [f"x{column}" for column in range(task.columns)]
    files = [folder / f"S{symbol:03}.csv" for symbol in range(task.symbols)]
    for symbol, file in enumerate(files):
        close = 100 * np.exp(VOLATILITY * market.returns[:, symbol].cumsum())
        table = np.column_stack([np.append(100, close[:-1]), close, market.columns[:, symbol]])
        lines = (
            ",".join([day, *(f"{value:.9g}" for value in row)])
            for day, row in zip(days, table, strict=True)
        )
        file.write_text("\n".join([",".join(["Date", "Open", "Close", *names]), *lines]))
    rules = [
        f"market.cost_bps={task.cost_bps}",
        "market.fractional_above=0",
        f"features.columns={names}",
    ]
    run = folder / "run"
    seconds = apex(
        "train", *files, "--out", run, "--test", f"{days[task.bars]}:", settings=rules + settings
    )
    rows = read_rows(run / ("symbol_equity.csv" if task.symbols > 1 else "equity.csv"))
    targets = np.array([float(row["target"]) for row in rows]).reshape(task.symbols, -1)
    return targets.T[:-1], seconds
