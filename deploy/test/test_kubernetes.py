import json
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from monitoring import METRICS_URL, Prometheus, progress
from support import (
    DEMO_PRICES,
    ROOT,
    SEARCH,
    WITH_GRAFANA,
    digest,
    image,
    run,
    search_options,
    unique_name,
    wait_until,
)

ROLE = "app.kubernetes.io/component"


class Cluster:
    """A namespace, and a copy of deploy/ to edit as docs/deploy.md says."""

    def __init__(self, folder: Path) -> None:
        self.namespace = unique_name()
        self.folder = folder
        self.deploy = Path(shutil.copytree(ROOT / "deploy", folder / "deploy"))

    def kubectl(self, *arguments: str | Path, check: bool = True) -> str:
        return run("kubectl", f"--namespace={self.namespace}", *arguments, check=check)

    def items(self, *arguments: str) -> list[dict[str, Any]]:
        return list(json.loads(self.kubectl("get", *arguments, "--output=json"))["items"])

    def apply(self, name: str, *patches: dict[str, Any]) -> None:
        """Applies an overlay of deploy/NAME with the images under test."""
        images = {
            "apex-trader": image(),
            "prom/prometheus": os.environ.get("PROMETHEUS_IMAGE"),
            "grafana/grafana": os.environ.get("GRAFANA_IMAGE"),
        }
        overlay = {
            "resources": [f"deploy/{name}"],
            "images": [rename(old, new) for old, new in images.items() if new],
            "patches": patches,
        }
        (self.folder / "kustomization.yaml").write_text(json.dumps(overlay))
        self.kubectl("apply", "--kustomize", self.folder)

    def configure(self, settings: str, **variables: str) -> None:
        base = self.deploy / "kubernetes" / "base"
        (base / "settings.toml").write_text(settings)
        text = (base / "run.env").read_text()
        for name, value in variables.items():
            text = re.sub(f"(?m)^{name}=.*", f"{name}={value}", text)
        (base / "run.env").write_text(text)

    def open_volume(self) -> None:
        self.apply("kubernetes/files")
        self.kubectl("wait", "--for=condition=Ready", "pod/apex-files", "--timeout=10m")

    def close_volume(self) -> None:
        self.kubectl("delete", "pod", "apex-files")

    def node_of_volume(self) -> str:
        self.open_volume()
        node = self.kubectl("get", "pod", "apex-files", "--output=jsonpath={.spec.nodeName}")
        self.close_volume()
        return node

    def wait_for_progress(self, least: float) -> None:
        def reached() -> bool:
            wget = ["exec", "job/apex-learner", "--", "wget", "-qO-", METRICS_URL]
            now = progress(self.kubectl(*wget, check=False))
            assert now < 1, "the run ended too soon"
            return now > least

        wait_until(f"the run passes {least}", reached, 600)

    def outcomes(self) -> dict[str, str]:
        """Waits for every Job to end, and gives Complete or the reason that it failed."""
        ended: dict[str, str] = {}

        def all_ended() -> bool:
            jobs = self.items("jobs")
            for job in jobs:
                for condition in job["status"].get("conditions", []):
                    outcome = {"Complete": "Complete", "Failed": condition.get("reason")}
                    if condition["type"] in outcome:
                        ended[job["metadata"]["name"]] = outcome[condition["type"]]
            return len(ended) == len(jobs)

        wait_until("every Job ends", all_ended, 900)
        return ended

    def fetch_and_compare(self, out: str, prices: str, *options: str) -> Path:
        """Copies a run out, and checks its model against that of a plain `apex train`."""
        self.open_volume()
        train = ["apex", "train", prices, "--out", f"{out}-plain", *options]
        self.kubectl("exec", "apex-files", "--", *train)
        here, plain = self.folder / Path(out).name, self.folder / "plain.apex"
        self.kubectl("cp", f"apex-files:{out}", here)
        self.kubectl("cp", f"apex-files:{out}-plain/model.apex", plain)
        self.close_volume()
        assert digest(here / "model.apex") == digest(plain)
        assert (here / "report.html").exists()
        return here

    def prometheus(self) -> Prometheus:
        self.kubectl("rollout", "status", "deployment/apex-prometheus", "--timeout=10m")
        (pod,) = self.items("pods", "--selector=app.kubernetes.io/name=apex-prometheus")
        proxy = f"/api/v1/namespaces/{self.namespace}/pods/{pod['metadata']['name']}:9090/proxy"
        return Prometheus(lambda path: self.kubectl("get", "--raw", proxy + path, check=False))


