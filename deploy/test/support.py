"""What the deployment tests share: running commands, waiting, and the image under test."""

import functools
import os
import secrets
import shutil
import subprocess
import time
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("APEX_BUILD", ROOT / "build"))
DEMO_PRICES = BUILD / "assets" / "sp500.csv.gz"
SEARCH = ROOT / "examples" / "search.toml"
GIVEN_IMAGE = os.environ.get("APEX_IMAGE")
WITH_GRAFANA = os.environ.get("GRAFANA_IMAGE") != "none"


def run(
    *command: str | Path,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    stdin: str = "",
    check: bool = True,
) -> str:
    """Returns the command's standard output. Its standard error goes to pytest."""
    done = subprocess.run(
        command,
        cwd=cwd,
        env={**os.environ, **(env or {})},
        input=stdin,
        stdout=subprocess.PIPE,
        text=True,
        check=False,
    )
    assert not check or done.returncode == 0, f"{command} gave {done.returncode}:\n{done.stdout}"
    return done.stdout


def wait_until(what: str, condition: Callable[[], object], seconds: float = 300) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"waited {seconds} s until {what}"
        time.sleep(0.5)


def unique_name() -> str:
    return f"apex-test-{secrets.token_hex(4)}"


def copy_checkout(folder: Path) -> Path:
    """What a fresh clone would hold, had every change been committed."""
    names = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in names.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    return folder


@functools.cache
def image() -> str:
    if GIVEN_IMAGE:
        return GIVEN_IMAGE
    run("docker", "build", "--build-arg", "BASE", "--tag", "apex-trader:test", ROOT)
    return "apex-trader:test"


def train_in_image(*options: str, prices: Path = DEMO_PRICES) -> str:
    """Returns the SHA-256 sum of the model from a plain `apex train`."""
    train = 'apex train "$@" --out /tmp/run >&2 && sha256sum /tmp/run/model.apex'
    inside = f"/prices/{prices.name}"
    container = ["--rm", "--network=none", f"--volume={prices}:{inside}:ro", image()]
    return run("docker", "run", *container, "sh", "-c", train, "sh", inside, *options).split()[0]


def search_options() -> list[str]:
    """The example search, as options of `apex train`."""
    return [f"--set=search.over={tomllib.loads(SEARCH.read_text())['search']['over']}"]


def digest(file: Path) -> str:
    return run("sha256sum", file).split()[0]
