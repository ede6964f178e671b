import pytest
from rig import apex, end, start


@pytest.fixture(scope="session")
def prices(tmp_path_factory):
    path = tmp_path_factory.mktemp("prices") / "prices.csv"
    assert apex("synth", "--bars", 700, "--out", path).returncode == 0
    return path


@pytest.fixture
def launch(tmp_path):
    """Starts programs that end with the test. Each has its output in `.log`."""
    started = []

    def run(program, *arguments):
        log = tmp_path / f"{len(started)}.log"
        started.append(start(program, *arguments, log=log))
        started[-1].log = log
        return started[-1]

    yield run
    for process in started:
        end(process)
