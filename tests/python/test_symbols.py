import json

import pandas
import pytest


@pytest.fixture
def table(apex, tmp_path):
    """A long table. CCC is listed late, and DDD is gone before the test."""
    frames = []
    for seed, (symbol, rows) in enumerate(
        [
            ("AAA", slice(None)),
            ("=BBB", slice(None)),
            ("CCC", slice(1050, None)),
            ("DDD", slice(700)),
        ]
    ):
        path = tmp_path / f"{symbol}.csv"
        volatility = 0.005 * (1 + seed)
        apex("synth", "--bars", 1400, "--seed", seed, "--volatility", volatility, "--out", path)
        frame = pandas.read_csv(path, dtype=str)[rows]
        frame.to_csv(path, index=False)
        frames.append(frame.assign(Symbol=symbol))
    table = pandas.concat(frames).sort_values("Date", kind="stable")
    table.to_csv(tmp_path / "table.csv", index=False)
    return table


def test_the_portfolio_is_the_sum_of_each_symbols_own_back_test(apex, train, table, tmp_path):
    run, summary = train(tmp_path / "table.csv")
    assert [each["symbol"] for each in summary["symbols"]] == ["=BBB", "AAA", "CCC"]
    assert summary["data"]["untested"] == ["DDD"]
    curves = []
    for each in summary["symbols"]:
        alone = tmp_path / f"alone{len(curves)}"
        command = [tmp_path / f"{each['symbol']}.csv", "--model", run / "model.apex"]
        apex("backtest", *command, "--out", alone, settings=[f"market.capital={1e6 / 3}"])
        own = json.loads((alone / "summary.json").read_text())["test"]
        assert (each["strategy"], each["buy_and_hold"]) == (own["strategy"], own["buy_and_hold"])
        curves.append(pandas.read_csv(alone / "equity.csv", index_col="time")["equity"])
    expected = pandas.concat(curves, axis=1).sort_index().fillna(1e6 / 3).sum(axis=1)
    assert list(pandas.read_csv(run / "equity.csv")["equity"]) == pytest.approx(list(expected))
    trades = pandas.read_csv(run / "trades.csv")
    assert len(trades) == summary["test"]["strategy"]["trades"] > 50
    assert trades["profit"].sum() == pytest.approx(summary["test"]["strategy"]["profit"])
    assert set(trades["symbol"]) == {"'=BBB", "AAA", "CCC"}

    signals = json.loads(
        apex("signal", tmp_path / "table.csv", "--model", run / "model.apex", "--json")
    )["signals"]
    last = pandas.read_csv(run / "symbol_equity.csv").groupby("symbol", sort=False).last()
    assert [each["symbol"] for each in signals] == ["=BBB", "AAA", "CCC", "DDD"]
    assert [each["position"] for each in signals] == [*last["target"], None]


def test_a_position_carried_into_the_last_walk_is_found_by_a_lone_file(apex, tmp_path):
    files = [tmp_path / f"{name}.csv" for name in "AB"]
    for seed, path in enumerate(files):
        rising = ["--pattern", "none", "--drift", 0.01, "--seed", seed]
        apex("synth", "--bars", 702, *rising, "--out", path)
    walks = ["walk.mode=rolling", "walk.train_days=300", "walk.validation_days=120"]
    brief = ["walk.test_days=100", "train.updates=300", "ensemble.seeds=1", "train.actors=1"]
    apex("train", *files, "--out", tmp_path / "run", settings=walks + brief)
    # The file ends on the last walk's first bar, so nothing but the model can say that it is long.
    files[0].write_text("".join(files[0].read_text().splitlines(keepends=True)[:702]))
    signal = json.loads(apex("signal", files[0], "--model", tmp_path / "run/model.apex", "--json"))
    assert (signal["replayed_from"], signal["held"]) == (signal["time"], 1)


@pytest.mark.parametrize(
    "settings",
    [
        [],
        ["market.style=intraday", "features.weeks=2", "market.fill=next_open"],
        ["walk.mode=rolling", "walk.train_days=500"],
    ],
    ids=["swing", "intraday", "walk-forward"],
)
def test_no_symbols_test_prices_reach_the_model_and_files_equal_a_table(
    apex, table, tmp_path, settings
):
    settings = [*settings, "train.updates=200", "train.actors=1", "ensemble.seeds=2"]

    def model(name, *prices):
        apex(
            "train",
            *prices,
            "--test",
            "2003-03-01:2003-08-20",
            "--out",
            tmp_path / name,
            settings=settings,
        )
        return (tmp_path / name / "model.apex").read_bytes()

    def changed(name, where):
        copy = table.copy()
        prices = ["Open", "High", "Low", "Close", "Adj Close"]
        copy.loc[where.to_numpy(), prices] = copy.loc[where.to_numpy(), prices].to_numpy()[::-1]
        copy.to_csv(tmp_path / f"{name}.csv", index=False)
        return model(name, tmp_path / f"{name}.csv")

    whole = model("whole", tmp_path / "table.csv")
    assert model("files", *(tmp_path / f"{s}.csv" for s in ("DDD", "CCC", "AAA", "=BBB"))) == whole
    assert changed("later", (table["Date"] >= "2003-03-01") & (table["Symbol"] == "AAA")) == whole
    assert changed("earlier", table["Symbol"] == "DDD") != whole


def test_a_pattern_too_faint_for_one_symbol_is_learned_from_many(apex, tmp_path):
    files = [tmp_path / f"s{seed}.csv" for seed in range(16)]
    for seed, path in enumerate(files):
        scale = ["--volatility", 0.005 * (1 + seed % 4)]
        apex(
            "synth", "--pattern", "nonlinear", "--bars", 600, "--seed", seed, *scale, "--out", path
        )
    apex("train", *files, "--out", tmp_path / "run")
    summary = json.loads((tmp_path / "run" / "summary.json").read_text())
    assert summary["verdict"] == "edge"
