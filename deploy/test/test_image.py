from pathlib import Path

import pytest
from support import BUILD, DEMO_PRICES, digest, image, run, train_in_image

QUICK = "--set=train.updates=300"
MAX_BYTES = 1_100_000_000


def test_runs_as_a_user_who_cannot_change_it() -> None:
    script = "id -u; find /opt /usr /etc -user $(id -u) -o -perm -002 ! -type l"
    assert run("docker", "run", "--rm", image(), "sh", "-c", script) == "65532\n"


def test_stays_small() -> None:
    kilobytes = run("docker", "run", "--rm", image(), "du", "-skx", "/").split()[0]
    assert int(kilobytes) * 1024 < MAX_BYTES


# Each limit makes MKL load another of its kernel libraries, as an older processor would.
@pytest.mark.parametrize("limit", ["AVX512", "AVX2", "SSE4_2"])
def test_gives_the_model_of_the_checkout(limit: str, tmp_path: Path) -> None:
    variable = f"MKL_ENABLE_INSTRUCTIONS={limit}"
    run("env", variable, BUILD / "bin" / "apex", "train", DEMO_PRICES, "--out", tmp_path, QUICK)
    hint = "if .env is older than the image, delete it and build again"
    assert train_in_image(QUICK, variable=variable) == digest(tmp_path / "model.apex"), hint
