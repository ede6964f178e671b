from pathlib import Path

import pytest
from support import BUILD, DEMO_PRICES, digest, image, run, train_in_image

MAX_BYTES = 750_000_000


def test_runs_as_a_user_who_cannot_change_it() -> None:
    script = "id -u; find /opt /usr /etc -user $(id -u) -o -perm -002 ! -type l"
    assert run("docker", "run", "--rm", image(), "sh", "-c", script) == "65532\n"


def test_stays_small() -> None:
    kilobytes = run("docker", "run", "--rm", image(), "du", "-skx", "/").split()[0]
    assert int(kilobytes) * 1024 < MAX_BYTES


def test_has_time_zones_and_its_libraries_licences() -> None:
    script = (
        "cd /usr/share && ls -d zoneinfo/America/New_York licenses/libtorch-*/* licenses/mkl-*/*"
    )
    assert "New_York" in run("docker", "run", "--rm", image(), "sh", "-c", script)


# This also shows whether training has come to need a library that the image leaves out.
@pytest.mark.parametrize(
    "settings",
    [
        ["network.twin=true", "train.target_tau=0.1", "train.refit=true"],
        ["market.style=intraday", "market.fill=next_open"],
    ],
)
def test_gives_the_model_of_the_checkout(settings: list[str], tmp_path: Path) -> None:
    options = [f"--set={each}" for each in ["train.updates=300", *settings]]
    run(BUILD / "bin" / "apex", "train", DEMO_PRICES, "--out", tmp_path, *options)
    hint = "if .env-build is older than the image, delete it and build again"
    assert train_in_image(*options) == digest(tmp_path / "model.apex"), hint
