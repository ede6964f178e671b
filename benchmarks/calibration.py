"""Measures how often the verdict says "edge", with and without one; see docs/verdict.md."""

import argparse
import itertools
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import markets
import numpy as np
from product import apex, refused, summary

NOISE = ("--pattern", "none", "--bars", "3000")
SINGLES = {
    "Random walk with overnight gaps": (*NOISE, "--overnight", "0.3"),
    "Drifting": (*NOISE, "--drift", "0.0008"),
    "Fat-tailed": (*NOISE, "--noise", "fat_tailed", "--drift", "0.0003"),
    "Volatility-clustered": (*NOISE, "--noise", "clustered", "--drift", "0.0003"),
    "Skewed": (*NOISE, "--noise", "skewed"),
}
LINEAR = ("--pattern", "linear", "--bars", "10000")
TABLE = "data.columns=close=*"
FREE = "market.cost_bps=0"  # Costs would hide a bias.
# Without penalties the agents trade on noise, which gives the verdict something to be fooled by.
BRIEF = ["train.l1=0", "train.updates=200", "ensemble.seeds=2", "train.actors=1"]
POSITIONS = {
    "Long and short": ["market.positions=[-1,0,1]"],
    "Five sizes, at a volatility": [
        "market.positions=[-1,-0.5,0,0.5,1]",
        "sizing.volatility=0.2",
        "sizing.max_leverage=3",
        "sizing.rebalance=1",
    ],
}
HISTORY = 81  # The bars that the default features need.
OUTCOMES = ("edge", "inconclusive", "no_edge", "refused")


@dataclass(frozen=True)
class Row:
    """`outcome` takes an empty folder and a seed. `goal` bounds the share of "edge" verdicts."""

    name: str
    count: int
    outcome: Callable[[Path, int], str]
    goal: tuple[float, float] = (0, 0.05)


def verdict(out: Path, *command: object, settings: list[str]) -> str:
    if refused(*command, "--out", out, settings=settings):
        return "refused"
    return str(summary(out)["verdict"])


def synthetic(market: tuple[str, ...], settings: list[str], folder: Path, seed: int) -> str:
    apex("synth", *market, "--seed", seed, "--out", folder / "p.csv")
    return verdict(folder / "run", "train", folder / "p.csv", "--seed", seed, settings=settings)


def damaged(kind: str, settings: list[str], folder: Path, seed: int) -> str:
    random = np.random.default_rng(seed)
    markets.write_bars(folder / "p.csv", markets.DAMAGE[kind](random, markets.walk(random, 3000)))
    # Jumps are kept, so that the verdict is tried and not the reader.
    settings = ["split.test_share=0.5", "data.jumps=keep", *settings]
    return verdict(folder / "run", "train", folder / "p.csv", "--seed", seed, settings=settings)


def momentum(strength: float, settings: list[str], folder: Path, seed: int) -> str:
    """Ten years of daily bars, in which each return repeats a share of the one before."""
    returns = markets.fading(markets.shocks(np.random.default_rng(seed), 2520, 1), strength)
    markets.write_bars(folder / "p.csv", markets.from_logs(returns.cumsum(axis=0)))
    return verdict(folder / "run", "train", folder / "p.csv", "--seed", seed, settings=settings)


@dataclass(frozen=True)
class Basket:
    symbols: int
    days: int
    correlation: float
    drift: float = 0

    def __str__(self) -> str:
        kind = "correlated" if self.correlation else "rising" if self.drift else "independent"
        return f"{self.symbols} {kind}, {self.days} days"

    def write(self, path: Path, seed: int, before: int) -> str:
        """Returns the test span, which follows `before` bars."""
        random, bars = np.random.default_rng(seed), before + self.days
        closes = markets.walk(random, bars, self.symbols, self.correlation, self.drift)
        markets.write_closes(path, closes, "2020-01-01")
        return markets.dates(bars, "2020-01-01")[before] + ":"

    def tested(self, model: Path, folder: Path, seed: int) -> str:
        span = self.write(folder / "p.csv", seed, HISTORY)
        command = ("backtest", folder / "p.csv", "--model", model, "--test", span)
        return verdict(folder / "run", *command, settings=[TABLE, FREE])

    def trained(self, settings: list[str], folder: Path, seed: int) -> str:
        span = self.write(folder / "p.csv", seed, HISTORY + 250)
        command = ("train", folder / "p.csv", "--test", span, "--seed", seed)
        return verdict(folder / "run", *command, settings=[TABLE, FREE, *settings])


def train_model(folder: Path, closes: markets.Prices, settings: list[str]) -> Path:
    folder.mkdir()
    markets.write_closes(folder / "p.csv", closes)
    found = verdict(folder / "run", "train", folder / "p.csv", settings=[TABLE, *settings])
    if found != "edge":
        sys.exit(f"the {folder.name} did not learn its pattern")
    return folder / "run" / "model.apex"


