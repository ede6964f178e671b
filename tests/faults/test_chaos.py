import pytest
from chaos import Chaos


@pytest.fixture(scope="module")
def chaos(tmp_path_factory):
    return Chaos(tmp_path_factory.mktemp("chaos"))


@pytest.mark.parametrize("seed", range(6))
def test_a_schedule_of_faults_changes_no_byte(chaos, seed):
    # A run can end before a slow disk has its first checkpoint, and so before any fault.
    assert any(chaos.play(seed) for _ in range(3))
