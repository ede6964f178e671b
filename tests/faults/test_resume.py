import json
import re
import resource
import shutil
import signal
import subprocess
import time

import pytest
from rig import (
    PROGRAMS,
    apex,
    children,
    end,
    eventually,
    freeze,
    last_checkpoint,
    send,
    sets,
    start,
)

SETTINGS = sets(
    [
        "train.actors=1",
        "train.updates=3000",
        "train.group_size=1",
        "ensemble.seeds=8",
        "network.hidden=[16]",
    ]
)
ENDLESS = [*SETTINGS, "--set=train.updates=100000000"]


@pytest.fixture(scope="module")
def reference(prices, tmp_path_factory):
    run = tmp_path_factory.mktemp("reference") / "run"
    assert apex("train", prices, "--out", run, *SETTINGS).returncode == 0
    return (run / "model.apex").read_bytes()


@pytest.fixture(scope="module")
def interrupted(prices, tmp_path_factory):
    """A run that has a finished group, and two whole cuts of another."""
    run = tmp_path_factory.mktemp("interrupted") / "run"
    log = run.parent / "log"
    options = ["--checkpoint-every", 0, "--patience", 1000, *SETTINGS]
    process = start("apex", "train", prices, "--out", run, *options, log=log)

    def caught():
        # Training is held back, or it would end before a slow disk had two cuts of a group.
        behind = time.time_ns() - last_checkpoint(run, "*") > 50_000_000
        for pid in children(process, "apex-actor"):
            send(pid, signal.SIGSTOP if behind else signal.SIGCONT)
        for pid in children(process, "apex-learner"):
            freeze(pid)
            # A file has no name for an instant, as it gives way to its next version.
            whole = all(each.with_suffix("").exists() for each in run.glob("checkpoints/*.before"))
            if whole and list(run.glob("checkpoints/*.done")) and twice_cut(run):
                return True
            send(pid, signal.SIGCONT)
        return False

    try:
        eventually(caught)
    finally:
        end(process)
    return run


def twice_cut(run):
    cuts = run.glob("checkpoints/*.cut")
    return [
        cut
        for cut in cuts
        if cut.with_suffix(".cut.before").exists() and not cut.with_suffix(".done").exists()
    ]


@pytest.fixture
def run(interrupted, tmp_path):
    return shutil.copytree(interrupted, tmp_path / "run")


def resume(run, *arguments):
    """Also returns what the replay server opened, as {group: round}."""
    (run / "logs/replay.log").unlink()
    done = apex("train", "--resume", run, *arguments)
    opened = re.findall(r"group (\d+) opened .* round (\d+)", (run / "logs/replay.log").read_text())
    return done, {int(group): int(first) for group, first in opened}


def group_of(file):
    return int(re.search(r"\d+", file.name).group())


def test_resuming_repeats_no_finished_group_and_goes_on_from_each_cut(run, reference):
    finished = {group_of(file) for file in run.glob("checkpoints/*.done")}
    cut = group_of(twice_cut(run)[0])
    done, opened = resume(run)
    assert done.returncode == 0, done.stderr
    assert set(opened) == set(range(8)) - finished
    assert opened[cut] > 0
    assert (run / "model.apex").read_bytes() == reference
    assert json.loads((run / "summary.json").read_text())["training"]["restarts"] == 1
    assert not list(run.glob("checkpoints/group-*"))
    again = apex("train", "--resume", run)
    assert (again.returncode, "finished already" in again.stdout) == (0, True)


