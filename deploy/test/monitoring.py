"""Checks of a running Prometheus, shared by Compose and Kubernetes."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlencode

from support import ROOT, wait_until

MONITORING = ROOT / "deploy" / "monitoring"
METRICS_URL = "http://127.0.0.1:9464/metrics"


def progress(metrics: str) -> float:
    found = re.search(r"^apex_learner_progress_ratio (\S+)$", metrics, re.MULTILINE)
    return float(found[1]) if found else 0


@dataclass
class Prometheus:
    get: Callable[[str], str]  # From a path to the body of its answer, or "" if there is none.

    def query(self, expression: str) -> list[float]:
        body = self.get("/api/v1/query?" + urlencode({"query": expression}))
        series = json.loads(body)["data"]["result"] if body else []
        return [float(each["value"][1]) for each in series if each["value"][1] != "NaN"]

    def wait_for_roles(self, count: int) -> None:
        wait_until(f"{count} roles are scraped", lambda: self.query("sum(up)") == [count])

    def check_dashboard(self) -> None:
        dashboard = json.loads((MONITORING / "grafana" / "dashboard.json").read_text())
        for panel in dashboard["panels"]:
            for target in panel["targets"]:
                self.wait_for_data(target["expr"].replace("$__rate_interval", "20s"))

    def check_alerts(self) -> None:
        """The rules' own tests feed them made-up series, so a wrong name would pass there."""
        rules = (MONITORING / "prometheus" / "alerts.yml").read_text()
        for metric in set(re.findall(r"apex_\w+", rules)):
            self.wait_for_data(metric)
        groups = json.loads(self.get("/api/v1/rules"))["data"]["groups"]
        assert {rule["health"] for group in groups for rule in group["rules"]} == {"ok"}

    def wait_for_data(self, expression: str) -> None:
        wait_until(f"{expression} has data", lambda: self.query(expression), 30)
