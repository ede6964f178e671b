"""A function for each command. `settings` are those that `apex settings` lists, by full name."""

import json
import secrets
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from apex_trader._command import run as run_command
from apex_trader._command import setting_flags, value_text
from apex_trader._frames import Frame, PathLike, Prices, position_file, price_files
from apex_trader._run import Run

Settings: TypeAlias = Mapping[str, object] | None

# Runs in one folder count as looks at their test span, so those without `out` are kept too.
RUNS = Path("runs")


def flags(**options: object) -> list[str]:
    """None and False leave an option out, and True gives it no value."""
    given = {name: each for name, each in options.items() if each is not None and each is not False}
    return [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in given.items()
    ]


def call(
    verb: str,
    prices: Prices,
    settings: Settings,
    options: list[str],
    write_more: Callable[[Path], list[str]] = lambda _: [],
) -> str:
    """`write_more` may put other files beside the prices, and gives the options that name them."""
    with tempfile.TemporaryDirectory(prefix="apex-frames-") as name:
        scratch = Path(name)
        arguments = [verb, *options, *write_more(scratch), *setting_flags(settings)]
        return run_command([*arguments, "--", *price_files(prices, scratch)], scratch)


def folder_for(verb: str, out: PathLike | None) -> Path:
    if out is not None:
        return Path(out)
    return RUNS / f"{verb}-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}"


def model_file(model: Run | PathLike | None) -> PathLike | None:
    return model.model if isinstance(model, Run) else model


def folder_of(run: Run | PathLike) -> Path:
    return run.folder if isinstance(run, Run) else Path(run)


def train(
    prices: Prices,
    *,
    train: str | None = None,
    test: str | None = None,
    out: PathLike | None = None,
    settings: Settings = None,
    config: PathLike | None = None,
    seed: int | None = None,
    refit: bool = False,
) -> Run:
    """Trains agents, and tests them out of sample. Spans are like "2000:2014" or "2015:"."""
    folder = folder_for("train", out)
    options = flags(out=folder, train=train, test=test, config=config, seed=seed, refit=refit)
    call("train", prices, settings, options)
    return Run(folder)


def search(
    prices: Prices,
    over: Mapping[str, Iterable[object]],
    *,
    tries: int | None = None,
    train: str | None = None,
    test: str | None = None,
    out: PathLike | None = None,
    settings: Settings = None,
    config: PathLike | None = None,
    seed: int | None = None,
    refit: bool = False,
) -> Run:
    """Tries the values in `over` on validation data, and tests only the winner."""
    folder = folder_for("search", out)
    options = flags(
        out=folder, tries=tries, train=train, test=test, config=config, seed=seed, refit=refit
    )
    options += [f"--over={key}=[{','.join(map(value_text, each))}]" for key, each in over.items()]
    call("search", prices, settings, options)
    return Run(folder)


def backtest(
    prices: Prices,
    *,
    positions: Frame | PathLike | None = None,
    model: Run | PathLike | None = None,
    run: Run | PathLike | None = None,
    policy: str | None = None,
    votes: PathLike | None = None,
    test: str | None = None,
    out: PathLike | None = None,
    settings: Settings = None,
    config: PathLike | None = None,
) -> Run:
    """Judges one of: your own positions, a model, a run at other costs, a fixed policy or votes.

    A position is the signed share of the account that is wanted after its time's close.
    """

    def write_positions(scratch: Path) -> list[str]:
        return [] if positions is None else flags(positions=position_file(positions, scratch))

    folder = folder_for("backtest", out)
    source = None if run is None else folder_of(run)
    options = flags(out=folder, test=test, config=config)
    options += flags(model=model_file(model), run=source, policy=policy, votes=votes)
    call("backtest", prices, settings, options, write_positions)
    return Run(folder)


def signal(
    prices: Prices,
    model: Run | PathLike,
    *,
    account: Mapping[str, object] | PathLike | None = None,
    rebalance: bool = False,
    position: float | None = None,
    entry_price: float | None = None,
    closed_early: bool = False,
    settings: Settings = None,
    config: PathLike | None = None,
) -> pd.DataFrame:
    """What the model would do after the last bar, with a row for each symbol.

    With an account such as {"cash": 25000, "holdings": {"AAPL": 40}}, the rows have orders in
    units, and the frame's `attrs` have the equity, the cash and any holdings without prices.
    """

    def write_account(scratch: Path) -> list[str]:
        if not isinstance(account, Mapping):
            return flags(account=account)
        (scratch / "account").write_text(value_text(account), encoding="utf-8")
        return flags(account=scratch / "account")

    options = flags(json=True, model=model_file(model), config=config, closed_early=closed_early)
    options += flags(position=position, entry_price=entry_price, rebalance=rebalance)
    return rows_of(call("signal", prices, settings, options, write_account), "signals")


def inspect(
    prices: Prices, *, settings: Settings = None, config: PathLike | None = None
) -> pd.DataFrame:
    """How the prices are read, with a row for each symbol. The frame's `attrs` have the rest."""
    return rows_of(call("inspect", prices, settings, flags(json=True, config=config)), "series")


def paper(
    prices: Prices, run: Run | PathLike, *, closed_early: bool = False, settings: Settings = None
) -> Run:
    """Carries a run on through the bars that came after its test."""
    call("paper", prices, settings, flags(run=folder_of(run), closed_early=closed_early))
    return Run(folder_of(run) / "paper")


def compare(folder: PathLike = RUNS) -> pd.DataFrame:
    """The runs in a folder, with their results and the settings in which they differ."""
    runs = json.loads(run_command(["compare", "--json", "--", folder]))["runs"]
    return pd.DataFrame([run | run["settings"] for run in runs]).drop(columns="settings")


def rows_of(text: str, key: str) -> pd.DataFrame:
    """An answer about several symbols lists them under `key`. One about a single symbol is it."""
    answer: dict[str, Any] = json.loads(text)
    if not isinstance(answer.get(key), list):
        return pd.DataFrame([answer])
    frame = pd.DataFrame(answer.pop(key))
    frame.attrs.update(answer)
    return frame