def twenty_tries(folder: Path, seed: int) -> str:
    """The best verdict among 20 unrelated rules on a random walk. Each follows one past return."""
    closes = markets.walk(np.random.default_rng(seed), 330)
    markets.write_bars(folder / "p.csv", closes)
    rose = np.diff(closes[:, 0], prepend=closes[0]) > 0
    found = set()
    for lag in range(1, 21):
        days = enumerate(markets.dates(len(closes)))
        rows = (f"{day},{1 if rose[row - lag] else 2}\n" for row, day in days if row >= 30)
        (folder / "votes.csv").write_text("Date,vote\n" + "".join(rows))
        command = ("backtest", folder / "p.csv", "--votes", folder / "votes.csv")
        found.add(verdict(folder / str(lag), *command, settings=[FREE]))
    return min(found, key=OUTCOMES.index)


def own_strategy(rule: str, symbols: int, folder: Path, seed: int) -> str:
    """A user's weights in rising random walks that move together."""
    random = np.random.default_rng(seed)
    closes = markets.walk(random, 500, symbols, 0.3, 0.0005)
    markets.write_closes(folder / "p.csv", closes)
    markets.write_closes(folder / "w.csv", markets.WEIGHTS[rule](random, closes))
    command = ("backtest", folder / "p.csv", "--positions", folder / "w.csv")
    return verdict(folder / "run", *command, settings=[TABLE, FREE])


def searched(settings: list[str], folder: Path, seed: int) -> str:
    apex("synth", *SINGLES["Drifting"], "--seed", seed, "--out", folder / "p.csv")
    over = ["features.window=[1,2,3,5,10]", "train.l1=[0,0.01]", "train.seed=[1,2,3,4,5]"]
    command = ("search", folder / "p.csv", *(f"--over={each}" for each in over))
    return verdict(folder / "run", *command, settings=[FREE, *BRIEF, *settings])


def rows(group: str, settings: list[str], scratch: Path) -> Iterator[Row]:
    baskets = [Basket(*each) for each in itertools.product((30, 500), (63, 252), (0, 0.4))]
    if group == "singles":
        for name, market in SINGLES.items():
            yield Row(name, 40, partial(synthetic, market, settings))
        halves = ["split.test_share=0.5", *settings]
        yield Row("Linear pattern", 20, partial(synthetic, LINEAR, halves), goal=(0.9, 1))
    elif group == "models":
        random = np.random.default_rng(0)
        for name, make in (("dip buyer", markets.reverting), ("trend follower", markets.trending)):
            model = train_model(scratch / name, make(random, 2000, 20), settings)
            for basket in [*baskets, Basket(500, 63, 0, 0.0006)]:
                yield Row(f"{basket}, {name}", 100, partial(basket.tested, model))
    elif group == "baskets":
        for basket in baskets:
            yield Row(f"{basket}, trained", 20, partial(basket.trained, settings))
    elif group == "tries":
        yield Row("The best of 20 tries", 200, twenty_tries)
    elif group == "positions":
        for name, rules in POSITIONS.items():
            market = SINGLES["Volatility-clustered"]
            yield Row(name, 100, partial(synthetic, market, [FREE, *BRIEF, *rules, *settings]))
        for rule, symbols in itertools.product(markets.WEIGHTS, (3, 40)):
            yield Row(f"Weights in {symbols}: {rule}", 100, partial(own_strategy, rule, symbols))
    elif group == "search":
        yield Row("A search of 50 tries", 60, partial(searched, settings))
    elif group == "power":
        for strength in (0.125, 0.15, 0.175, 0.2, 0.25):
            run = partial(momentum, strength, settings)
            yield Row(f"Momentum of {strength}", 20, run, goal=(0, 1))
    else:
        for kind in markets.DAMAGE:
            yield Row(kind.capitalize(), 20, partial(damaged, kind, settings))


def measure(row: Row, first_seed: int) -> bool:
    """Prints the row's counts, and returns whether they meet its goal."""

    def outcome(seed: int) -> str:
        with tempfile.TemporaryDirectory() as folder:
            return row.outcome(Path(folder), seed)

    with ThreadPoolExecutor(2) as pool:
        counts = Counter(pool.map(outcome, range(first_seed, first_seed + row.count)))
    met = row.goal[0] <= counts["edge"] / row.count <= row.goal[1]
    columns = (f"{counts[each]:>13}" for each in OUTCOMES)
    print(f"{row.name:<44}", *columns, "" if met else " MISSED", flush=True)
    return met


def main() -> None:
    groups = ["singles", "models", "baskets", "tries", "faults", "power", "positions", "search"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=groups, help="may be repeated")
    parser.add_argument("--set", action="append", default=[], metavar="SECTION.KEY=VALUE")
    arguments = parser.parse_args()

    print(f"{'Market':<44}", *(f"{each:>13}" for each in OUTCOMES))
    with tempfile.TemporaryDirectory() as scratch:
        met = [
            measure(row, 100_000 * groups.index(group) + 1000 * place)
            for group in arguments.only or groups
            for place, row in enumerate(rows(group, arguments.set, Path(scratch)), start=1)
        ]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
