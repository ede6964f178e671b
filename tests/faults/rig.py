"""Real processes to do harm to: `apex train`, or roles started by hand behind links that cut."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = Path(os.environ.get("APEX_PROGRAMS", ROOT / "build" / "bin"))
TOOLS = Path(sys.executable).parent


def sets(settings):
    return [f"--set={each}" for each in settings]


def start(program, *arguments, log):
    with Path(log).open("ab") as file:
        command = [PROGRAMS / program, *map(str, arguments)]
        return subprocess.Popen(command, stdout=file, stderr=file, start_new_session=True)


def apex(*arguments):
    command = [PROGRAMS / "apex", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)


def send(pid, number):
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, number)


def end(process):
    """Ends a process from `start`, and its children."""
    if process.poll() is None:
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def children(process, program):
    """The ids of the process's live children that run `program`."""
    found = []
    with contextlib.suppress(OSError):
        for pid in Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split():
            name, state = Path(f"/proc/{pid}/stat").read_text().split()[1:3]
            if name == f"({program})" and state != "Z":
                found.append(int(pid))
    return found


def eventually(holds, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := holds()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s in vain")
        time.sleep(0.005)
    return found


def at_rest(pid):
    """Whether each thread is stopped or dead. A signal waits for a call such as fsync to end."""
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        threads = Path(f"/proc/{pid}/task").glob("*/stat")
        return all(each.read_text().rpartition(") ")[2][0] in "TZ" for each in threads)
    return False


def freeze(pid):
    send(pid, signal.SIGSTOP)
    eventually(lambda: at_rest(pid))


def last_checkpoint(run, *patterns):
    """When such a file was last written, by default a group's cut or result; 0 if none was."""
    latest, folder = 0, run / "checkpoints"
    for file in [each for name in patterns or ("*.cut", "*.done") for each in folder.glob(name)]:
        with contextlib.suppress(OSError):
            latest = max(latest, file.stat().st_mtime_ns)
    return latest


class Link:
    """Forwards one Unix socket to another, until it is cut."""

    def __init__(self, near, far):
        self.address = f"unix:{near}"
        self.far = str(far)
        self.flowing = threading.Event()
        self.flowing.set()
        self.ends = []
        self.listener = socket.socket(socket.AF_UNIX)
        self.listener.bind(str(near))
        self.listener.listen()
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                near, far = self.listener.accept()[0], socket.socket(socket.AF_UNIX)
                if far.connect_ex(self.far) != 0:
                    near.close()
                    far.close()
                    continue
                self.ends += [near, far]
                for pair in ((near, far), (far, near)):
                    threading.Thread(target=self._pump, args=pair, daemon=True).start()

    def _pump(self, source, sink):
        with contextlib.suppress(OSError):
            while (data := source.recv(1 << 18)) and self.flowing.wait():
                sink.sendall(data)
        self.flowing.wait()
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)

    def silence(self, seconds):
        """Nothing passes, and neither end is told."""
        self.flowing.clear()
        threading.Timer(seconds, self.flowing.set).start()

    def reset(self):
        """Breaks every connection, and loses what was on its way."""
        for each in list(self.ends):
            with contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.flowing.set()
        self.ends.append(self.listener)
        self.reset()
        for each in self.ends:
            each.close()
