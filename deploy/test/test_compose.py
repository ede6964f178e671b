import gzip
import json
import os
import shutil
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from monitoring import METRICS_URL, Prometheus, progress
from support import (
    DEMO_PRICES,
    GIVEN_IMAGE,
    ROOT,
    SEARCH,
    WITH_GRAFANA,
    copy_checkout,
    digest,
    image,
    run,
    search_options,
    train_in_image,
    unique_name,
    wait_until,
)

COMPOSE = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
ROLES = ["learner", "replay", "actor"]
LONG = "--set=train.updates=40000"


class Project:
    """Compose in a fresh clone."""

    def __init__(self, folder: Path) -> None:
        self.clone = copy_checkout(folder)
        if os.geteuid() == 0:  # Root would own the results without anything being done for it.
            run("chown", "-R", "1234:1234", self.clone)
        self.run_folder = self.clone / "runs" / "compose"
        self.variables = {
            "COMPOSE_PROJECT_NAME": unique_name(),
            "APEX_IMAGE": image(),
            "PROMETHEUS_PORT": "0",
            "GRAFANA_PORT": "0",
            "COMPOSE_PROGRESS": "quiet",
        }

    def compose(self, *arguments: str, stdin: str = "", check: bool = True) -> str:
        env = self.variables
        return run(*COMPOSE, *arguments, cwd=self.clone, env=env, stdin=stdin, check=check)

    def up(self, *services: str, **variables: str) -> None:
        self.variables |= variables
        self.compose("up", "--detach", *services)

    def containers(self, *services: str) -> list[str]:
        return self.compose("ps", "--all", "--quiet", *services).split()

    def inspect(self, *services: str) -> list[dict[str, Any]]:
        return list(json.loads(run("docker", "inspect", *self.containers(*services))))

    def exit_codes(self) -> set[int]:
        def states() -> list[dict[str, Any]]:
            return [each["State"] for each in self.inspect(*ROLES)]

        wait_until("the roles exit", lambda: all(s["Status"] == "exited" for s in states()), 900)
        return {state["ExitCode"] for state in states()}

    def health(self) -> set[str]:
        return {each["State"]["Health"]["Status"] for each in self.inspect(*ROLES)}

    def restarts(self, *services: str) -> int:
        return sum(each["RestartCount"] for each in self.inspect(*services))

    def metrics(self, service: str) -> str:
        return self.compose("exec", "-T", service, "wget", "-qO-", METRICS_URL, check=False)

    def wait_for_training(self) -> None:
        """Until the learner is seen to move, so that the next fault strikes a run at work."""
        seen = [0.0]

        def moved() -> bool:
            seen.append(progress(self.metrics("learner")))
            assert seen[-1] < 1, "the run ended too soon"
            return 0 < seen[-2] < seen[-1]

        wait_until("the learner trains", moved)

    def signal_role(self, service: str, signal: str) -> None:
        """Signals the role's process, and waits for Docker to restart its container."""
        before = self.restarts(service)
        kill = f"kill -{signal} $(cat /tmp/role.pid)"
        self.compose("exec", "-T", service, "sh", "-c", kill, check=False)
        wait_until(f"{service} is restarted", lambda: self.restarts(service) > before, 90)

    def get(self, service: str, port: int, path: str) -> str:
        address = self.compose("port", service, str(port)).strip()
        assert address.startswith("127.0.0.1:")
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with direct.open(f"http://{address}{path}", timeout=30) as answer:
                return str(answer.read().decode())
        except OSError:
            return ""

    def prometheus(self) -> Prometheus:
        return Prometheus(lambda path: self.get("prometheus", 9090, path))

    def promtool(self, *arguments: str, stdin: str = "") -> None:
        options = ["--rm", "-T", f"--volume={ROOT}/deploy:/deploy:ro", "--entrypoint=promtool"]
        self.compose("run", *options, "prometheus", *arguments, stdin=stdin)

    def summary(self) -> dict[str, Any]:
        return dict(json.loads((self.run_folder / "summary.json").read_text()))

    def model(self) -> str:
        return digest(self.run_folder / "model.apex")


@pytest.fixture
def project(tmp_path: Path) -> Iterator[Project]:
    project = Project(tmp_path / "clone")
    yield project
    print(project.compose("logs", "--tail=15", check=False))
    project.compose("down", "--volumes", "--timeout=1", check=False)


def test_prometheus_configuration_and_alert_rules(project: Project) -> None:
    project.promtool("check", "config", "/deploy/monitoring/prometheus/prometheus.yml")
    project.promtool("check", "rules", "/deploy/monitoring/prometheus/alerts.yml")
    project.promtool("test", "rules", "/deploy/test/alerts_test.yml")


