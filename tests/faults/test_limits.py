"""A limit of the machine ends a command with its cause, and loses nothing."""

import json
import os
import resource
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest
from rig import PROGRAMS, apex, sets

BRIEF = sets(["train.updates=100", "ensemble.seeds=2", "network.hidden=[16]"])


def limited(limit, value, *arguments, **options):
    def confine():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(limit, (value, value))

    command = [PROGRAMS / "apex", *arguments]
    return subprocess.run(
        command,
        preexec_fn=confine,
        capture_output=True,
        text=True,
        timeout=100,
        check=False,
        **options,
    )


def test_a_model_too_large_to_store_is_refused_before_training(prices, tmp_path):
    huge = ["network.hidden=[1024,1024]", "ensemble.snapshots=all", "ensemble.seeds=32"]
    done = apex("train", prices, "--out", tmp_path / "run", *sets(huge))
    assert (done.returncode, "GiB" in done.stderr) == (2, True)
    assert not (tmp_path / "run").exists()


def test_output_that_cannot_be_written_is_an_error(prices, tmp_path):
    assert apex("train", prices, "--out", tmp_path / "run", *BRIEF).returncode == 0
    advice = ["signal", prices, "--model", tmp_path / "run/model.apex", "--json"]
    for command in (advice, ["synth", "--bars=5"], ["settings"], ["inspect", prices]):
        with Path("/dev/full").open("w") as full:
            done = subprocess.run(
                [PROGRAMS / "apex", *command], stdout=full, stderr=subprocess.PIPE, check=False
            )
        assert (done.returncode, b"standard output" in done.stderr) == (1, True), command


def test_a_back_test_that_fills_the_disk_can_be_given_again(prices, tmp_path):
    command = ["backtest", prices, "--policy=buy_and_hold", "--out", tmp_path / "out"]
    done = limited(resource.RLIMIT_FSIZE, 500_000, *command)
    assert (done.returncode, "report.html" in done.stderr) == (1, True)
    assert apex(*command).returncode == 0


@pytest.mark.parametrize("threads", [3, 20, 45])
def test_too_few_threads_end_a_run_with_the_cause(prices, threads):
    # The limit does not bind root, who lends the run to a user with no other processes.
    user = {"user": 60_000 + os.getpid() % 5000} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        (Path(folder) / "p.csv").write_text(prices.read_text())
        command = ["train", "p.csv", "--out", "run", *BRIEF]
        try:
            done = limited(resource.RLIMIT_NPROC, threads, *command, cwd=folder, **user)
        except PermissionError:
            pytest.skip("no other user may run the programs in this checkout")
    assert (done.returncode, "ulimit -u" in done.stderr) == (1, True), done.stderr


@pytest.mark.parametrize("name", ["a,b", "a b", "100%"])
def test_any_temporary_folder_will_do(prices, tmp_path, monkeypatch, name):
    (tmp_path / name).mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / name))
    assert apex("train", prices, "--out", tmp_path / "run", "--patience=10", *BRIEF).returncode == 0


def test_memory_does_not_grow_with_the_trades_of_a_model_that_sees_their_profit(tmp_path):
    def peak_megabytes(*arguments):
        process = subprocess.Popen([PROGRAMS / "apex", *arguments], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
        assert status == 0
        return usage.ru_maxrss / 1000

    for name, bars in (("short", 3000), ("long", 120_000)):
        apex("synth", "--bars", bars, "--minutes", 60, "--out", tmp_path / f"{name}.csv")
    peaks = []
    for sees in ("false", "true"):
        settings = ["train.updates=1500", "ensemble.seeds=1", f"features.open_profit={sees}"]
        run, out = tmp_path / sees, tmp_path / f"{sees}-tested"
        apex("train", tmp_path / "short.csv", "--out", run, *BRIEF, *sets(settings))
        model = ["--model", run / "model.apex", "--out", out]
        peaks.append(peak_megabytes("backtest", tmp_path / "long.csv", *model))
    assert json.loads((out / "summary.json").read_text())["test"]["strategy"]["trades"] > 15_000
    assert peaks[1] < peaks[0] + 30
