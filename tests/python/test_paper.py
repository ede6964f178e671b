"""`apex paper` decides as one longer run would, and `apex signal --account` gives its orders."""

import io
import json
import random
import shutil
import subprocess
import time

import pandas
import pytest
from conftest import PROGRAMS, QUICK, refusal
from prices import scaled, stock

WALKS = [
    "walk.mode=rolling",
    "walk.train_days=400",
    "walk.validation_days=150",
    "walk.test_days=120",
]
TESTED = 520


def write(path, frames, bars):
    end = next(iter(frames.values())).index[bars - 1]
    pandas.concat({name: frame[:end] for name, frame in frames.items()}, names=["Symbol"]).to_csv(
        path
    )
    return path


def record(folder):
    file = folder / "symbol_equity.csv"
    frame = pandas.read_csv(file if file.exists() else folder / "equity.csv")
    return frame.set_index([key for key in ("time", "symbol") if key in frame]).sort_index()


def files_of(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()}


@pytest.mark.parametrize(
    ("count", "extra"),
    [
        (
            1,
            [
                "market.positions=[-1,-0.5,0,0.5,1]",
                "sizing.volatility=0.1",
                "market.cash_rate=0.03",
            ],
        ),
        (1, ["market.style=intraday"]),
        (1, ["features.open_profit=true"]),
        (1, ["search.over=features.window=[2,9,30]"]),
        (3, ["market.positions=[-1,0,1]", "sizing.rebalance=5"]),
    ],
)
def test_in_steps_or_at_once_it_is_the_longer_run(apex, tmp_path, count, extra):
    frames = {f"S{i}": stock(seed=i, bars=700) for i in range(count)}
    if count > 1:
        frames["S1"] = frames["S1"].drop(frames["S1"].index[[530, 531, 600]])  # Holidays.
    prices, settings = tmp_path / "p.csv", [*QUICK, *WALKS, *extra]
    steps, at_once, whole = tmp_path / "a/steps", tmp_path / "a/at once", tmp_path / "b/whole"
    apex("train", write(prices, frames, TESTED), "--out", steps, settings=settings)
    shutil.copytree(steps, at_once)
    journal = b""
    for bars in [TESTED, 521, 522, 531, 532, 533, *range(558, 564), 650, 700]:
        apex("paper", write(prices, frames, bars), "--run", steps)
        earlier, journal = journal, (steps / "paper/equity.csv").read_bytes()
        assert journal.startswith(earlier)
    apex("paper", prices, "--run", at_once)
    apex("train", prices, "--out", whole, settings=settings)

    ours, theirs = record(steps / "paper"), record(whole)
    assert ours["target"].diff().abs().sum() > 10
    assert ours["target"].equals(theirs["target"][ours.index])
    pandas.testing.assert_frame_equal(ours[:-count], theirs.loc[ours.index[:-count]])
    before = files_of(steps / "paper")
    for name in ("equity.csv", "trades.csv"):
        assert before[name] == files_of(at_once / "paper")[name]
    assert json.loads(before["summary.json"])["walks_trained"] == 2
    assert "no new bars" in apex("paper", prices, "--run", steps)
    assert files_of(steps / "paper") == before


def test_kills_and_a_dividend_lose_nothing_and_a_real_change_is_named(apex, tmp_path):
    frame, prices = stock(bars=1040), tmp_path / "p.csv"
    settings = [*QUICK, *WALKS, "market.fractional_above=0"]
    run, whole = tmp_path / "a/run", tmp_path / "b/whole"
    apex("train", write(prices, {"S": frame}, TESTED), "--out", run, settings=settings)
    draw = random.Random(1)
    for bars in range(560, 1041, 40):
        # A vendor's adjusted prices all shrink with each new dividend.
        write(prices, {"S": scaled(frame, slice(None), 0.97) if bars > 800 else frame}, bars)
        with subprocess.Popen([PROGRAMS / "apex", "paper", prices, "--run", run]) as process:
            time.sleep(draw.uniform(0, 0.3) ** 2 * 4)
            process.kill()
        assert "changed" not in apex("paper", prices, "--run", run)
    apex("train", prices, "--out", whole, settings=settings)
    ours = record(run / "paper")[:-1]
    pandas.testing.assert_frame_equal(ours, record(whole).loc[ours.index], rtol=1e-5)

    journal = (run / "paper/equity.csv").read_bytes()
    write(prices, {"S": scaled(frame, [1000], 1.02)}, 1040)
    assert f"on {frame.index[1000]:%Y-%m-%d}" in apex("paper", prices, "--run", run)
    assert (run / "paper/equity.csv").read_bytes() == journal
    assert "changed" not in apex("paper", prices, "--run", run)
    assert "or later" in refusal("paper", write(prices, {"S": frame}, 900), "--run", run)
    assert "what was tested" in refusal("paper", prices, "--run", run, settings=["train.seed=2"])