def test_a_fresh_clone_trains_on_the_demo(project: Project) -> None:
    if GIVEN_IMAGE:
        project.up(*ROLES)
    else:  # No image has this name, so Compose has to build it.
        name = unique_name()
        project.up(*ROLES, APEX_IMAGE=name)
        run("docker", "image", "rm", "--force", "--no-prune", name)
    assert project.exit_codes() == {0}
    assert project.restarts(*ROLES) == project.summary()["training"]["restarts"] == 0
    assert project.model() == train_in_image()
    assert (project.run_folder / "report.html").exists()
    results = [project.run_folder.parent, *project.run_folder.parent.rglob("*")]
    assert {each.stat().st_uid for each in results} == {project.clone.stat().st_uid}


def test_bad_settings_end_every_role_and_good_ones_then_train(project: Project) -> None:
    prices = project.clone.parent / "my prices.csv"
    lines = gzip.decompress(DEMO_PRICES.read_bytes()).splitlines(keepends=True)
    prices.write_bytes(b"".join(lines[:3000]))
    settings = project.clone / "mine.toml"
    settings.write_text("[train]\nupdates = -1\n")
    project.up(
        *ROLES,
        APEX_PRICES=f"../{prices.name}",
        APEX_CONFIG=settings.name,
        APEX_OPTIONS="--seed 7",
        APEX_ACTORS="2",
    )
    assert project.exit_codes() == {2}
    assert project.compose("logs", "learner").count("error: ") == 1

    settings.write_text("[train]\nupdates = 300\n")
    project.up(*ROLES)
    assert project.exit_codes() == {0}
    same = ["--seed=7", "--set=train.updates=300", "--set=train.actors=2"]
    assert project.model() == train_in_image(*same, prices=prices)
    assert prices.name in (project.run_folder / "report.html").read_text()


def test_the_example_search(project: Project) -> None:
    project.up(*ROLES, APEX_CONFIG=str(SEARCH.relative_to(ROOT)))
    assert project.exit_codes() == {0}
    assert len(project.summary()["search"]["tries"]) == 60
    assert project.model() == train_in_image(*search_options())


def test_monitoring(project: Project) -> None:
    endless = "--set=train.updates=400000 --set=train.epochs=1000"
    project.up(*ROLES, "prometheus", APEX_OPTIONS=endless)
    prometheus = project.prometheus()
    prometheus.wait_for_roles(6)
    prometheus.wait_for_data("apex_learner_validation_return != 0")
    prometheus.check_dashboard()
    prometheus.check_alerts()
    wait_until("every role is healthy", lambda: project.health() == {"healthy"}, 60)
    for role in ROLES:
        # prometheus-cpp's own series are not ours to name.
        lines = project.metrics(role).splitlines(keepends=True)
        ours = "".join(line for line in lines if "exposer_" not in line)
        assert f'role="{role}"' in ours
        project.promtool("check", "metrics", stdin=ours)


@pytest.mark.skipif(not WITH_GRAFANA, reason="GRAFANA_IMAGE is none")
def test_grafana_has_the_dashboard(project: Project) -> None:
    project.up("prometheus", "grafana")
    dashboard = "/api/dashboards/uid/apex-trader"
    wait_until("it serves the dashboard", lambda: project.get("grafana", 3000, dashboard))
    query = "/api/datasources/proxy/uid/apex-prometheus/api/v1/query?query=1"
    wait_until("it reaches Prometheus", lambda: project.get("grafana", 3000, query))


def test_faults_leave_the_model_as_it_was(project: Project) -> None:
    project.up(*ROLES, APEX_OPTIONS=f"{LONG} --checkpoint-every=1")
    for role in ROLES:
        project.wait_for_training()
        project.signal_role(role, "KILL")

    project.wait_for_training()
    project.signal_role("replay", "STOP")

    # Docker takes both of these to be the user's wish, and undoes neither by itself.
    project.wait_for_training()
    project.compose("kill", "replay")
    project.compose("start", "replay")
    project.wait_for_training()
    actor = project.containers("actor")[0]
    run("docker", "pause", actor)
    time.sleep(40)  # Long enough for the learner to drop it.
    run("docker", "unpause", actor)

    assert project.exit_codes() == {0}
    assert project.summary()["training"]["restarts"] > 0
    assert project.model() == train_in_image(LONG)


def test_64_actors_share_one_replay_server(project: Project) -> None:
    project.up(*ROLES, APEX_ACTORS="64", APEX_PATIENCE="600")
    assert project.exit_codes() == {0}
    assert project.restarts(*ROLES) == 0
    assert sum(actor["transitions"] > 0 for actor in project.summary()["actors"]) == 64
    assert project.model() == train_in_image("--set=train.actors=64")
