"""A finished run's folder, as frames and as a card in a notebook."""

import json
from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd

from apex_trader._command import BadInputError
from apex_trader._frames import PathLike

TONES = {"edge": "#2e9e63", "no_edge": "#d9534a", "inconclusive": "#c28a10"}
LINES = {"buy_and_hold": "#8a97a3", "equity": "#3b8de0"}
WIDTH, HEIGHT = 640, 180


class Run:
    """What `train`, `search`, `backtest` or `paper` wrote. `Run(folder)` opens it again."""

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder).absolute()
        try:
            self.summary: dict[str, Any] = json.loads((self.folder / "summary.json").read_bytes())
        except FileNotFoundError:
            raise BadInputError(f"{folder} holds no finished run") from None

    @property
    def verdict(self) -> str:
        """One of "edge", "no_edge" and "inconclusive"."""
        return str(self.summary["verdict"])

    @property
    def reason(self) -> str:
        return str(self.summary["verdict_reason"])

    @property
    def report(self) -> Path:
        return self.folder / "report.html"

    @property
    def model(self) -> Path:
        return self.folder / "model.apex"

    @cached_property
    def equity(self) -> pd.DataFrame:
        return self._table("equity.csv", ["time"])

    @cached_property
    def symbol_equity(self) -> pd.DataFrame:
        """Each symbol's rows. Only a run on several symbols has them."""
        return self._table("symbol_equity.csv", ["time"])

    @cached_property
    def trades(self) -> pd.DataFrame:
        return self._table("trades.csv", ["entry_time", "exit_time"])

    @property
    def measures(self) -> pd.DataFrame:
        """A column for the strategy, and one for each baseline."""
        test = self.summary["test"]
        return pd.DataFrame({name: own for name, own in test.items() if isinstance(own, dict)})

    @property
    def importance(self) -> pd.DataFrame:
        return pd.DataFrame(self.summary.get("importance", []), columns=["input", "importance"])

    @property
    def tries(self) -> pd.DataFrame:
        """A search's tries, with their settings and their scores on validation data."""
        tries = self.summary.get("search", {}).get("tries", [])
        frame = pd.DataFrame([each["settings"] | each for each in tries])
        return frame.drop(columns="settings", errors="ignore")

    def _table(self, name: str, times: list[str]) -> pd.DataFrame:
        # A symbol may be called NA or 0700, and the file guards one like =X against spreadsheets.
        frame = pd.read_csv(
            self.folder / name,
            dtype={"symbol": str},
            keep_default_na=False,
            float_precision="round_trip",
        )
        if "symbol" in frame:
            names = frame["symbol"].unique()
            frame["symbol"] = frame["symbol"].map({each: each.removeprefix("'") for each in names})
        return frame.assign(
            **{time: pd.to_datetime(frame[time], format="ISO8601") for time in times}
        )

    def __repr__(self) -> str:
        return f"Run({str(self.folder)!r}): {self.verdict}. {self.reason}"

    def _repr_html_(self) -> str:
        words = self.verdict.replace("_", " ").capitalize()
        return (
            f'<div style="border-left:5px solid {TONES[self.verdict]};padding-left:12px;'
            f'max-width:{WIDTH}px"><h3>{words}</h3><p>{escape(self.reason)}</p>{self._chart()}'
            f"<p>The whole report is {escape(str(self.report))}</p></div>"
        )

    def _chart(self) -> str:
        equity = self.equity
        if len(equity) < 2:
            return ""
        shown = pd.concat([equity.iloc[:: 1 + len(equity) // WIDTH], equity.tail(1)])
        low, high = shown[list(LINES)].min().min(), shown[list(LINES)].max().max()
        lines = ""
        legend: list[str] = []
        for name, color in LINES.items():
            x = shown.index / (len(equity) - 1) * WIDTH
            y = (high - shown[name]) / (high - low or 1) * HEIGHT
            points = " ".join(map("{:.1f},{:.1f}".format, x, y))
            lines += (
                f'<polyline points="{points}" fill="none" stroke="{color}" stroke-width="1.5"/>'
            )
            label = "Strategy" if name == "equity" else "Buy and hold"
            legend.insert(0, f'<b style="color:{color}">{label}</b> {equity[name].iloc[-1]:,.0f}')
        first, last = equity["time"].iloc[[0, -1]]
        return (
            f'<svg viewBox="0 -2 {WIDTH} {HEIGHT + 4}" role="img" aria-label="Equity">{lines}</svg>'
            f"<p>Equity from {first:%Y-%m-%d} to {last:%Y-%m-%d}: {', '.join(legend)}</p>"
        )
