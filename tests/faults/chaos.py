"""Trains under seeded schedules of kills, pauses and cut links, and checks the model's bytes.

usage: chaos.py [SCHEDULES [FIRST_SEED]]
"""

import collections
import concurrent.futures
import json
import os
import random
import shutil
import signal
import sys
import tempfile
import threading
import time
from pathlib import Path

from rig import Link, apex, at_rest, children, end, eventually, last_checkpoint, send, sets, start

PATIENCE = 16
HUNG = PATIENCE / 8
ACTORS = 2
BASE = [
    f"train.actors={ACTORS}",
    "train.updates=2500",
    "train.epochs=7",
    "train.group_size=2",
    "ensemble.seeds=7",
    "network.hidden=[16]",
    "replay.capacity=5000",
]
RECIPES = [
    BASE,
    [*BASE, "network.twin=true", "train.lag=1", "features.open_profit=true"],
    [*BASE, "market.style=intraday", "ensemble.seeds=4", "ensemble.snapshots=all", "train.lag=5"],
]
OPTIONS = ["--patience", PATIENCE, "--checkpoint-every", 0.03]
ROLES = ["apex-learner", "apex-replay", "apex-actor"]


class Supervised:
    """`apex train`, which replaces its own roles, and is resumed when it is killed itself."""

    faults = ("kill", "kill", "kill", "pause", "hang", "interrupt", "power cut")

    def __init__(self, folder, prices, settings, chance):
        self.run, self.log, self.chance = folder / "run", folder / "train.log", chance
        self.first = ["train", prices, "--out", self.run, *sets(settings), *OPTIONS]
        self.lead = start("apex", *self.first, log=self.log)

    def harm(self, fault):
        if fault in ("interrupt", "power cut"):
            learners = children(self.lead, "apex-learner")
            os.killpg(self.lead.pid, signal.SIGINT if fault == "interrupt" else signal.SIGKILL)
            self.lead.wait()
            eventually(lambda: all(map(at_rest, learners)))
            begun = (self.run / "settings.toml").exists()
            again = ["train", "--resume", self.run, *OPTIONS] if begun else self.first
            self.lead = start("apex", *again, log=self.log)
            return fault
        role = self.chance.choice(ROLES)
        if not (pids := children(self.lead, role)):
            return None
        pid = self.chance.choice(pids)
        send(pid, signal.SIGKILL if fault == "kill" else signal.SIGSTOP)
        if fault == "pause":
            time.sleep(self.chance.uniform(0, 0.4))
            send(pid, signal.SIGCONT)
        return f"{fault} {role}"

    def tend(self):
        pass

    def close(self):
        end(self.lead)


class Cluster:
    """Two learners, each with its roles and a spare actor, started in any order and restarted."""

    faults = ("kill", "kill", "doze", "silence", "reset", "reset")

    def __init__(self, folder, prices, settings, chance):
        self.folder, self.run, self.chance = folder, folder / "run", chance
        self.links, self.commands = [], {}
        for site in ("lead", "remote"):
            replay, learner = folder / f"{site}-r", folder / f"{site}-l"
            self.commands[f"{site}-replay"] = ["apex-replay", "--listen", f"unix:{replay}"]
            own = ["--listen", f"unix:{learner}", "--replay", self.link(replay)]
            if site == "lead":
                own += [prices, "--out", self.run, "--resume", *sets(settings), *OPTIONS[2:]]
            else:
                own += ["--join", self.link(folder / "lead-l")]
            self.commands[site] = ["apex-learner", *own]
            for number in range(ACTORS + (site == "lead")):
                command = ["apex-actor", "--learner", self.link(learner)]
                self.commands[f"{site}-actor{number}"] = command
        self.processes = {}
        for name in chance.sample(sorted(self.commands), len(self.commands)):
            self.launch(name)

    @property
    def lead(self):
        return self.processes["lead"]

    def link(self, far):
        self.links.append(Link(self.folder / f"link{len(self.links)}", far))
        return self.links[-1].address

    def launch(self, name):
        command = [*self.commands[name], *OPTIONS[:2]]
        self.processes[name] = start(*command, log=self.folder / f"{name}.log")

    def harm(self, fault):
        # Short enough to pass unnoticed, or long enough to count as hung.
        seconds = self.chance.choice([0.2, HUNG * 1.3])
        if fault in ("silence", "reset"):
            link = self.chance.choice(self.links)
            link.silence(seconds) if fault == "silence" else link.reset()
            return f"{fault} link"
        name = self.chance.choice([*sorted(self.commands), "lead", "lead-replay"])
        process = self.processes[name]
        if fault == "kill":
            end(process)
            self.launch(name)
        else:
            process.send_signal(signal.SIGSTOP)
            threading.Timer(seconds, process.send_signal, [signal.SIGCONT]).start()
        return f"{fault} {self.commands[name][0]}"

    def tend(self):
        """No role may give up by itself while the run goes on."""
        failed = [name for name, process in self.processes.items() if process.poll()]
        assert not failed or (self.run / "summary.json").exists(), f"{failed} gave up"

    def close(self):
        for process in self.processes.values():
            end(process)
        for link in self.links:
            link.close()


