"""Measures what the lead spends on groups that another learner trains; see docs/scaling.md."""

import os
import re
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path

from product import APEX, apex

METRICS = "127.0.0.1:29464"


def lead_cost(folder: Path, settings: list[str], checkpoint_every: float) -> tuple[float, ...]:
    """The lead's CPU seconds, and the number and bytes of the files that it wrote."""

    def start(program: str, *arguments: object) -> subprocess.Popen[bytes]:
        command = [str(APEX.with_name(program)), *map(str, arguments)]
        return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    lead_at, learner_at, replay_at, nowhere = (f"unix:{folder}/{name}" for name in "abcd")
    run = Path(tempfile.mkdtemp(dir=folder)) / "run"
    options = [f"--set={each}" for each in ["train.group_size=6", "train.actors=1", *settings]]
    # With no replay server of its own, the lead takes no group.
    options += ["--listen", lead_at, "--replay", nowhere, "--patience=3600", "--linger=1"]
    options += [f"--checkpoint-every={checkpoint_every}", "--metrics", METRICS]
    lead = start("apex-learner", folder / "prices.csv", "--out", run, *options)
    others = [
        start("apex-learner", "--join", lead_at, "--listen", learner_at, "--replay", replay_at),
        start("apex-replay", "--listen", replay_at),
        start("apex-actor", "--learner", learner_at),
    ]
    while not (run / "summary.json").exists() and lead.poll() is None:
        time.sleep(0.02)
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    page = direct.open(f"http://{METRICS}/metrics").read().decode()
    usage = os.wait4(lead.pid, 0)[2]
    for process in others:
        process.wait()
    totals = dict(re.findall(r"^apex_learner_(checkpoint\w+) (\S+)", page, re.MULTILINE))
    counts = (float(totals[name]) for name in ("checkpoints_total", "checkpoint_bytes_total"))
    return usage.ru_utime + usage.ru_stime, *counts


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        apex("synth", "--bars", 5000, "--out", folder / "prices.csv")
        few, many = (
            lead_cost(folder, ["train.updates=20", f"ensemble.seeds={6 * groups}"], 1000)
            for groups in (1, 101)
        )
        print(f"A group: {(many[0] - few[0]) * 10:.1f} ms, {(many[2] - few[2]) / 1e5:.0f} kB")
        full = ["train.updates=6000", "ensemble.seeds=6", "replay.warm_up=262144"]
        none, saved = (lead_cost(folder, full, every) for every in (1000, 0.25))
        print(f"Checkpoints: {(saved[0] - none[0]) / (saved[2] - none[2]) * 1e9:.1f} ms a MB")


if __name__ == "__main__":
    main()
