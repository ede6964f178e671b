"""Tries on one market are counted, however they are made."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy
import pandas
import pytest


@pytest.fixture
def hours(apex, tmp_path):
    path = tmp_path / "hours.csv"
    apex("synth", "--pattern=none", "--bars=9600", "--minutes=60", "--out", path)
    return pandas.read_csv(path, index_col="Date", parse_dates=True)


@pytest.fixture
def attempt(apex, tmp_path):
    """Back-tests random votes, and returns the evidence."""

    def run(name, bars, seed, *settings):
        prices, votes = tmp_path / f"{name}.csv", tmp_path / f"{name}-votes.csv"
        bars.to_csv(prices)
        days = bars.index.normalize().unique()[2:-2]
        choices = numpy.random.default_rng(seed).integers(3, size=len(days))
        pandas.DataFrame({"vote": choices}, days).to_csv(votes)
        out = tmp_path / "runs" / name
        apex("backtest", prices, "--votes", votes, "--out", out, settings=settings)
        return json.loads((out / "summary.json").read_text())["evidence"]

    return run


def joined(bars, size, **placing):
    how = {"Open": "first", "High": "max", "Low": "min", "Close": "last"}
    return bars.resample(size, **placing).agg(how).dropna()


def test_runs_that_finish_together_take_a_level_each(attempt, hours):
    days = joined(hours, "D")
    with ThreadPoolExecutor(12) as pool:
        found = list(pool.map(lambda seed: attempt(str(seed), days, seed), range(12)))
    assert sorted(each["looks"] for each in found) == list(range(1, 13))
    levels = [0.05 / (each["looks"] * (each["looks"] + 1)) for each in found]
    assert [each["level"] for each in found] == pytest.approx(levels)


def test_a_repeat_keeps_its_level_and_a_deleted_run_frees_none(attempt, hours, tmp_path):
    days = joined(hours, "D")
    assert [attempt(str(seed), days, seed)["looks"] for seed in range(3)] == [1, 2, 3]
    assert attempt("again", days, 1, "market.cost_bps=1")["looks"] == 2
    shutil.rmtree(tmp_path / "runs" / "0")
    assert attempt("next", days, 3)["looks"] == 4


def test_another_start_of_the_day_is_the_same_market(attempt, hours):
    assert attempt("midnight", hours, 1)["looks"] == 1
    assert attempt("evening", hours, 2, "data.day_start=17:00")["looks"] == 2
    assert attempt("noon", hours, 3, "data.day_start=11:00")["looks"] == 3
    mirrored = 1e4 / hours[["Open", "Close"]]
    assert attempt("other", mirrored, 4)["looks"] == 1


@pytest.mark.parametrize(
    "sizes", [("h", "D"), ("D", "h"), ("4h", "W"), ("W", "D"), ("D", "W"), ("h", "2h")]
)
@pytest.mark.parametrize("stamp", ["left", "right"])
def test_another_bar_size_is_the_same_market(apex, hours, tmp_path, sizes, stamp):
    brief = ["train.updates=50", "train.actors=1", "ensemble.seeds=1", "features.horizons=[]"]
    brief += ["features.window=2", "features.volatility_window=0", "actor.steps=4"]
    for number, size in enumerate(sizes, start=1):
        bars = joined(hours, size, label=stamp)
        bars.to_csv(tmp_path / "bars.csv")
        out = tmp_path / "runs" / size
        apex("train", tmp_path / "bars.csv", "--test", "2000-11:", "--out", out, settings=brief)
        assert json.loads((out / "summary.json").read_text())["evidence"]["looks"] == number


def test_a_look_that_an_older_summary_records_is_counted(attempt, hours, tmp_path):
    days = joined(hours, "D")
    attempt("old", days, 1)
    path = tmp_path / "runs" / "old" / "summary.json"
    summary = json.loads(path.read_text())
    changes = days["Close"].pct_change()[10::20]
    del summary["look"]["prices"]
    summary["look"]["probes"] = [[[int(day.timestamp()), each] for day, each in changes.items()]]
    path.write_text(json.dumps(summary))
    assert attempt("new", days, 2)["looks"] == 2
