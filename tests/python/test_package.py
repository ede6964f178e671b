"""The Python package, which must say what the command says."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas
import polars
import pytest
from conftest import PROGRAMS, ROOT
from prices import stock

sys.path.insert(0, str(ROOT / "python"))
import apex_trader

QUICK = {"train.updates": 300, "train.actors": 1, "ensemble.seeds": 3, "train.l1": 0}


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}")


def test_every_kind_of_frame_gives_the_commands_result(apex, save, tmp_path):
    frames = {"BTC/USD": stock(1), "NA": stock(2)}
    long = pandas.concat(frames, names=["Symbol"])
    apex("backtest", save(long), "--policy=moving_average", "--out", tmp_path / "own")
    expected = apex_trader.Run(tmp_path / "own")
    by_ticker = pandas.concat(frames, axis=1, names=["Ticker", "Price"])
    for prices in (
        frames,
        long,
        long.reset_index().sample(frac=1, random_state=1),
        by_ticker,
        by_ticker.swaplevel(axis=1),
        by_ticker.swaplevel(axis=1).tz_localize("America/New_York"),
        {name: by_ticker[[name]].swaplevel(axis=1) for name in frames},
        polars.from_pandas(long.reset_index()),
        "prices.csv",
        [tmp_path / "prices.csv"],
    ):
        run = apex_trader.backtest(prices, policy="moving_average")
        pandas.testing.assert_frame_equal(run.symbol_equity, expected.symbol_equity)
    assert list(run.trades["symbol"].unique()) == list(frames)
    assert list(run.equity) == ["time", "target", "position", "equity", "buy_and_hold"]
    for prices in (frames, by_ticker.swaplevel(axis=1)["Close"]):
        assert list(apex_trader.inspect(prices)["symbol"]) == list(frames)


def test_a_notebooks_steps_count_their_looks():
    frame = stock(bars=900)
    run = apex_trader.train(frame, test="2021-09:", settings=QUICK)
    over = {"features.horizons": [[5], [5, 10]], "features.window": range(2, 4)}
    found = apex_trader.search(frame, over, test="2021-09:", out="runs/found", settings=QUICK)
    own = apex_trader.backtest(frame, positions=frame["Close"] > frame["Open"], test="2021-09:")
    dearer = apex_trader.backtest(frame, run=run, settings={"market.cost_bps": 9})
    looks = [each.summary["evidence"]["looks"] for each in (run, found, own, dearer)]
    assert (looks, len(found.tries), len(apex_trader.compare())) == ([1, 2, 3, 1], 4, 4)
    assert apex_trader.signal(frame, run)["position"][0] == run.equity["target"].iloc[-1]
    orders = apex_trader.signal(frame, run, account={"cash": 1e5, "holdings": {"prices": 10}})
    assert orders.attrs["equity"] == 1e5 + 10 * frame["Close"].iloc[-1]
    assert "<svg" in apex_trader.Run(run.folder)._repr_html_()


def test_a_refusal_is_an_exception_with_the_commands_message():
    with pytest.raises(apex_trader.BadInputError, match=r"^there is no setting market\.cost"):
        apex_trader.train(stock(), settings={"market.cost": 1})
    with pytest.raises(ValueError, match=r"^positions: the prices have no bar at 2019-01-05"):
        apex_trader.backtest(
            stock(), positions=pandas.Series(1, pandas.date_range("2019-01-02", periods=9))
        )


def test_an_interrupt_leaves_no_process(sp500, tmp_path):
    code = f"import apex_trader as a; a.train({str(sp500)!r}, out={str(tmp_path / 'long')!r}, "
    code += "settings={'train.updates': 10**6})"
    environment = os.environ | {"PYTHONPATH": str(ROOT / "python")}

    def children_of(pid):
        tasks = Path(f"/proc/{pid}/task").glob("*/children")
        return [int(child) for task in tasks for child in task.read_text().split()]

    with subprocess.Popen([sys.executable, "-c", code], env=environment) as kernel:
        while not (tmp_path / "long/settings.toml").exists():
            assert kernel.poll() is None
            time.sleep(0.02)
        [command] = children_of(kernel.pid)
        processes = [command, *children_of(command)]
        kernel.send_signal(signal.SIGINT)
    assert len(processes) == 7
    assert not [pid for pid in processes if Path(f"/proc/{pid}").exists()]


def test_installed_from_a_git_url_it_runs_the_example_notebook(tmp_path):
    import nbclient
    import nbformat

    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(ROOT / "python", source / "python")
    who = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init", "-q"], ["add", "."], [*who, "commit", "-qm", "Add the package"]):
        subprocess.run(["git", "-C", source, *step], check=True)
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--quiet", "--target", site]
    url = f"git+{source.as_uri()}#subdirectory=python"
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, url], check=True)

    notebook = nbformat.read(ROOT / "examples" / "notebook.ipynb", 4)
    nbclient.NotebookClient(notebook).execute(env=os.environ | {"PYTHONPATH": str(site)})
    shown = json.dumps([cell.get("outputs") for cell in notebook.cells])
    assert "<h3>Edge</h3>" in shown
    assert "return 1 bar ago" in shown
