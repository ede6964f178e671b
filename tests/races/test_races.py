"""Runs programs that were built with ThreadSanitizer; see `make races`."""

import os
import signal
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "faults"))
from rig import apex, children, end, eventually, last_checkpoint, send, sets, start


@pytest.fixture
def reports(tmp_path, monkeypatch):
    options = f"{os.environ['TSAN_OPTIONS']} log_path={tmp_path}/race"
    monkeypatch.setenv("TSAN_OPTIONS", options)
    return lambda: "".join(path.read_text() for path in tmp_path.glob("race.*"))


def test_a_run_with_checkpoints_and_lost_roles(tmp_path, reports):
    assert apex("synth", "--bars", 800, "--out", tmp_path / "p.csv").returncode == 0
    settings = sets(["train.updates=1500", "train.actors=2", "train.group_size=2"])
    options = ["--out", tmp_path / "run", "--checkpoint-every", 0.2, "--refit", *settings]
    run = start("apex", "train", tmp_path / "p.csv", *options, log=tmp_path / "log")
    try:
        for role in ("apex-actor", "apex-replay"):
            before = last_checkpoint(tmp_path / "run")
            eventually(lambda before=before: last_checkpoint(tmp_path / "run") > before)
            send(children(run, role)[0], signal.SIGKILL)
        status = run.wait(600)
    finally:
        end(run)
    assert reports() == ""
    assert status == 0, (tmp_path / "log").read_text()


def test_reading_a_long_file(tmp_path, reports):
    prices = tmp_path / "p.csv"
    assert apex("synth", "--bars", 200_000, "--minutes", 1, "--out", prices).returncode == 0
    assert (apex("inspect", prices).returncode, reports()) == (0, "")
