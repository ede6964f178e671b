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


# The limits make this processor act as older ones, for which MKL opens other libraries.
@pytest.mark.parametrize(
    ("onednn", "mkl"), [("ALL", "AVX512"), ("AVX2", "AVX2"), ("SSE41", "SSE4_2")]
)
def test_gives_the_model_of_the_checkout(onednn: str, mkl: str, tmp_path: Path) -> None:
    limits = {"ONEDNN_MAX_CPU_ISA": onednn, "MKL_ENABLE_INSTRUCTIONS": mkl}
    run(BUILD / "bin" / "apex", "train", DEMO_PRICES, "--out", tmp_path, QUICK, env=limits)
    hint = "if .env is older than the image, delete it and build again"
    assert train_in_image(QUICK, env=limits) == digest(tmp_path / "model.apex"), hint
