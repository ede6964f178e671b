"""A signal follows from the day before's, and is withheld where the prices cannot bear one."""

import json

import pandas
import pytest
from conftest import QUICK, refusal, run_apex

TRAINED_ROWS = 700


@pytest.fixture(scope="module")
def basket(tmp_path_factory):
    """A long table of four symbols, and a run on its first rows."""
    folder = tmp_path_factory.mktemp("basket")
    frames = []
    for seed, symbol in enumerate("ABCD"):
        path = folder / f"{symbol}.csv"
        run_apex("synth", "--bars", TRAINED_ROWS + 12, "--seed", seed, "--out", path)
        frames.append(pandas.read_csv(path).assign(Symbol=symbol).drop(columns="Adj Close"))
    table = pandas.concat(frames)
    table[table.index < TRAINED_ROWS].to_csv(folder / "table.csv", index=False)
    settings = [*QUICK, "ensemble.threshold=1"]
    text = run_apex(
        "train", folder / "table.csv", "--refit", "--out", folder / "run", settings=settings
    )
    return table, folder / "run", text


def signal_command(table, model, tmp_path):
    table.to_csv(tmp_path / "now.csv", index=False)
    return "signal", tmp_path / "now.csv", "--model", model


def signals(table, model, tmp_path):
    found = json.loads(run_apex(*signal_command(table, model, tmp_path), "--json"))["signals"]
    return {each["symbol"]: each for each in found}


def test_a_refit_starts_flat_and_decides_as_its_back_test_does(basket, tmp_path):
    table, run, _ = basket
    model, held, decided = run / "refit.apex", dict.fromkeys("ABCD", 0), []
    for rows in range(TRAINED_ROWS, TRAINED_ROWS + 13):
        today = signals(table[table.index < rows], model, tmp_path)
        assert {symbol: each["held"] for symbol, each in today.items()} == held
        held = {symbol: each["position"] for symbol, each in today.items()}
        decided.append(list(held.values()))
    run_apex("backtest", tmp_path / "now.csv", "--model", model, "--out", tmp_path / "after")
    record = pandas.read_csv(tmp_path / "after" / "symbol_equity.csv")
    assert record.pivot(index="time", columns="symbol")["target"].to_numpy().tolist() == decided
    assert len({tuple(day) for day in decided}) > 2
    summary = json.loads((tmp_path / "after" / "summary.json").read_text())
    assert not summary["test"]["overlaps_training"]


def test_advice_is_given_for_each_holding_in_one_table(basket, tmp_path):
    table, run, _ = basket
    found = signals(table, run / "model.apex", tmp_path)
    command = signal_command(table, run / "model.apex", tmp_path)
    for symbol, each in found.items():
        for position, key in enumerate(["if_out", "if_long"]):
            stated = [f"--position={position}", f"--set=data.symbol={symbol}", "--json"]
            assert json.loads(run_apex(*command, *stated))["action"] == each[key]
    lines = run_apex(*command).splitlines()
    assert "If out" in lines[0]
    assert [line.split()[0] for line in lines[1:5]] == list("ABCD")


def test_the_run_says_how_its_refit_differs(basket, tmp_path):
    _, run, text = basket
    summary = json.loads((run / "summary.json").read_text())
    span = f"{summary['test']['first']}:"
    command = [run.parent / "table.csv", "--model", run / "refit.apex", "--test", span]
    run_apex("backtest", *command, "--out", tmp_path / "seen")
    own = json.loads((tmp_path / "seen" / "summary.json").read_text())["test"]["strategy"]
    assert summary["refit"]["trades"] == own["trades"]
    assert summary["refit"]["exposure"] == pytest.approx(own["exposure"])
    assert f"in the market {own['exposure']:.1%} of the time, with {own['trades']} trades" in text


def test_a_symbol_that_has_ended_gets_no_advice(basket, tmp_path):
    table, run, _ = basket
    ended = table[(table["Symbol"] != "B") | (table.index < TRAINED_ROWS - 10)]
    found = signals(ended, run / "model.apex", tmp_path)
    assert [each["position"] is None for each in found.values()] == [False, True, False, False]
    assert "its prices end on" in found["B"]["refusal"]


def test_prices_that_end_before_the_training_did_are_refused(basket, tmp_path):
    table, run, _ = basket
    stale = table[table.index < TRAINED_ROWS - 1]
    assert "before the model's training" in refusal(
        *signal_command(stale, run / "refit.apex", tmp_path)
    )


def test_half_a_trading_day_gets_no_advice(train, tmp_path):
    run_apex("synth", "--bars", 24 * 300, "--minutes", 60, "--out", tmp_path / "hours.csv")
    run, _ = train(tmp_path / "hours.csv", "market.style=intraday")
    hours = pandas.read_csv(tmp_path / "hours.csv")
    assert "the trading day after" in run_apex(*signal_command(hours, run / "model.apex", tmp_path))
    command = signal_command(hours[:-9], run / "model.apex", tmp_path)
    assert "unfinished" in refusal(*command)
    assert "the trading day after" in run_apex(*command, "--closed-early")


def test_the_runs_own_settings_file_changes_no_signal(apex, train, tmp_path):
    prices = tmp_path / "prices.csv"
    apex("synth", "--bars", 900, "--out", prices)
    run, _ = train(prices, "train.seed=7", "market.style=intraday")
    command = ("signal", prices, "--model", run / "model.apex", "--json")
    assert apex(*command, "--config", run / "settings.toml") == apex(*command)
