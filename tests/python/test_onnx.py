import json

import numpy as np
import onnxruntime
import pandas as pd
import pytest

INTRADAY = ["market.style=intraday", "ensemble.threshold=0.5"]


@pytest.mark.parametrize(
    "settings",
    [
        ["features.open_profit=true", "network.twin=true", "ensemble.threshold=0.7"],
        ["market.positions=[-1,-0.5,0,0.5,1]", "ensemble.threshold=0.7"],
        ["market.positions=[-1,1]", "train.method=plain", "ensemble.threshold=0.3"],
        [*INTRADAY, "ensemble.kind=full", "ensemble.snapshots=all"],
        [*INTRADAY, "ensemble.kind=full", "ensemble.full=three_actions"],
        [*INTRADAY, "ensemble.kind=long_short"],
        [*INTRADAY, "ensemble.kind=only_short"],
    ],
)
def test_onnxruntime_gives_the_signals_q_values_and_position(apex, train, tmp_path, settings):
    prices = tmp_path / "prices.csv"
    lines = apex("synth", "--bars", 700, "--noise", "fat_tailed").splitlines(keepends=True)
    prices.write_text("".join(lines))
    run, _ = train(prices, *settings)
    apex("export", "--model", run / "model.apex", "--onnx", tmp_path / "model.onnx")
    signals = []
    for count in range(600, 700, 9):
        prices.write_text("".join(lines[:count]))
        signals.append(json.loads(apex("signal", prices, "--model", run / "model.apex", "--json")))

    session = onnxruntime.InferenceSession(tmp_path / "model.onnx")
    observations = {"observation": np.float32([signal["observation"] for signal in signals])}
    for side in signals[0]["q_values"]:
        expected = np.stack([signal["q_values"][side] for signal in signals], axis=1)
        np.testing.assert_allclose(session.run([f"q_{side}"], observations)[0], expected, atol=1e-5)
    positions = session.run(["position"], observations)[0]
    assert list(positions) == [signal["position"] for signal in signals]
    assert len(set(positions)) > 1


def test_the_documented_recipe_rebuilds_the_observation(apex, train, sp500):
    run, _ = train(sp500)
    signal = json.loads(apex("signal", sp500, "--model", run / "model.apex", "--json"))
    log_price = np.log(pd.read_csv(sp500)["Adj Close"])
    volatility = (log_price.diff() ** 2).rolling(60).mean() ** 0.5
    window = (log_price.diff() / volatility).iloc[-20:]
    horizons = [(log_price.diff(bars) / volatility).iloc[-1] for bars in (20, 40, 80)]
    np.testing.assert_allclose(
        signal["observation"], [*window, *horizons, signal["held"]], atol=1e-5
    )
