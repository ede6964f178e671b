import functools
import hashlib
import http.server
import shutil
import subprocess
import threading
from pathlib import Path

import pytest

TOOL = Path(__file__).resolve().parents[2] / "tools" / "conda"
PROGRAM = b'#!/bin/sh\necho "fetched micromamba: $*"\n'


@pytest.fixture
def fetch(tmp_path):
    """Runs tools/conda with no package manager on PATH, against a local copy of the releases."""
    for folder in ("releases", "bin"):
        (tmp_path / folder).mkdir()
    for name in ("bash", "curl", "dirname", "mkdir", "sha256sum", "chmod", "mv", "rm"):
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    handler = functools.partial(
        http.server.SimpleHTTPRequestHandler, directory=tmp_path / "releases"
    )
    server = http.server.HTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()

    def run(served):
        (tmp_path / "releases" / "micromamba-linux-64").write_bytes(served)
        environment = {
            "PATH": str(tmp_path / "bin"),
            "MICROMAMBA_SHA256": hashlib.sha256(PROGRAM).hexdigest(),
            "APEX_TOOLS": str(tmp_path / "tools"),
            "MICROMAMBA_RELEASES": f"http://127.0.0.1:{server.server_port}",
        }
        return subprocess.run(
            [TOOL, "info"], env=environment, capture_output=True, text=True, check=False
        )

    yield run
    server.shutdown()


def test_a_download_that_matches_its_sum_is_run(fetch):
    assert fetch(PROGRAM).stdout == "fetched micromamba: info\n"


def test_a_download_that_does_not_is_thrown_away(fetch, tmp_path):
    done = fetch(PROGRAM + b"# changed\n")
    assert (done.returncode, done.stdout) == (1, "")
    assert list((tmp_path / "tools").iterdir()) == []


def test_conda_only_installs_the_pinned_micromamba(fetch, tmp_path):
    conda = tmp_path / "bin" / "conda"
    conda.write_text(
        '#!/bin/sh\necho "$*" >&2\nmkdir -p "$5/bin"\n'
        'printf \'#!/bin/sh\\necho "installed: $*"\' >"$5/bin/micromamba"\n'
        'chmod +x "$5/bin/micromamba"\n'
    )
    conda.chmod(0o755)
    done = fetch(b"")
    assert done.stdout == "installed: info\n"
    assert "--override-channels --channel conda-forge micromamba=2.9.0=0" in done.stderr
