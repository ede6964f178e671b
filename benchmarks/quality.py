"""Scores what the agents learn on markets whose best rule is known; see docs/learning.md."""

import argparse
import csv
import math
import statistics
import tempfile
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from product import apex, summary

TEST_BARS = 5000


@dataclass(frozen=True)
class Task:
    pattern: str
    training_bars: int
    goal: float
    cost_bps: float = 2
    noise: str = "normal"


TASKS = {
    "linear": Task("linear", 5000, 0.90),
    "nonlinear": Task("nonlinear", 20_000, 0.70),
    "slow": Task("slow", 20_000, 0.60, cost_bps=20),
    "lag": Task("lag", 5000, 0.60),
    "skewed": Task("none", 5000, math.nan, noise="skewed"),
}


def log_return(closes: list[float], positions: list[int], cost_bps: float) -> float:
    """Of holding positions[t] from close t to close t + 1, worked out apart from the product."""
    held = [0, *positions[:-1], 0]
    changes = sum(a != b for a, b in pairwise(held))
    gross = sum(p * math.log(b / a) for p, (a, b) in zip(positions, pairwise(closes), strict=False))
    return gross - changes * cost_bps / 1e4


def read_rows(prices: Path) -> list[dict[str, str]]:
    with prices.open(newline="") as file:
        return list(csv.DictReader(file))


def synthetic(task: Task, seed: int, settings: list[str], folder: Path) -> tuple[float, float]:
    """The score, or the exposure where there is nothing to learn; and the seconds taken."""
    prices, run = folder / "prices.csv", folder / "run"
    bars = task.training_bars + TEST_BARS
    market = ("--pattern", task.pattern, "--noise", task.noise, "--bars", bars, "--seed", seed)
    apex("synth", *market, "--out", prices)
    test = read_rows(prices)[-TEST_BARS:]
    rules = ["market.fill=next_open", f"market.cost_bps={task.cost_bps}"]
    span = ("--test", test[0]["Date"] + ":", "--seed", seed)
    seconds = apex("train", prices, "--out", run, *span, settings=rules + settings)
    strategy = summary(run)["test"]["strategy"]
    if task.pattern == "none":
        return strategy["exposure"], seconds
    closes, best = [float(row["Close"]) for row in test], [int(row["Best"]) for row in test]
    return math.log1p(strategy["total_return"]) / log_return(closes, best, task.cost_bps), seconds


def real(
    prices: Path, years: list[int], seed: int, settings: list[str], folder: Path
) -> tuple[float, float]:
    """Against going long after every rise, with fills at the close."""
    first, split, last = years
    spans = ("--train", f"{first}:{split - 1}", "--test", f"{split}:{last}", "--seed", seed)
    seconds = apex(
        "train", prices, "--out", folder, *spans, settings=["market.fill=close", *settings]
    )
    rows = read_rows(prices)
    test = [i for i, row in enumerate(rows) if split <= int(row["Date"][:4]) <= last]
    closes = [float(row["Close"]) for row in rows[test[0] - 1 : test[-1] + 1]]
    rose = [int(b > a) for a, b in pairwise(closes)]
    earned = math.log1p(summary(folder)["test"]["strategy"]["total_return"])
    return earned / log_return(closes[1:], rose, 2), seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", nargs="+", default=[*TASKS, "real"], choices=[*TASKS, "real"])
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3, 4, 5])
    parser.add_argument("--set", action="append", default=[], metavar="SECTION.KEY=VALUE")
    parser.add_argument("--sp500", type=Path, help="daily ^GSPC from Yahoo, for the real task")
    parser.add_argument("--years", nargs=3, type=int, default=[1950, 1970, 1984])
    arguments = parser.parse_args()

    print(f"{'Task':<10} {'Score':>6} {'Goal':>5} {'Seconds':>8}  Each seed")
    for name in arguments.tasks:
        if name == "real" and not arguments.sp500:
            print("real       skipped: it needs the S&P 500 since 1950 (make quality SP500=FILE)")
            continue
        results = []
        for seed in arguments.seeds:
            with tempfile.TemporaryDirectory() as parent:
                folder = Path(parent) / "task"
                folder.mkdir()
                if name == "real":
                    results.append(
                        real(arguments.sp500, arguments.years, seed, arguments.set, folder)
                    )
                else:
                    results.append(synthetic(TASKS[name], seed, arguments.set, folder))
        scores, seconds = zip(*results, strict=True)
        goal = TASKS[name].goal if name in TASKS else 0.85
        print(
            f"{name:<10} {statistics.mean(scores):6.2f}",
            " " * 5 if math.isnan(goal) else f"{goal:5.2f}",
            f"{statistics.mean(seconds):8.1f} ",
            *(f"{score:.2f}" for score in scores),
            *(["(the share of bars spent long)"] if math.isnan(goal) else []),
            flush=True,
        )


if __name__ == "__main__":
    main()
