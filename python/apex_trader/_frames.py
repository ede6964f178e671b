"""Hands frames to the command as Arrow files. Their columns are the command's to interpret."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import pandas as pd
import pyarrow as pa

SYMBOL_NAMES = ("symbol", "ticker")
PathLike: TypeAlias = str | os.PathLike[str]


class PolarsFrame(Protocol):
    def to_arrow(self) -> Any: ...


Frame: TypeAlias = pd.DataFrame | pd.Series | pa.Table | PolarsFrame
Prices: TypeAlias = Frame | Mapping[str, Frame] | PathLike | Sequence[PathLike]


def to_table(frame: Frame, series_name: str) -> pa.Table:
    """`series_name` is what the values of a lone series are called."""
    if isinstance(frame, pd.Series):
        frame = frame.to_frame(series_name)
    if isinstance(frame, pd.DataFrame):
        if isinstance(frame.index, pd.PeriodIndex):
            frame = frame.to_timestamp(how="end")
        if frame.columns.nlevels == 1:
            frame = frame.set_axis(frame.columns.map(str), axis="columns")
        counts_rows = frame.index.name is None and pd.api.types.is_integer_dtype(frame.index)
        return pa.Table.from_pandas(frame, preserve_index=not counts_rows)
    if isinstance(frame, pa.Table):
        return frame
    if hasattr(frame, "to_arrow"):
        return frame.to_arrow()
    raise TypeError(f"expected a pandas or polars frame or a path, not {type(frame).__name__}")


def write(table: pa.Table, path: Path) -> Path:
    with pa.ipc.new_file(path, table.schema) as file:
        file.write_table(table)
    return path


def named(frame: Frame, symbol: str, series_name: str) -> pa.Table:
    """The frame with a column that names its symbol."""
    if isinstance(frame, pd.DataFrame) and frame.columns.nlevels > 1:
        # yfinance names the ticker above or below every column, even when there is only one.
        columns = frame.columns
        level = min(range(2), key=lambda place: columns.get_level_values(place).nunique())
        frame = frame.droplevel(level, axis="columns")
    table = to_table(frame, series_name)
    others = [name for name in table.column_names if name.lower() not in SYMBOL_NAMES]
    return table.select(others).append_column("symbol", pa.repeat(str(symbol), len(table)))


def price_files(prices: Prices, folder: Path) -> list[Path]:
    if isinstance(prices, str | os.PathLike):
        return [Path(prices).absolute()]
    if isinstance(prices, Mapping):
        tables = (named(frame, symbol, "close") for symbol, frame in prices.items())
        return [write(table, folder / f"frame {i + 1}") for i, table in enumerate(tables)]
    if isinstance(prices, Sequence):
        return [Path(path).absolute() for path in prices]
    if isinstance(prices, pd.DataFrame) and str(prices.columns.name).lower() in SYMBOL_NAMES:
        # These are closes, such as a download's ["Close"]. Arrow would lose the columns' own name.
        prices = pd.concat({"Close": prices}, axis="columns")
    return [write(to_table(prices, "close"), folder / "prices")]


def position_file(positions: Frame | PathLike, folder: Path) -> Path:
    if isinstance(positions, str | os.PathLike):
        return Path(positions).absolute()
    return write(to_table(positions, "position"), folder / "positions")
