"""Writes vectorbt's equity into each folder that is named, from the frames in it."""

import sys
from pathlib import Path

import pandas
import vectorbt

for folder in map(Path, sys.argv[1:]):
    close, orders, price = (pandas.read_parquet(folder / n) for n in ("close", "orders", "price"))
    portfolio = vectorbt.Portfolio.from_orders(
        close,
        orders,
        size_type="targetpercent",
        price=price,
        fees=0.001,
        init_cash=1e6,
        cash_sharing=True,
        group_by=True,
        call_seq="auto",
    )
    portfolio.value().to_frame("equity").to_parquet(folder / "equity")
