"""Times every command on small and large inputs, changing one thing at a time."""

import shutil
import tempfile
from pathlib import Path

from product import apex

CASES: list[tuple[str, int, list[str]]] = [
    *((f"{bars:,} bars", bars, []) for bars in (600, 50_000, 5_000_000)),
    *((f"intraday, {bars:,} bars", bars, ["market.style=intraday"]) for bars in (600, 5_000_000)),
    *((f"{count} agents", 50_000, [f"ensemble.seeds={count}"]) for count in (1, 500)),
    *((f"{count} actors", 50_000, [f"train.actors={count}"]) for count in (1, 64)),
    *((f"{width} wide", 50_000, [f"network.hidden=[{width},{width}]"]) for width in (35, 1024)),
]


def main() -> None:
    commands = ["train", "backtest", "signal", "inspect", "export"]
    print("Seconds, with 1,000 updates. Otherwise 50,000 bars, and the defaults")
    print(f"{'':<26}", *(f"{command:>9}" for command in commands))
    with tempfile.TemporaryDirectory() as name:
        for label, bars, settings in CASES:
            prices, out = Path(name) / f"{bars}.csv", Path(name) / "out"
            if not prices.exists():
                minutes = ["--minutes", 1, "--volatility", 0.001] if bars > 10**6 else []
                apex("synth", "--bars", bars, *minutes, "--out", prices)
            run, model = out / "run", ["--model", out / "run" / "model.apex"]
            brief = ["train.updates=1000", "market.cost_bps=0.2"]
            seconds = [
                apex("train", prices, "--out", run, settings=brief + settings),
                apex("backtest", prices, *model, "--out", out / "test"),
                apex("signal", prices, *model, "--closed-early"),
                apex("inspect", prices),
                apex("export", *model, "--onnx", out / "model.onnx"),
            ]
            shutil.rmtree(out)
            print(f"{label:<26}", *(f"{each:9.2f}" for each in seconds), flush=True)


if __name__ == "__main__":
    main()
