"""What version 0.1.0 stored still opens, and decides as it did.

That version wrote every file in tests/released, from prices that `apex synth` made.
"""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
from conftest import QUICK, ROOT

RELEASED = ROOT / "tests" / "released"
A, B = RELEASED / "A.csv.gz", RELEASED / "B.csv.gz"
RUNS = [("swing", [A]), ("intraday", [A]), ("symbols", [A, B])]


@pytest.mark.parametrize(("run", "prices"), RUNS)
def test_a_model_gives_the_same_signals(apex, run, prices):
    now = json.loads(apex("signal", *prices, "--model", RELEASED / run / "model.apex", "--json"))
    before = json.loads((RELEASED / run / "signals.json").read_text())
    for signal, expected in zip(now.get("signals", [now]), before, strict=True):
        for side, q_values in expected.pop("q_values").items():
            np.testing.assert_allclose(signal["q_values"][side], q_values, atol=1e-4)
        assert {key: signal[key] for key in expected} == expected


@pytest.mark.parametrize(("run", "prices"), RUNS)
def test_a_model_makes_the_same_trades(apex, tmp_path, run, prices):
    apex("backtest", *prices, "--model", RELEASED / run / "model.apex", "--out", tmp_path / "test")
    now, before = (pd.read_csv(each / "equity.csv") for each in (tmp_path / "test", RELEASED / run))
    pd.testing.assert_frame_equal(now[before.columns], before)


def test_a_summary_still_counts_as_a_trial(apex, tmp_path):
    shutil.copytree(RELEASED / "swing", tmp_path / "old")
    apex("train", A, "--out", tmp_path / "new", "--seed", 5, settings=QUICK)
    assert json.loads((tmp_path / "new" / "summary.json").read_text())["evidence"]["looks"] == 2


def test_an_interrupted_run_goes_on_from_its_checkpoint(apex, tmp_path):
    run = shutil.copytree(RELEASED / "interrupted", tmp_path / "run")
    apex("train", A, "--resume", run)
    assert "group 0 goes on from round" in (run / "logs" / "learner.log").read_text()
    assert json.loads((run / "summary.json").read_text())["training"]["restarts"] == 1