def rename(old: str, new: str) -> dict[str, str]:
    name, tag = new.rsplit(":", 1) if ":" in new.rsplit("/")[-1] else (new, "latest")
    return {"name": old, "newName": name, "newTag": tag}


def patch(kind: str, names: str, path: str, value: object) -> dict[str, Any]:
    operation = {"op": "add", "path": path, "value": value}
    return {"target": {"kind": kind, "name": names}, "patch": json.dumps([operation])}


def place(jobs: str, operator: str, node: str) -> dict[str, Any]:
    term = {"matchFields": [{"key": "metadata.name", "operator": operator, "values": [node]}]}
    required = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}}
    return patch("Job", jobs, "/spec/template/spec/affinity", {"nodeAffinity": required})


def prefer(jobs: str, node: str) -> dict[str, Any]:
    term = {"matchFields": [{"key": "metadata.name", "operator": "In", "values": [node]}]}
    wish = {
        "preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 100, "preference": term}]
    }
    return patch("Job", jobs, "/spec/template/spec/affinity", {"nodeAffinity": wish})


@pytest.fixture(scope="module")
def namespace(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Cluster]:
    cluster = Cluster(tmp_path_factory.mktemp("kubernetes"))
    cluster.kubectl("create", "namespace", cluster.namespace)
    try:
        restricted = "pod-security.kubernetes.io/enforce=restricted"
        cluster.kubectl("label", "namespace", cluster.namespace, restricted)
        account = ["get", "serviceaccount", "default"]
        wait_until("pods can be made", lambda: cluster.kubectl(*account, check=False))
        cluster.apply("kubernetes/volume")
        cluster.open_volume()
        cluster.kubectl("exec", "apex-files", "--", "apex", "certs", "--out", "/tmp/tls")
        tls = cluster.folder / "tls"
        cluster.kubectl("cp", "apex-files:/tmp/tls", tls)
        cluster.kubectl("create", "secret", "generic", "apex-tls", f"--from-file={tls}")
        cluster.kubectl("cp", DEMO_PRICES, "apex-files:/data/mine.csv.gz")
        cluster.close_volume()
        yield cluster
    finally:
        cluster.kubectl("delete", "namespace", cluster.namespace)


@pytest.fixture
def cluster(namespace: Cluster) -> Iterator[Cluster]:
    yield namespace
    print(namespace.kubectl("get", "jobs,pods", "--output=wide"))
    print(namespace.kubectl("logs", f"--selector={ROLE}", "--prefix", "--tail=30", check=False))
    namespace.kubectl("delete", "jobs,deployments", "--all", "--cascade=foreground")


def test_the_server_accepts_the_gpu_overlay(cluster: Cluster) -> None:
    overlay = cluster.deploy / "kubernetes" / "gpu"
    cluster.kubectl("apply", "--dry-run=server", "--warnings-as-errors", "--kustomize", overlay)


def test_bad_settings_fail_the_lead_and_end_every_job_without_a_second_try(
    cluster: Cluster,
) -> None:
    cluster.configure("[train]\nupdates = -1\n", OUT="/data/bad")
    cluster.apply("kubernetes")
    outcomes = cluster.outcomes()
    assert outcomes.pop("apex-learner") == "PodFailurePolicy"
    assert set(outcomes.values()) == {"Complete"}
    assert len(cluster.items("pods", f"--selector={ROLE}")) == 6
    assert "train.updates" in cluster.kubectl("logs", "job/apex-learner")


def test_deleted_pods_are_replaced_and_the_model_is_the_same(cluster: Cluster) -> None:
    prices, out = "/data/mine.csv.gz", "/data/faults"
    cluster.configure("[train]\nupdates = 40000\n", PRICES=prices, OUT=out, ACTORS="2")
    cluster.apply("kubernetes")
    for role, least in (("actor", 0.05), ("replay", 0.25), ("learner", 0.5)):
        cluster.wait_for_progress(least)
        pod = cluster.items("pods", f"--selector={ROLE}={role}")[0]
        cluster.kubectl("delete", "pod", pod["metadata"]["name"])
    assert set(cluster.outcomes().values()) == {"Complete"}
    same = ["--set=train.updates=40000", "--set=train.actors=2"]
    results = cluster.fetch_and_compare(out, prices, *same)
    assert json.loads((results / "summary.json").read_text())["training"]["restarts"] > 0