def test_damaged_checkpoints_give_way_to_those_before_them(run, reference):
    cut, result = twice_cut(run)[0], next(run.glob("checkpoints/*.done"))
    flipped = bytearray(cut.read_bytes())
    flipped[len(flipped) // 2] ^= 1
    cut.write_bytes(flipped)
    result.write_bytes(result.read_bytes()[:100])
    record = (run / "checkpoints/run").read_bytes()
    (run / "checkpoints/run").write_bytes(record[:9] + b"A" + record[10:])
    done, opened = resume(run)
    assert done.returncode == 0, done.stderr
    assert f"{cut.name} is damaged" in done.stderr
    assert opened[group_of(cut)] > 0
    assert group_of(result) in opened
    assert (run / "model.apex").read_bytes() == reference


def test_a_run_cut_off_as_its_record_changed_names_resumes(run, prices, reference):
    (run / "checkpoints/run").rename(run / "checkpoints/run.before")
    assert "--resume" in apex("train", prices, "--out", run).stderr
    assert apex("train", "--resume", run).returncode == 0
    assert (run / "model.apex").read_bytes() == reference


def crc32c(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ 0x82F63B78 * (crc & 1)
    return crc ^ 0xFFFFFFFF


def test_a_checkpoint_of_a_newer_format_is_refused_and_kept(run):
    record = run / "checkpoints/run"
    version = (9).to_bytes(4, "little")
    newer = b"APEXCKPT" + version + crc32c(version + b"body").to_bytes(4, "little") + b"body"
    record.write_bytes(newer)
    done = apex("train", "--resume", run)
    assert (done.returncode, "upgrade" in done.stderr, record.read_bytes()) == (2, True, newer)


def test_changed_settings_and_prices_are_refused_by_name(run, prices, reference, tmp_path):
    lines = prices.read_text().splitlines(keepends=True)
    shorter, edited, moved = (tmp_path / name for name in ("shorter", "edited", "moved"))
    shorter.write_text("".join(lines[:-1]))
    edited.write_text("".join([*lines[:9], lines[9].replace(",", ",1", 1), *lines[10:]]))
    moved.write_text("".join([lines[0], *reversed(lines[1:])]))
    for arguments, words in [
        (["--seed", 2], "started with train.seed = 1, and cannot go on with train.seed = 2"),
        ([shorter], "had 700 bars"),
        ([edited], "other values"),
    ]:
        done = apex("train", "--resume", run, *arguments)
        assert (done.returncode, words in done.stderr) == (2, True), done.stderr
    assert "--resume" in apex("train", prices, "--out", run).stderr
    assert apex("train", "--resume", tmp_path / "nothing").returncode == 2
    assert apex("train", "--resume", run, moved).returncode == 0
    assert (run / "model.apex").read_bytes() == reference


@pytest.mark.parametrize("room", [100_000, 3_000_000], ids=["for a checkpoint", "for the report"])
def test_a_disk_without_room_leaves_a_run_that_resumes(prices, reference, tmp_path, room):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    run = tmp_path / "run"
    command = [PROGRAMS / "apex", "train", prices, "--out", run, "--checkpoint-every=0", *SETTINGS]
    done = subprocess.run(
        command, preexec_fn=limit_file_size, capture_output=True, text=True, check=False
    )
    assert done.returncode == 1
    assert re.search(r"cannot write .*: File too large", done.stderr), done.stderr
    assert f"--resume {run}" in done.stderr
    assert apex("train", "--resume", run).returncode == 0
    assert (run / "model.apex").read_bytes() == reference


def test_a_run_cut_off_before_its_settings_were_saved_starts_afresh(run, prices):
    (run / "settings.toml").rename(run / "settings.toml.partial")
    other = [prices, "--out", run, *SETTINGS, "--set=train.updates=10"]
    assert apex("train", *other).returncode == 2
    for file in run.glob("checkpoints/group-*"):
        file.unlink()
    assert apex("train", *other).returncode == 0


def test_two_runs_cannot_share_a_folder(prices, tmp_path, launch):
    run = tmp_path / "run"
    first = launch("apex", "train", prices, "--out", run, *ENDLESS)
    eventually((run / "settings.toml").exists)
    second = apex("train", "--resume", run)
    assert (second.returncode, "another run is using" in second.stderr) == (2, True)
    by_hand = launch("apex-learner", "--out", run, "--resume", "--patience", 1)
    assert (by_hand.wait(60), "another run is using" in by_hand.log.read_text()) == (1, True)
    assert first.poll() is None


def test_a_role_that_keeps_crashing_ends_the_run(prices, tmp_path, launch):
    options = ["--out", tmp_path / "run", "--checkpoint-every", 1000, *ENDLESS]
    process = launch("apex", "train", prices, *options)

    def killed_again():
        for pid in children(process, "apex-replay"):
            send(pid, signal.SIGKILL)
        return process.poll() is not None

    eventually(killed_again)
    assert process.returncode == 1
    assert "the replay server died 11 times" in process.log.read_text()
