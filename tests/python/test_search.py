"""`apex search` and `apex compare`."""

import json
import os
import signal
import subprocess
import time

import numpy
import pandas
import pytest
from conftest import PROGRAMS, QUICK, refusal

SMALL = ["train.updates=500", "train.actors=1", "ensemble.seeds=3", "market.fill=close"]


def with_columns(bars=3000, seed=0):
    """Of ten columns, x6 alone says something about the next return."""
    random = numpy.random.default_rng(seed)
    days = pandas.bdate_range("2000-01-03", periods=bars, name="Date")
    frame = pandas.DataFrame(random.normal(size=(bars, 10)), days).add_prefix("x").round(4)
    returns = 0.01 * (random.normal(size=bars) + 0.25 * frame["x6"].shift().fillna(0))
    return frame.assign(Close=100 * numpy.exp(returns.cumsum()))


def summary_of(folder):
    return json.loads((folder / "summary.json").read_text())


@pytest.mark.parametrize("finalists", [10, 2])
def test_the_useful_column_wins_and_is_one_look(apex, save, tmp_path, finalists):
    prices, columns = save(with_columns()), ",".join(f"x{i}" for i in range(10))
    over = ["--over", f"features.columns=[{columns}]", "--out", tmp_path / "run"]
    text = apex("search", prices, *over, settings=[*SMALL, f"search.finalists={finalists}"])
    summary = summary_of(tmp_path / "run")
    search = summary["search"]
    assert search["chosen"] == {"features.columns": ["x6"]}
    assert sum(each["final_score"] is not None for each in search["tries"]) == finalists
    assert search["overfitting_probability"] < 0.1
    assert (summary["verdict"], summary["evidence"]["looks"]) == ("edge", 1)
    assert summary["importance"][0]["input"] == "x6"
    assert summary["importance"][0]["importance"] > 0.8
    assert "7 (chosen)" in text
    config = ["--config", tmp_path / "run" / "settings.toml", "--json"]
    advice = json.loads(apex("signal", prices, "--model", tmp_path / "run" / "model.apex", *config))
    assert "x6" in advice["inputs"]


def test_later_prices_change_no_earlier_choice(apex, save, tmp_path):
    frame, walks = (
        with_columns(1500),
        ["walk.mode=rolling", "walk.train_days=700", "walk.test_days=400"],
    )
    other = frame.copy()
    other.iloc[-100:, -1] *= numpy.exp(numpy.random.default_rng(1).normal(0, 0.01, 100).cumsum())
    over = ["--over", "features.window=[1,5,150]", "--over", "train.seed=[1,2]", "--test", "2003:"]
    for name, prices in (("a", frame), ("b", other)):
        apex("search", save(prices), *over, "--out", tmp_path / name, settings=SMALL + walks)
    a, b = summary_of(tmp_path / "a"), summary_of(tmp_path / "b")
    assert a["test"]["buy_and_hold"] != b["test"]["buy_and_hold"]
    assert a["search"] == b["search"]
    assert [walk["chosen"] for walk in a["walks"]] == [walk["chosen"] for walk in b["walks"]]
    assert (tmp_path / "a/model.apex").read_bytes() == (tmp_path / "b/model.apex").read_bytes()


def test_a_killed_search_resumes_to_equal_bytes(apex, save, tmp_path):
    prices = save(with_columns(1500))
    over = ["--over", "features.window=[1,2,3,4,5,6]", "--over", "train.l1=[0,0.03,0.1]"]
    command = ["search", prices, *over, "--tries", "12", *(f"--set={each}" for each in SMALL)]
    apex(*command, "--out", tmp_path / "whole", "--set=train.group_size=1")
    killed = tmp_path / "killed"
    with subprocess.Popen([PROGRAMS / "apex", *command, "--out", killed]) as process:
        while len(list(killed.glob("checkpoints/*.done"))) < 2 and process.poll() is None:
            time.sleep(0.005)
        os.kill(process.pid, signal.SIGKILL)
    assert not (killed / "summary.json").exists()
    apex("search", "--resume", killed)
    assert len(summary_of(killed)["search"]["tries"]) == 12
    assert summary_of(killed)["search"] == summary_of(tmp_path / "whole")["search"]
    assert (killed / "model.apex").read_bytes() == (tmp_path / "whole/model.apex").read_bytes()


def test_a_try_that_diverges_loses_and_methods_can_be_tried(apex, save, tmp_path):
    over = ["--over", "train.learning_rate=[1e30,0.005]", "--over", "train.method=[plain,recipes]"]
    apex("search", save(with_columns(900)), *over, "--out", tmp_path / "run", settings=QUICK)
    search = summary_of(tmp_path / "run")["search"]
    assert [each["score"] is None for each in search["tries"]] == [True, True, False, False]
    assert search["chosen"]["train.learning_rate"] == 0.005


@pytest.mark.parametrize(
    ("over", "words"),
    [
        ("market.cost_bps=[0,5]", "cannot be searched"),
        ("features.windw=[1,2]", "did you mean features.window"),
        ("features.window=[1,many]", "must be a whole number"),
        ("features.window", "a list of values"),
        ("train.n_step=[1,99]", "cannot exceed actor.steps"),
    ],
)
def test_bad_lists_are_refused_and_leave_nothing(sp500, tmp_path, over, words):
    assert words in refusal("search", sp500, "--over", over, "--out", tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_compare_shows_only_the_settings_that_differ(apex, sp500, tmp_path):
    for cost in (1, 7):
        out = tmp_path / f"at-{cost}"
        apex(
            "backtest",
            sp500,
            "--policy=momentum",
            "--out",
            out,
            settings=[f"market.cost_bps={cost}"],
        )
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken" / "settings.toml").touch()
    listed = json.loads(apex("compare", tmp_path, "--json"))
    assert [run["settings"] for run in listed["runs"]] == [{"market.cost_bps": n} for n in (1, 7)]
    assert (
        listed["runs"][1]["sharpe"] == summary_of(tmp_path / "at-7")["test"]["strategy"]["sharpe"]
    )
    assert "broken holds no finished run" in apex("compare", tmp_path)