def test_a_search_uses_a_further_learner_on_another_node(cluster: Cluster) -> None:
    if sum(not node["spec"].get("taints") for node in cluster.items("nodes")) < 2:
        pytest.skip("the cluster has one node")
    prices, out = "/data/mine.csv.gz", "/data/scale-out"
    cluster.configure(SEARCH.read_text(), PRICES=prices, OUT=out, ACTORS="4")
    node = cluster.node_of_volume()
    cluster.apply(
        "kubernetes/scale-out",
        place("apex-(learner|replay|actor)", "In", node),
        place("apex-further-.*", "NotIn", node),
        patch("Job", ".*learner", "/spec/template/spec/containers/0/resources/limits/cpu", 1),
    )
    assert set(cluster.outcomes().values()) == {"Complete"}
    assert not cluster.items("pods", "--field-selector=status.phase=Failed")
    results = cluster.fetch_and_compare(out, prices, *search_options())
    assert len(json.loads((results / "summary.json").read_text())["search"]["tries"]) == 60
    log = (results / "logs" / "learner.log").read_text()
    trainers = re.findall(r"group \d+ was trained by (\S+)", log)
    assert {name.startswith("apex-further-learner") for name in trainers} == {True, False}


def test_removing_a_run_leaves_the_volume(cluster: Cluster) -> None:
    cluster.configure("", OUT="/data/removed")
    for name in ("kubernetes/scale-out", "kubernetes/files"):
        cluster.apply(name)
        cluster.kubectl("delete", "--kustomize", cluster.folder, "--cascade=foreground")
    cluster.open_volume()
    assert "mine.csv.gz" in cluster.kubectl("exec", "apex-files", "--", "ls", "/data")
    cluster.close_volume()


def test_the_run_survives_a_node_with_actors_and_a_further_learner(cluster: Cluster) -> None:
    stop, start = os.environ.get("APEX_STOP_NODE"), os.environ.get("APEX_START_NODE")
    if not stop or not start:
        pytest.skip("APEX_STOP_NODE and APEX_START_NODE are not set")
    prices, out = "/data/mine.csv.gz", "/data/lost-node"
    settings = "[train]\nupdates = 15000\n[ensemble]\nseeds = 24\n"
    cluster.configure(settings, PRICES=prices, OUT=out, ACTORS="4")
    home = cluster.node_of_volume()
    away = next(n for each in cluster.items("nodes") if (n := each["metadata"]["name"]) != home)
    cluster.apply(
        "kubernetes/scale-out",
        place("apex-learner", "In", home),
        prefer("apex-(replay|actor|further-.*)", away),
        patch("Job", ".*learner", "/spec/template/spec/containers/0/resources/limits/cpu", 1),
        patch("Job", ".*", "/spec/template/spec/containers/0/resources/requests/cpu", "10m"),
    )
    cluster.wait_for_progress(0.1)
    lost = cluster.items("pods", f"--selector={ROLE}", f"--field-selector=spec.nodeName={away}")
    assert {"actor", "further-learner"} <= {pod["metadata"]["labels"][ROLE] for pod in lost}
    run("sh", "-c", stop, "sh", away)
    try:
        cluster.kubectl("wait", "--for=condition=Complete", "job/apex-learner", "--timeout=10m")
        assert len(cluster.items("pods", f"--selector={ROLE}=learner")) == 1
    finally:
        run("sh", "-c", start, "sh", away)
    assert set(cluster.outcomes().values()) == {"Complete"}
    cluster.fetch_and_compare(out, prices, "--set=train.updates=15000", "--set=ensemble.seeds=24")


def test_monitoring(cluster: Cluster) -> None:
    cluster.configure("[train]\nupdates = 400000\n", OUT="/data/watched", ACTORS="4")
    grafanas = patch("Deployment", "apex-grafana", "/spec/replicas", int(WITH_GRAFANA))
    cluster.apply("monitoring", grafanas)
    cluster.kubectl("rollout", "status", "deployment/apex-grafana", "--timeout=10m")
    prometheus = cluster.prometheus()
    cluster.apply("kubernetes")
    prometheus.wait_for_roles(6)
    prometheus.check_dashboard()
    prometheus.check_alerts()
