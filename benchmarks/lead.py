"""Measures how many learners one lead keeps busy, with stand-ins for them; see docs/scaling.md."""

import os
import subprocess
import tempfile
from pathlib import Path

from product import APEX, ROOT, apex

STAND_INS = ROOT / "build" / "benchmarks" / "stand_ins"
TRIES = ["features.window=[5,10,15,20,25]", f"train.l1={[n / 2000 for n in range(200)]}"]
JOBS = {
    "A search of 1,000 tries": ["search.tries=1000", f"search.over={TRIES}"],
    "28 walks of 480 agents": ["ensemble.seeds=480", "walk.mode=rolling"],
}


def measure(folder: Path, settings: list[str], learners: int, cores: int) -> str:
    lead_at, run = f"unix:{folder}/lead", Path(tempfile.mkdtemp(dir=folder)) / "run"
    options = [f"--set={each}" for each in ["train.group_size=6", *settings]]
    # With no replay server of its own, the lead takes no group.
    options += ["--listen", lead_at, "--replay", f"unix:{folder}/nowhere", "--patience=3600"]
    command = [APEX.with_name("apex-learner"), folder / "prices.csv", "--out", run, *options]
    with (folder / "log").open("w") as log:
        lead = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log)
    printed = subprocess.check_output([str(STAND_INS), lead_at, str(learners), str(cores)])
    _, status, usage = os.wait4(lead.pid, 0)
    if status != 0:
        raise RuntimeError((folder / "log").read_text()[-1000:])
    busy, whole = map(float, printed.split())
    return f"{whole:9.1f}{busy / whole:7.0%}{usage.ru_utime + usage.ru_stime:12.1f}"


def main() -> None:
    print(f"{'':<26}{'Learners':>9}{'Cores':>6}{'Seconds':>9}{'Busy':>7}{'Lead CPU s':>12}")
    with tempfile.TemporaryDirectory() as name:
        apex("synth", "--bars", 5000, "--out", Path(name) / "prices.csv")
        for job, settings in JOBS.items():
            for learners, cores in ((100, 1), (100, 8)):
                figures = measure(Path(name), settings, learners, cores)
                print(f"{job:<26}{learners:9}{cores:6}{figures}", flush=True)


if __name__ == "__main__":
    main()
