"""Made-up markets for the calibration, clean and damaged. Prices are arrays of [bar, symbol]."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Prices = NDArray[np.float64]
Random = np.random.Generator
VOLATILITY = 0.01


def shocks(random: Random, bars: int, symbols: int, correlation: float = 0) -> Prices:
    own = random.normal(size=(bars, symbols)) * (1 - correlation) ** 0.5
    common = random.normal(size=(bars, 1)) * correlation**0.5
    return np.asarray(VOLATILITY * (own + common))


def fading(values: Prices, keep: float) -> Prices:
    """Each row is its own value and `keep` times the row before."""
    faded = values.copy()
    for row in range(1, len(faded)):
        faded[row] += keep * faded[row - 1]
    return faded


def from_logs(logs: Prices) -> Prices:
    return np.asarray(100 * np.exp(logs))


def walk(
    random: Random, bars: int, symbols: int = 1, correlation: float = 0, drift: float = 0
) -> Prices:
    return from_logs(np.cumsum(shocks(random, bars, symbols, correlation) + drift, axis=0))


def reverting(random: Random, bars: int, symbols: int) -> Prices:
    return from_logs(fading(shocks(random, bars, symbols), 0.93))


def trending(random: Random, bars: int, symbols: int) -> Prices:
    drift = 0.06 * fading(shocks(random, bars, symbols), 0.97)
    return from_logs(np.cumsum(shocks(random, bars, symbols) + drift, axis=0))


def dates(count: int, first: str = "2000-01-01") -> list[str]:
    return [str(day) for day in np.datetime64(first) + np.arange(count)]


def write_closes(path: Path, closes: Prices, first: str = "2000-01-01") -> None:
    """A column for each symbol, which `data.columns=close=*` reads."""
    names = ",".join(f"S{symbol}" for symbol in range(closes.shape[1]))
    rows = (
        f"{day},{','.join(f'{close:.6g}' for close in row)}\n"
        for day, row in zip(dates(len(closes), first), closes, strict=True)
    )
    path.write_text(f"Date,{names}\n{''.join(rows)}")


def write_bars(path: Path, closes: Prices) -> None:
    """One symbol that trades round the clock, so that each bar opens at the last close."""
    opens = np.concatenate([closes[:1], closes[:-1]])
    rows = zip(dates(len(closes)), opens[:, 0], closes[:, 0], strict=True)
    path.write_text("Date,Open,Close\n" + "".join(f"{d},{o:.8g},{c:.8g}\n" for d, o, c in rows))


def smoothed(bars: int) -> Callable[[Random, Prices], Prices]:
    def damage(_: Random, closes: Prices) -> Prices:
        return np.convolve(closes[:, 0], np.ones(bars) / bars, "valid")[:, None]

    return damage


def interpolated(kept: float) -> Callable[[Random, Prices], Prices]:
    def damage(random: Random, closes: Prices) -> Prices:
        known = np.flatnonzero(random.random(len(closes)) < kept)
        return np.interp(np.arange(len(closes)), known, closes[known, 0])[:, None]

    return damage


def two_sources(random: Random, closes: Prices) -> Prices:
    return np.where(random.random(closes.shape) < 0.5, 1.03 * closes, closes)


def bad_quotes(factor: float) -> Callable[[Random, Prices], Prices]:
    def damage(random: Random, closes: Prices) -> Prices:
        starts = random.random(closes.shape) < 0.01
        return np.where(starts | np.roll(starts, 1, axis=0), factor * closes, closes)

    return damage


def coarse_ticks(_: Random, closes: Prices) -> Prices:
    tick = 0.025 * np.median(closes)
    return np.asarray(np.maximum(np.round(closes / tick), 1) * tick)


DAMAGE: dict[str, Callable[[Random, Prices], Prices]] = {
    "a two-day mean": smoothed(2),
    "a five-day mean": smoothed(5),
    "a fifth of the closes interpolated": interpolated(0.8),
    "four fifths interpolated": interpolated(0.2),
    "two sources, 3% apart": two_sources,
    "quotes off by a fifth": bad_quotes(0.8),
    "quotes off by 6%": bad_quotes(0.94),
    "a tick of 2.5%": coarse_ticks,
}


def change_over(closes: Prices, bars: int) -> Prices:
    return np.asarray(np.log(closes / closes[np.maximum(np.arange(len(closes)) - bars, 0)]))


def best_third(scores: Prices) -> Prices:
    places = (-scores).argsort(axis=1).argsort(axis=1)
    return np.asarray((places < scores.shape[1] // 3) / (scores.shape[1] // 3))


# Strategies that a user might bring, as shares of the account.
WEIGHTS: dict[str, Callable[[Random, Prices], Prices]] = {
    "trends, long and short": lambda _, closes: np.sign(change_over(closes, 50)) / closes.shape[1],
    "dips, by their depth": lambda _, closes: -10 * change_over(closes, 10) / closes.shape[1],
    "the leaders so far": lambda _, closes: best_third(change_over(closes, len(closes))),
    "the month's laggards": lambda _, closes: best_third(-change_over(closes, 21)),
    "a fixed pick": lambda random, closes: best_third(0 * closes + random.random(closes.shape[1])),
}
