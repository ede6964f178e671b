import json
import shutil
from pathlib import Path

from support import DEMO_PRICES, ROOT, copy_checkout, run

CONDA_FORGE = ["--override-channels", "--channel", "conda-forge"]
NOTEBOOK_CELLS = json.loads((ROOT / "examples" / "notebook.ipynb").read_text())["cells"]
NOTEBOOK_CODE = "\n".join(
    "".join(cell["source"]) for cell in NOTEBOOK_CELLS if cell["cell_type"] == "code"
)


def check_trains(prefix: Path, folder: Path) -> None:
    """With no variables, and away from the checkout."""
    folder.mkdir()
    prices = shutil.copy(DEMO_PRICES, folder)
    run("env", "-i", prefix / "bin" / "apex", "train", prices, "--out", "run", cwd=folder)
    assert "Plotly" in (folder / "run" / "report.html").read_text()


def create_environment(prefix: Path, *arguments: str | Path) -> None:
    run(ROOT / "tools" / "conda", "create", "--yes", "--quiet", "--prefix", prefix, *arguments)


def test_make_install(tmp_path: Path) -> None:
    run("make", "install", f"PREFIX={tmp_path}/prefix", cwd=ROOT)
    check_trains(tmp_path / "prefix", tmp_path / "work")


def test_conda_package_from_a_git_url(tmp_path: Path) -> None:
    source = copy_checkout(tmp_path / "source")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for command in ("init", "add --all", "commit --no-gpg-sign --message=test"):
        run(*git, *command.split(), cwd=source)
    tools, channel, prefix = tmp_path / "tools", tmp_path / "channel", tmp_path / "prefix"
    create_environment(tools, *CONDA_FORGE, "rattler-build")
    build = ["build", f"--recipe={ROOT}/deploy/conda", f"--output-dir={channel}"]
    run(tools / "bin" / "rattler-build", *build, env={"APEX_GIT_URL": source.as_uri()})
    shutil.rmtree(source)

    create_environment(prefix, "--channel", channel.as_uri(), *CONDA_FORGE, "apex-trader")
    check_trains(prefix, tmp_path / "work")
    run("env", "-i", prefix / "bin" / "python", "-c", NOTEBOOK_CODE, cwd=tmp_path / "work")
    assert len(list((tmp_path / "work" / "runs").glob("*/report.html"))) >= 2
    (record,) = prefix.glob("conda-meta/apex-trader-*.json")
    version = json.loads(record.read_text())["version"]
    assert version in run(prefix / "bin" / "apex", "--version").split()
    shutil.rmtree(tmp_path)  # pytest would keep these gigabytes.