def outcome(run):
    summary = json.loads((run / "summary.json").read_text())
    return (run / "model.apex").read_bytes(), summary["actors"], summary["epochs"], summary["test"]


class Chaos:
    def __init__(self, folder):
        self.prices = folder / "prices.csv"
        apex("synth", "--bars", 700, "--overnight", 0.2, "--out", self.prices)
        self.references = []
        for number, recipe in enumerate(RECIPES):
            run = folder / f"reference{number}"
            done = apex("train", self.prices, "--out", run, *sets(recipe))
            assert done.returncode == 0, done.stderr
            self.references.append(outcome(run))

    def play(self, seed):
        """Returns the faults that struck before the run was over. A failure keeps its folder."""
        chance = random.Random(seed)
        folder = Path(tempfile.mkdtemp(prefix=f"chaos{seed}-"))
        recipe = seed % len(RECIPES)
        rig = (Supervised, Cluster)[seed % 2](folder, self.prices, RECIPES[recipe], chance)
        struck = []

        def over():
            rig.tend()
            return rig.lead.poll() is not None

        try:
            seen = 0
            for number in range(chance.randint(2, 5)):
                # Most faults come just after progress, and some while the roles start.
                if chance.random() < (0.3 if number == 0 else 0.15):
                    time.sleep(chance.uniform(0, 0.6))
                else:
                    eventually(lambda seen=seen: over() or last_checkpoint(rig.run) > seen)
                    time.sleep(chance.uniform(0, 0.05))
                if over() or (rig.run / "model.apex").exists():
                    break
                struck += filter(None, [rig.harm(chance.choice(rig.faults))])
                seen = last_checkpoint(rig.run)
            eventually(over)
            assert rig.lead.returncode == 0, f"exit status {rig.lead.returncode}"
            assert outcome(rig.run) == self.references[recipe], "the result differs"
        except (AssertionError, TimeoutError) as error:
            raise AssertionError(f"seed {seed}, after {struck}: {error}; see {folder}") from None
        finally:
            rig.close()
        shutil.rmtree(folder)
        return struck


def main(schedules=200, first=0):
    faults, failures = collections.Counter(), 0
    with tempfile.TemporaryDirectory() as folder, concurrent.futures.ThreadPoolExecutor(2) as pool:
        chaos = Chaos(Path(folder))
        for played in [pool.submit(chaos.play, seed) for seed in range(first, first + schedules)]:
            if played.exception():
                failures += 1
                print(played.exception(), flush=True)
            else:
                faults.update(played.result())
    for fault, count in sorted(faults.items()):
        print(f"{count:5} {fault}")
    print(f"{schedules - failures} of {schedules} runs ended with the reference bytes")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
