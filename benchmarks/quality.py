"""Scores what the agents learn, beside a lasso and LightGBM; see docs/learning.md."""

import argparse
import math
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from agents import agent_positions, read_rows
from forecasters import peer_positions
from product import apex, summary
from tasks import TASKS, Task, profit, score, sharpe, simulate


def made_up(task: Task, seed: int, arguments: argparse.Namespace, folder: Path) -> dict[str, float]:
    market, intraday = simulate(task, seed), arguments.style == "intraday"
    shorts = arguments.style == "shorts"
    rules = "market.positions=[-1,0,1]" if shorts else f"market.style={arguments.style}"
    targets, seconds = agent_positions(task, market, [rules, *arguments.set], folder)
    peers = {} if arguments.no_peers else peer_positions(task, market, intraday)
    positions = {"apex": targets} | {
        name: 2 * own - 1 if shorts else own for name, own in peers.items()
    }
    scores = {name: score(task, market, held, intraday, shorts) for name, held in positions.items()}
    return scores | {"seconds": seconds}


def sizes(task: Task, seed: int, arguments: argparse.Namespace, folder: Path) -> dict[str, float]:
    """The Sharpe ratios with five positions, and with three."""
    market, ratios = simulate(task, seed), {}
    for name, positions in (("apex", "[-1,-0.5,0,0.5,1]"), ("with three", "[-1,0,1]")):
        (folder / name).mkdir()
        settings = [f"market.positions={positions}", *arguments.set]
        targets, _ = agent_positions(task, market, settings, folder / name)
        ratios[name] = sharpe(task, market, targets)
    return ratios


def real(seed: int, arguments: argparse.Namespace, folder: Path) -> dict[str, float]:
    """The realized log return, over that of going long after every rise. Fills are at the close."""
    first, split, last = arguments.years
    spans = ("--train", f"{first}:{split - 1}", "--test", f"{split}:{last}", "--seed", seed)
    settings = ["market.fill=close", *arguments.set]
    seconds = apex("train", arguments.sp500, "--out", folder / "run", *spans, settings=settings)
    rows = read_rows(arguments.sp500)
    test = [i for i, row in enumerate(rows) if split <= int(row["Date"][:4]) <= last]
    returns = np.diff(np.log([float(row["Close"]) for row in rows[test[0] - 1 : test[-1] + 1]]))
    reference = profit(1.0 * (returns[:-1] > 0), returns[1:], 2e-4, intraday=False)
    earned = math.log1p(summary(folder / "run")["test"]["strategy"]["total_return"])
    return {"apex": earned / reference, "seconds": seconds}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", nargs="+", default=[*TASKS, "real"], choices=[*TASKS, "real"])
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3, 4, 5])
    parser.add_argument(
        "--style", default="swing", choices=["swing", "intraday", "shorts", "sizes"]
    )
    parser.add_argument("--set", action="append", default=[], metavar="SECTION.KEY=VALUE")
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--sp500", type=Path, help="daily ^GSPC from Yahoo, for the real task")
    parser.add_argument("--years", nargs=3, type=int, default=[1950, 1970, 1984])
    arguments = parser.parse_args()

    measure = sizes if arguments.style == "sizes" else made_up
    for name in arguments.tasks:
        if name == "real" and not arguments.sp500:
            print("real       skipped: it needs the S&P 500 since 1950 (make quality SP500=FILE)")
            continue
        results = defaultdict(list)
        for seed in arguments.seeds:
            with tempfile.TemporaryDirectory() as path:
                folder = Path(path)
                row = (
                    real(seed, arguments, folder)
                    if name == "real"
                    else measure(TASKS[name], seed, arguments, folder)
                )
            for key, value in row.items():
                results[key].append(value)
        means = (f"{key} {statistics.mean(values):5.2f} " for key, values in results.items())
        print(f"{name:<10}", *means, f"lowest apex {min(results['apex']):5.2f}", flush=True)


if __name__ == "__main__":
    main()
