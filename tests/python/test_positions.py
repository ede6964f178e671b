"""A user's own strategy, shorts, sizes and re-costing, through the command."""

import json
import os
import subprocess
from itertools import product

import numpy
import pandas
import pytest
from conftest import ROOT, refusal, run_apex
from prices import advised, stock

EXACT = ["market.fractional_above=0", "market.cost_bps=10"]


def basket(count=4, bars=400):
    return {f"S{i}": stock(seed=i, bars=bars) for i in range(count)}


def long_table(frames):
    return pandas.concat(frames, names=["Symbol"])


def column(frames, name):
    return pandas.DataFrame({symbol: frame[name] for symbol, frame in frames.items()})


def random_weights(frames, seed=0):
    """Each lasts a few bars. Together they never need all of the cash."""
    random, closes = numpy.random.default_rng(seed), column(frames, "Close")
    drawn = random.uniform(-0.9, 0.9, closes.shape) / closes.shape[1]
    drawn[random.random(closes.shape) < 0.1] = 0
    drawn[1:][random.random(drawn[1:].shape) < 0.6] = numpy.nan
    return pandas.DataFrame(drawn, closes.index, closes.columns).ffill()


def backtest(prices, *what, settings=()):
    out = prices.parent / f"test-{len(list(prices.parent.iterdir()))}"
    run_apex("backtest", prices, *what, "--out", out, settings=settings)
    equity = pandas.read_csv(out / "equity.csv", index_col="time")
    return equity, json.loads((out / "summary.json").read_text())


def refused(prices, positions, settings=()):
    out = prices.parent / "refused"
    return refusal("backtest", prices, "--positions", positions, "--out", out, settings=settings)


def test_equity_is_vectorbts(save, tmp_path):
    ours = {}
    for count, fill, rebalance in product([1, 5], ["close", "next_open", "next_close"], [0, 1]):
        frames = basket(count, 200)
        weights = random_weights(frames, seed=len(ours))
        if count == 1:
            weights = (weights * 1.4).clip(-1, 1)  # All in, the cost has to fit into the cash.
        settings = [*EXACT, f"market.fill={fill}", f"sizing.rebalance={rebalance}"]
        what = ["--positions", save(weights, "w.csv")]
        folder = tmp_path / f"{count} {fill} {rebalance}"
        ours[folder] = backtest(save(long_table(frames)), *what, settings=settings)[0]["equity"]

        folder.mkdir()
        orders = weights if rebalance else weights.where(weights != weights.shift())
        orders.shift(0 if fill == "close" else 1).to_parquet(folder / "orders")
        column(frames, "Close").to_parquet(folder / "close")
        column(frames, "Open" if fill == "next_open" else "Close").to_parquet(folder / "price")

    oracle = [ROOT / ".env-vectorbt/bin/python", ROOT / "tests/python/vectorbt_equity.py"]
    # Compiling would take longer than these few bars.
    subprocess.run([*oracle, *ours], env=os.environ | {"NUMBA_DISABLE_JIT": "1"}, check=True)
    for folder, equity in ours.items():
        theirs = pandas.read_parquet(folder / "equity")["equity"]
        # A test ends by selling everything.
        numpy.testing.assert_allclose(equity[:-1], theirs[:-1], rtol=1e-11, err_msg=folder.name)


def test_every_layout_and_format_gives_one_result(save, tmp_path):
    frames = basket()
    prices, weights = save(long_table(frames)), random_weights(frames).round(4)
    weights.iloc[:30] = numpy.nan  # As a rolling window leaves them.
    stacked = weights.stack().rename_axis(["time", "symbol"]).rename("position")
    weights.to_parquet(tmp_path / "wide.parquet")
    stacked.to_frame().to_parquet(tmp_path / "long.parquet")
    weights.to_excel(tmp_path / "wide.xlsx")
    changes = weights.where(weights != weights.shift())
    files = [
        save(weights, "wide.csv"),
        save(weights.rename(columns=str.lower)[::-1], "reversed.csv", date_format="%d.%m.%Y"),
        save(weights, "german.csv", sep=";", decimal=",", encoding="utf-8-sig"),
        save(stacked.sample(frac=1, random_state=1).reset_index(), "shuffled.csv"),
        save(changes.dropna(how="all"), "changes.csv"),
        *tmp_path.glob("*.parquet"),
        tmp_path / "wide.xlsx",
    ]
    results = [backtest(prices, "--positions", file)[0] for file in files]
    for file, result in zip(files, results, strict=True):
        pandas.testing.assert_frame_equal(result, results[0], obj=file.name)


def test_what_does_not_match_is_named(save):
    frames = basket()
    prices, weights = save(long_table(frames)), random_weights(frames)
    assert "ACME" in refused(prices, save(weights.rename(columns={"S1": "ACME"}), "w.csv"))
    assert "2019-03-31" in refused(prices, save(weights.resample("ME").last(), "w.csv"))
    assert "name none" in refused(prices, save(weights["S0"].rename("position"), "w.csv"))
    assert "half of it is 0.5" in refused(prices, save(100 * weights, "w.csv"))


