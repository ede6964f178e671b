"""Rows that are not bars, and the settings that choose among rows and symbols."""

import json

import numpy
import pandas
import pytest
from conftest import refusal
from prices import advised, held, holding, inspected, scaled, stock, total_return


def bars(path, *settings):
    return [each["bars"] for each in inspected(path, *settings)["series"]]


@pytest.mark.parametrize(
    ("size", "later"), [("B", "16h"), ("W-MON", "4D"), ("W-SUN", "5D"), ("MS", "17D")]
)
@pytest.mark.parametrize("after", [99, 60])
def test_a_live_quote_is_no_bar(save, size, later, after):
    true = stock(times=pandas.date_range("2010-01-04", periods=100, freq=size))
    quote = scaled(true.iloc[[after]], [0], 1.03)
    quote.index += pandas.Timedelta(later)
    path = save(pandas.concat([true, quote]).sort_index())
    assert bars(path) == [100]
    assert total_return(path) == pytest.approx(held(true))


def test_weeks_that_end_early_are_bars(save):
    ends = pandas.date_range("2010-01-08", periods=100, freq="W-FRI")
    ends -= pandas.to_timedelta(numpy.where(numpy.arange(100) % 9 == 0, 1, 0), "D")
    assert bars(save(stock(times=ends))) == [100]


@pytest.mark.parametrize("size", ["h", "10min"])
@pytest.mark.parametrize("order", ["as written", "newest first", "sorted"])
def test_the_repeated_autumn_hour_holds_real_bars(save, size, order):
    times = pandas.date_range("2023-10-28", periods=300, freq=size, tz="Europe/Berlin")
    true = stock(times=times.tz_localize(None), volatility=0.002)
    arranged = {"newest first": true[::-1], "sorted": true.sort_index(kind="stable")}
    zoned = holding(save(true.set_index(times).rename_axis("Date")))["test"]["strategy"]
    assert holding(save(arranged.get(order, true)))["test"]["strategy"] == zoned


def test_rows_of_another_series_get_advice_that_leaves_them_out(save):
    true = stock().assign(Series="EQ")
    warrants = scaled(true[50:90], slice(None), 0.1).assign(Series="W1")
    path = save(pandas.concat([warrants, true]).sort_index(kind="stable"))
    message = refusal("inspect", path)
    assert "data.duplicates" not in message
    assert total_return(path, settings=[advised(message)]) == pytest.approx(held(true))


def test_symbols_in_a_column_of_no_known_name_are_all_kept(save):
    table = pandas.concat([stock(seed).assign(gvkey=1000 + seed) for seed in range(5)])
    path = save(table)
    assert bars(path, advised(refusal("inspect", path))) == [400] * 5
    assert "data.duplicates" not in refusal("inspect", save(table.drop(columns="gvkey")))


@pytest.mark.parametrize("zone", ["America/New_York", "UTC", "Asia/Tokyo"])
def test_a_weekend_stub_is_no_trading_day(save, zone):
    hours = pandas.date_range("2021-01-03 17:00", "2021-12-31 16:00", freq="h", tz="US/Eastern")
    session = (hours.tz_localize(None) + pandas.Timedelta("7h")).dayofweek < 5
    times = hours[session].tz_convert(zone).tz_localize(None)
    summary = holding(
        save(stock(times=times, volatility=0.002)), settings=["market.style=intraday"]
    )
    assert summary["test"]["bars"] == 52 * 5
    assert "a day starts at" in summary["market"]["fill_note"]


def test_symbols_can_be_chosen_and_excluded(save):
    frames = {name: stock(seed) for seed, name in enumerate("ABC")}
    files = [save(frame, f"{name}.csv") for name, frame in frames.items()]
    table = save(pandas.concat(frame.assign(Symbol=name) for name, frame in frames.items()))
    expected = pytest.approx((held(frames["A"]) + held(frames["C"])) / 2)
    for setting in ["data.symbols=a,C", "data.exclude=B"]:
        assert total_return(table, settings=[setting]) == expected
        assert total_return(*files, settings=[setting]) == expected
    assert "names A, B, C" in refusal("inspect", table, settings=["data.symbols=A,Z"])


def test_each_symbol_keeps_its_own_fill_in_a_model(apex, save, tmp_path):
    opens_late = scaled(stock(2, 600), slice(300), 0, ["Open"])
    files = [save(stock(1, 600), "A.csv"), save(opens_late, "B.csv")]
    run, model = tmp_path / "run", tmp_path / "run" / "model.apex"
    apex("train", *files, "--out", run, settings=["train.updates=300", "train.l1=0"])
    signals = json.loads(apex("signal", *files, "--model", model, "--json"))["signals"]
    assert [each["fill"] for each in signals] == ["next_open", "next_close"]
    apex("backtest", *files, "--model", model, "--out", tmp_path / "again")
    assert (tmp_path / "again/trades.csv").read_text() == (run / "trades.csv").read_text()


def test_gaps_get_one_line_for_all_symbols(save):
    frames = [
        stock(seed).drop(stock().index[50:60]).assign(Symbol=f"S{seed}") for seed in range(30)
    ]
    (line,) = holding(save(pandas.concat(frames)))["data"]["suspicious"]
    assert line.startswith("gaps longer than a holiday: 30, on 2019-03-27, in S0, ")


def test_added_rows_do_not_change_how_earlier_ones_are_read(save):
    true = stock(bars=900)
    filled = true[600:].asfreq("D", method="ffill")
    early = pandas.concat([true[:300], true[[False] * 299 + [True] + [False] * 600], true[301:600]])
    early.index = true.index[:600]
    assert bars(save(early)) == [600]
    span = f"split.test=:{early.index[-1]:%F}"
    longer = save(pandas.concat([early, filled]))
    assert holding(longer, settings=[span])["test"]["bars"] == 600
    assert bars(longer)[0] < 905


DAMAGE = {
    "a mistyped price": lambda lines: lines[50].replace(",", ",x", 1),
    "a mistyped date": lambda lines: "2019-02-30" + lines[50][10:],
    "no date": lambda lines: "soon" + lines[50][10:],
    "a short row": lambda lines: lines[50].rsplit(",", 1)[0] + ",1,2",
    "a stray quote": lambda lines: lines[50].replace(",", ',"', 1),
    "a negative price": lambda lines: lines[50].replace(",", ",-"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_refusal_of_damage_names_a_setting_that_overrides_it(save, damage):
    path = save(stock())
    lines = path.read_text().splitlines()
    lines[50] = DAMAGE[damage](lines)
    path.write_text("\n".join(lines))
    message = refusal("inspect", path)
    assert "line 51" in message
    assert bars(path, advised(message).rstrip(".")) == [399]


def test_interpolated_weekends_can_be_accepted(save):
    path = save(stock().asfreq("D").interpolate())
    assert bars(path, advised(refusal("inspect", path))) == [560]
