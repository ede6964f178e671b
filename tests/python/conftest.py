import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = Path(os.environ.get("APEX_PROGRAMS", ROOT / "build" / "bin"))
QUICK = ["train.updates=300", "train.epochs=3", "train.actors=1", "ensemble.seeds=3", "train.l1=0"]


def finish(arguments, settings, status):
    command = [PROGRAMS / "apex", *map(str, arguments), *(f"--set={each}" for each in settings)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert status in (None, done.returncode), done.stderr
    return done


def run_apex(*arguments, settings=()):
    return finish(arguments, settings, 0).stdout


def refusal(*arguments, settings=()):
    """The message of a command that must turn its input down."""
    return finish(arguments, settings, 2).stderr


@pytest.fixture
def apex():
    return run_apex


@pytest.fixture
def sp500():
    return ROOT / "build" / "assets" / "sp500.csv.gz"


@pytest.fixture
def train(tmp_path):
    def run(prices, *settings):
        run_apex("train", prices, "--out", tmp_path / "run", settings=[*QUICK, *settings])
        return tmp_path / "run", json.loads((tmp_path / "run" / "summary.json").read_text())

    return run


@pytest.fixture
def save(tmp_path):
    def write(frame, name="prices.csv", **options):
        frame.to_csv(tmp_path / name, **options)
        return tmp_path / name

    return write