def test_it_says_when_the_edge_has_gone(apex, tmp_path):
    made = pandas.read_csv(io.StringIO(apex("synth", "--bars", 5000)), index_col="Date")["Close"]
    returns = made.pct_change().fillna(0)
    returns[4000::2] *= -1  # What went on now turns back.
    settings = ["market.fill=close", "train.updates=1000"]
    made[:4000].to_csv(tmp_path / "p.csv")
    apex("train", tmp_path / "p.csv", "--out", tmp_path / "same", settings=settings)
    shutil.copytree(tmp_path / "same", tmp_path / "gone")
    found = {}
    for name, closes in (("same", made), ("gone", made.iloc[0] * (1 + returns).cumprod())):
        closes.to_csv(tmp_path / "p.csv")
        apex("paper", tmp_path / "p.csv", "--run", tmp_path / name)
        found[name] = json.loads((tmp_path / name / "paper/summary.json").read_text())
    assert (found["same"]["left_range"], found["same"]["verdict"]) == (None, "edge")
    assert (found["gone"]["left_range"]["side"], found["gone"]["verdict"]) == ("below", "no_edge")


def test_an_accounts_orders_are_the_simulators(apex, train, tmp_path):
    frames, prices = {f"S{i}": stock(seed=i, bars=600) for i in range(4)}, tmp_path / "p.csv"
    sizing = ["market.positions=[-1,0,1]", "sizing.volatility=0.1", "sizing.rebalance=1"]
    run, _ = train(write(prices, frames, 600), *sizing, "market.fill=close")
    first_day = pandas.read_csv(run / "equity.csv")["time"][0]
    trades = pandas.read_csv(run / "trades.csv").query("entry_time == @first_day")
    write(prices, frames, frames["S0"].index.get_loc(first_day) + 1)
    ask = ["signal", prices, "--model", run / "model.apex", "--account", tmp_path / "account"]

    (tmp_path / "account").write_text("Symbol,Units\r\nCASH,1000000\r\n=OLD,5\r\n", "utf-8-sig")
    answer = json.loads(apex(*ask, "--json"))
    orders = {each["symbol"]: each["order"] for each in answer["signals"] if each["order"]}
    assert {name: order > 0 for name, order in orders.items()} == {
        trade.symbol: trade.side == "long" for trade in trades.itertuples()
    }
    for each in answer["signals"]:
        assert each["order"] == int(each["weight"] * 1e6 / 4 / each["close"])
    assert (len(orders) > 1, answer["unpriced"]) == (True, [{"symbol": "=OLD", "units": 5}])
    assert "=OLD" in apex(*ask)
    assert "'=OLD" in apex(*ask, "--csv")

    # Once the orders are filled, hardly anything is left to do.
    (tmp_path / "account").write_text(
        json.dumps({"cash": answer["cash_after"], "holdings": orders})
    )
    assert pandas.read_csv(io.StringIO(apex(*ask, "--csv")))["order"].abs().max() <= 1
    for text, words in [
        ("S0,5", "line for the cash"),
        ("cash,1,000", "line 1"),
        ("cash,0", "no equity"),
    ]:
        (tmp_path / "account").write_text(text)
        assert words in refusal(*ask)
