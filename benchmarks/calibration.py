"""Measures how often a default run says "edge", with and without one; see docs/verdict.md."""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

from product import apex, summary

NOISE = ("--pattern", "none", "--bars", "3000")
MARKETS = {
    "random walk with gaps": (*NOISE, "--overnight", "0.3"),
    "drifting": (*NOISE, "--drift", "0.0008"),
    "fat-tailed": (*NOISE, "--noise", "fat_tailed", "--drift", "0.0003"),
    "volatility-clustered": (*NOISE, "--noise", "clustered", "--drift", "0.0003"),
    "skewed": (*NOISE, "--noise", "skewed"),
}
LINEAR = ("--pattern", "linear", "--bars", "10000")


def verdict(market: tuple[str, ...], seed: int, settings: list[str]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        prices, run = Path(folder) / "prices.csv", Path(folder) / "run"
        apex("synth", *market, "--seed", seed, "--out", prices)
        apex("train", prices, "--out", run, "--seed", seed, settings=settings)
        return str(summary(run)["verdict"])


def report(name: str, verdicts: list[str]) -> None:
    counts = Counter(verdicts)
    columns = (f"{counts[each]:>13}" for each in ("edge", "inconclusive", "no_edge"))
    print(f"{name:<22}", *columns, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--each", type=int, default=40, help="random markets of each kind")
    parser.add_argument("--linear", type=int, default=20, help="markets with the linear pattern")
    parser.add_argument("--set", action="append", default=[], metavar="SECTION.KEY=VALUE")
    arguments = parser.parse_args()

    print(f"{'Market':<22} {'edge':>13} {'inconclusive':>13} {'no_edge':>13}")
    for kind, (name, market) in enumerate(MARKETS.items(), start=1):
        seeds = range(1000 * kind, 1000 * kind + arguments.each)
        report(name, [verdict(market, seed, arguments.set) for seed in seeds])
    halves = ["split.test_share=0.5", *arguments.set]
    report("linear pattern", [verdict(LINEAR, 9000 + i, halves) for i in range(arguments.linear)])


if __name__ == "__main__":
    main()
