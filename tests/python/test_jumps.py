"""No result is built on a raw split or a bad quote, and real moves need no setting."""

import pandas
import pytest
from conftest import finish, refusal, run_apex
from prices import PRICES, advised, held, scaled, stock, total_return, with_raw_split

ROW, DATE = 150, "2019-07-31"
FAULTS = {
    "2 for 1": lambda frame: with_raw_split(frame, ROW, 2),
    "3 for 2": lambda frame: with_raw_split(frame, ROW, 1.5),
    "5 for 4": lambda frame: with_raw_split(frame, ROW, 1.25),
    "1 for 10": lambda frame: with_raw_split(frame, ROW, 0.1),
    "pence for pounds": lambda frame: scaled(frame, [ROW], 100),
    "three bars off by a fifth": lambda frame: scaled(frame, slice(ROW, ROW + 3), 0.8),
    "a bad close": lambda frame: scaled(frame, [ROW], 0.1, ["Close", "Low"]),
    "a bad open": lambda frame: scaled(frame, [ROW], 0.01, ["Open", "Low"]),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_refused_by_date_and_its_advice_gives_the_true_return(save, fault):
    true = stock(1)
    path = save(FAULTS[fault](true))
    message = refusal("backtest", path, "--policy=buy_and_hold", "--out", path.parent / "out")
    assert DATE in message
    for setting in [advised(message), "data.jumps=split,drop"]:
        assert total_return(path, settings=[setting]) == pytest.approx(held(true), abs=1e-4)
    assert total_return(path, settings=["data.jumps=keep"]) == pytest.approx(
        held(FAULTS[fault](true))
    )
    total_return(path, settings=["split.test=2019-09:"])


def test_nearly_all_raw_splits_are_found_and_named_at_once(save):
    frames = [
        with_raw_split(stock(seed, volatility=0.02), ROW, 2 + seed % 3).assign(Symbol=f"O'{seed}")
        for seed in range(100)
    ]
    path = save(pandas.concat(frames))
    message = refusal("inspect", path)
    assert message.count("like a raw split") >= 98
    run_apex("inspect", path, settings=[advised(message)])


def test_a_split_between_sessions_is_not_excused_by_the_busy_open(save):
    days = pandas.bdate_range("2020-01-06", periods=60)
    times = [day + pandas.Timedelta(minutes=570 + 5 * i) for day in days for i in range(78)]
    true = stock(1, times=pandas.DatetimeIndex(times), volatility=0.002)
    true = scaled(
        scaled(true, slice(0, None, 78), 12, ["Volume"]), slice(0, None, 78), 1.01, "High"
    )
    assert "2:1" in refusal("inspect", save(with_raw_split(true, 78 * 45, 2)))


@pytest.mark.parametrize("factor", [0.5, 0.65, 1.35, 1.5])
def test_a_gap_on_heavy_volume_is_a_real_move(save, factor):
    for seed in range(10):
        news = scaled(scaled(stock(seed), slice(ROW, None), factor), [ROW], 8, ["Volume"])
        assert total_return(save(news)) == pytest.approx(held(news))


@pytest.mark.parametrize("factor", [0.5, 100])
def test_a_signal_is_withheld_after_a_jump_in_the_last_bars(train, save, factor):
    frames = [stock(seed).assign(Symbol=name) for seed, name in enumerate("AB")]
    run, _ = train(save(pandas.concat(frames)))
    for rows in [slice(-1, None), slice(-3, None), slice(-3, -2)]:
        path = save(pandas.concat([frames[0], scaled(frames[1], rows, factor)]))
        command = ["signal", path, "--model", run / "model.apex"]
        assert "No advice  B: " in run_apex(*command)
        for holding in [[], ["--position=1"]]:
            message = refusal(*command, *holding, settings=["data.symbol=B"])
            assert "no sign of news" in message
            assert "--test" not in message


def test_closes_alone_show_a_split_too(save):
    assert DATE in refusal("inspect", save(with_raw_split(stock(1), ROW, 2)[["Close"]]))


def test_contracts_that_follow_each_other_are_one_series(save):
    true = stock()
    rolled = true.assign(Symbol=[f"ZQ{'HMUZ'[i // 63 % 4]}{19 + i // 252}" for i in range(400)])
    assert total_return(save(rolled)) == pytest.approx(held(true))
    files = [save(part[PRICES], f"{name}.csv") for name, part in rolled.groupby("Symbol")]
    assert total_return(*files) == pytest.approx(held(true))
    assert total_return(save(rolled), settings=["data.join=false"]) != pytest.approx(held(true))


def test_a_renaming_is_joined_in_a_basket_and_strangers_are_not(save):
    other, renamed = stock(1), stock(2)
    names = ["OLD"] * 200 + ["NEW"] * 200
    table = pandas.concat([other.assign(Symbol="A"), renamed.assign(Symbol=names)])
    assert total_return(save(table)) == pytest.approx((held(other) + held(renamed)) / 2)
    strangers = scaled(renamed, slice(200, None), 3).assign(Symbol=names)
    assert "symbol      OLD" in run_apex("inspect", save(strangers))


def test_a_future_may_be_below_zero(save, tmp_path):
    future = stock(3, 900)
    future[PRICES] -= future["Close"].median() + 0.00005
    path, point = save(future), "market.point_value=10"
    assert "market.point_value" in refusal("inspect", path)
    profit = 10 * (future["Close"].iloc[-1] - future["Open"].iloc[1])
    assert 1e6 * total_return(path, settings=[point]) == pytest.approx(profit)
    brief = [point, "train.updates=200", "ensemble.seeds=2", "features.open_profit=true"]
    assert "diverged" not in finish(["train", path, "--out", tmp_path / "run"], brief, 0).stderr