def test_a_symbol_that_is_left_out_is_not_guessed_at(save):
    frames = basket()
    prices = save(long_table(frames))
    picks = (random_weights(frames)[::20] > 0) * 0.25
    picks = picks[picks.any(axis=1)]
    listed = save(
        picks[picks > 0].stack().rename_axis(["time", "symbol"]).rename("weight"), "w.csv"
    )
    assert advised(refused(prices, listed)) == "data.missing_positions=hold;"
    flat, _ = backtest(prices, "--positions", listed, settings=["data.missing_positions=flat"])
    assert flat.equals(backtest(prices, "--positions", save(picks, "all.csv"))[0])


@pytest.mark.parametrize("leak", ["sign", "size", "rank", "month"])
def test_weights_that_look_ahead_are_refused_until_they_are_shifted(save, leak):
    frames = basket(10, 1300)
    prices, closes = save(long_table(frames)), column(frames, "Close")
    bars = 21 if leak == "month" else 1
    ahead = closes.pct_change(bars).shift(-bars)
    weights = {"sign": numpy.sign(ahead), "size": 30 * ahead}.get(leak, ahead.rank(axis=1) > 7) / 10
    weights = weights[::bars].reindex(closes.index).ffill()
    assert f"shift({bars})" in refused(prices, save(weights, "w.csv"))
    _, summary = backtest(prices, "--positions", save(weights.shift(bars), "w.csv"))
    assert summary["verdict"] != "edge"


def test_a_short_can_ruin_the_account(save):
    frame = stock(bars=300)
    frame[["Open", "High", "Low", "Close"]] *= numpy.exp(0.005 * numpy.arange(300))[:, None]
    equity, summary = backtest(save(frame), "--positions", save(0 * frame["Close"] - 1, "w.csv"))
    assert "lost all of its capital" in summary["verdict_reason"]
    after = equity[equity["equity"] <= 0]
    assert (len(after) > 50, after["equity"].nunique(), after["position"].any()) == (True, 1, False)


def test_all_cash_earns_the_rate_while_symbols_join_and_leave(save):
    frames = basket(3, 800)
    frames |= {"S1": frames["S1"][200:], "S2": frames["S2"][:500]}
    prices = save(long_table(frames))
    for rebalance in (0, 5):
        settings = ["market.cash_rate=0.05", f"sizing.rebalance={rebalance}"]
        equity, summary = backtest(prices, "--policy", "long", settings=settings)
        assert summary["test"]["cash"]["cagr"] == pytest.approx(0.05)
    free = ["market.cost_bps=0", "market.fill=close", "sizing.rebalance=1", EXACT[0]]
    equity, _ = backtest(prices, "--policy", "long", settings=free)
    returns = column(frames, "Close").pct_change(fill_method=None).mean(axis=1)
    wrong = abs(equity["equity"].pct_change().to_numpy() - returns.to_numpy()) > 1e-12
    assert list(numpy.flatnonzero(wrong)) == [500]  # S2 was sold at its last close.


@pytest.mark.parametrize(
    ("count", "settings"),
    [
        (1, ["market.positions=[-1,-0.5,0,0.5,1]", "sizing.volatility=0.1"]),
        (1, ["market.style=intraday"]),
        (3, ["market.positions=[-1,0,1]", "market.borrow_rate=0.03"]),
        (3, ["sizing.rebalance=5", "sizing.volatility=0.3", "sizing.max_leverage=3"]),
    ],
)
def test_a_runs_targets_give_its_equity_and_other_costs_are_no_new_look(
    save, train, count, settings
):
    frames = basket(count, 900)
    frames[f"S{count - 1}"] = frames[f"S{count - 1}"][(count - 1) * 300 :]
    prices = save(long_table(frames))
    walks = ["walk.mode=rolling", "walk.train_days=400", "walk.test_days=300"]
    run, summary = train(prices, *settings, *walks)
    own = pandas.read_csv(run / "equity.csv", index_col="time")
    assert summary["test"]["strategy"]["trades"] > 10
    record = run / ("symbol_equity.csv" if count > 1 else "equity.csv")
    fed_back, again = backtest(prices, "--positions", record, settings=settings)
    assert fed_back.equals(own)

    _, dearer = backtest(prices, "--run", run, settings=["market.cost_bps=25"])
    assert [again["evidence"]["looks"], dearer["evidence"]["looks"]] == [1, 1]
    assert dearer["test"]["strategy"]["total_return"] == pytest.approx(
        summary["costs"][-1]["total_return"]
    )
    assert summary["costs"][-1]["total_return"] < summary["costs"][0]["total_return"]
    other = ["backtest", prices, "--run", run, "--out", run.parent / "other"]
    assert "another look" in refusal(*other, settings=["sizing.rebalance=7"])


def test_agents_learn_to_go_short_unless_borrowing_is_dear(apex, tmp_path):
    apex("synth", "--bars", 4000, "--out", tmp_path / "p.csv")
    best = pandas.read_csv(tmp_path / "p.csv", index_col="Date")["Best"]
    targets = {}
    for rate in (0, 4):
        settings = ["market.positions=[-1,0,1]", f"market.borrow_rate={rate}", "train.updates=1000"]
        apex("train", tmp_path / "p.csv", "--out", tmp_path / str(rate), settings=settings)
        targets[rate] = pandas.read_csv(tmp_path / str(rate) / "equity.csv", index_col="time")[
            "target"
        ]
    assert (targets[0] == 2 * best[targets[0].index] - 1).mean() > 0.85
    assert (targets[4] < 0).mean() < 0.02
    assert (targets[4] > 0).mean() > 0.3
