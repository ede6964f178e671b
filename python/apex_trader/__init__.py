"""Apex Trader for notebooks. Each function runs the `apex` command of its name."""

from apex_trader._command import ApexError, BadInputError
from apex_trader._run import Run
from apex_trader._verbs import backtest, compare, inspect, paper, search, signal, train

__all__ = [
    "ApexError",
    "BadInputError",
    "Run",
    "backtest",
    "compare",
    "inspect",
    "paper",
    "search",
    "signal",
    "train",
]
