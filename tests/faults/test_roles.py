import json
import os
import re
import shutil
import socket
import ssl
import subprocess
import urllib.error
import urllib.parse
import urllib.request

import pytest
from rig import ROOT, TOOLS, apex, end, eventually, sets

SETTINGS = sets(["train.actors=1", "train.updates=400", "ensemble.seeds=2", "network.hidden=[16]"])
ENDLESS = [*SETTINGS, "--set=train.updates=100000000"]
needs_promtool = pytest.mark.skipif(not shutil.which("promtool"), reason="needs promtool on PATH")


def free_ports(count):
    """The first of `count` ports in a row, below the range that connections are given."""
    for first in range(21000 + os.getpid() % 800 * 10, 30000, count):
        sockets = [socket.socket() for _ in range(count)]
        try:
            for offset, each in enumerate(sockets):
                each.bind(("127.0.0.1", first + offset))
            return first
        except OSError:
            continue
        finally:
            for each in sockets:
                each.close()
    raise OSError("no free ports")


class Site:
    """The addresses of one learner and its replay server."""

    def __init__(self, folder, name):
        self.learner, self.replay = f"unix:{folder}/{name}l", f"unix:{folder}/{name}r"
        self.options = ["--listen", self.learner, "--replay", self.replay]

    def helpers(self, launch, *options):
        return [
            launch("apex-replay", "--listen", self.replay, *options),
            launch("apex-actor", "--learner", self.learner, *options),
        ]


def test_a_further_learner_trains_groups_over_tls_and_changes_no_byte(prices, tmp_path, launch):
    settings = [*SETTINGS, *sets(["train.group_size=1", "ensemble.seeds=300", "train.updates=64"])]
    assert apex("train", prices, "--out", tmp_path / "alone", *settings).returncode == 0
    assert apex("certs", "--out", tmp_path / "tls").returncode == 0
    tls = ["--tls", tmp_path / "tls"]
    home, away = Site(tmp_path, "home"), Site(tmp_path, "away")
    roles = away.helpers(launch, *tls)
    roles.append(launch("apex-learner", "--join", home.learner, *away.options, *tls))
    run = ["--out", tmp_path / "run", "--linger", 1]
    roles.append(launch("apex-learner", prices, *run, *home.options, *settings, *tls))
    # The lead has no helpers of its own until the other learner has done some work.
    log = tmp_path / "run/logs/learner.log"
    eventually(lambda: log.exists() and "was trained by" in log.read_text())
    roles += home.helpers(launch, *tls)
    eventually(lambda: "leased slot" in log.read_text())
    assert [role.wait(90) for role in roles] == [0] * 6
    assert (tmp_path / "run/model.apex").read_bytes() == (
        tmp_path / "alone/model.apex"
    ).read_bytes()


def test_bad_settings_end_every_role_with_status_2(prices, tmp_path, launch):
    home, away = Site(tmp_path, "home"), Site(tmp_path, "away")
    roles = [*home.helpers(launch), *away.helpers(launch)]
    roles.append(launch("apex-learner", "--join", home.learner, *away.options, "--linger", 2))
    run = ["--out", tmp_path / "run", "--set=train.updats=1", "--linger", 5]
    roles.append(launch("apex-learner", prices, *run, *home.options))
    for role in roles:
        assert (role.wait(60), "did you mean train.updates" in role.log.read_text()) == (2, True)


def test_a_peer_that_never_comes_ends_each_role_with_the_cause(prices, tmp_path, launch):
    sites = [Site(tmp_path, name) for name in "abcd"]
    hasty = ["--patience", 2]
    launch("apex-replay", "--listen", sites[1].replay)
    lead = [prices, *SETTINGS, *hasty, "--out"]
    for role, cause in [
        (launch("apex-replay", "--listen", sites[2].replay, *hasty), "no learner has been here"),
        (launch("apex-actor", "--learner", sites[2].learner, *hasty), "no learner answered"),
        (
            launch("apex-learner", "--join", sites[2].learner, *sites[3].options, *hasty),
            "no lead learner answered",
        ),
        (launch("apex-learner", *lead, tmp_path / "a", *sites[0].options), "no replay server"),
        (launch("apex-learner", *lead, tmp_path / "b", *sites[1].options), "only 0 actors"),
    ]:
        assert (role.wait(60), cause in role.log.read_text()) == (1, True), role.log.read_text()


def answers(port, authority, identity):
    """Whether a gRPC server speaks to a client that has the files in `identity`."""
    context = ssl.create_default_context(cafile=authority / "ca.crt")
    context.set_alpn_protocols(["h2"])
    if identity:
        context.load_cert_chain(identity / "tls.crt", identity / "tls.key")
    try:
        with context.wrap_socket(
            socket.create_connection(("127.0.0.1", port), 30), server_hostname="localhost"
        ) as connection:
            connection.sendall(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\4\0\0\0\0\0")
            return connection.recv(9)[3:4] == b"\4"
    except (ssl.SSLError, ConnectionError):
        return False


def test_only_clients_of_the_same_authority_are_served(tmp_path, launch):
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    assert [apex("certs", "--out", each).returncode for each in (ours, theirs, ours)] == [0, 0, 2]
    assert (ours / "tls.key").stat().st_mode & 0o077 == 0
    port = free_ports(1)
    server = launch("apex-replay", "--listen", f"127.0.0.1:{port}", "--tls", ours)
    eventually(lambda: "listening" in server.log.read_text())
    served = [answers(port, ours, identity) for identity in (None, theirs, ours)]
    assert served == [False, False, True]


@pytest.mark.parametrize("program", ["apex-replay", "apex-learner", "apex-actor"])
@pytest.mark.parametrize("flag", ["--listen", "--metrics"])
def test_nothing_listens_beyond_this_machine_without_tls(launch, program, flag):
    role = launch(program, flag, "0.0.0.0:7701")
    assert (role.wait(60), "mutual TLS" in role.log.read_text()) == (2, True)


def page(port, path, host="127.0.0.1"):
    """The status and the text."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(f"http://{host}:{port}{path}", timeout=30) as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, ""
    except OSError:
        return None, ""


def series(port):
    pairs = re.findall(r"^(apex_\S+(?:\{.*\})?) (\S+)$", page(port, "/metrics")[1], re.MULTILINE)
    return {name: float(value) for name, value in pairs}


def test_an_actor_is_healthy_before_it_is_ready(tmp_path, launch):
    port = free_ports(1)
    launch("apex-actor", "--learner", f"unix:{tmp_path}/none", "--metrics", f"127.0.0.1:{port}")
    eventually(lambda: page(port, "/healthz")[0] == 200)
    assert page(port, "/readyz")[0] == 404


def test_metrics_move_and_do_not_grow_with_the_population(prices, tmp_path, launch):
    names = []
    for seeds in (1, 40):
        port = free_ports(3)
        options = ["--out", tmp_path / f"run{seeds}", "--metrics", f"127.0.0.1:{port}"]
        launch("apex", "train", prices, *options, *ENDLESS, f"--set=ensemble.seeds={seeds}")
        eventually(lambda port=port: series(port).get("apex_learner_loss"))
        # Weights are younger in a group's first rounds.
        eventually(lambda port=port: series(port)["apex_learner_weight_age_updates"] == 2 * 128)
        assert [page(port + role, "/readyz")[0] for role in range(3)] == [200] * 3
        # The learner is read first, so the stages before it are ahead.
        learner, replay, actor = (series(port + role) for role in range(3))
        assert 0 < learner["apex_learner_samples_total"] <= replay["apex_replay_sampled_total"]
        assert 0 < replay["apex_replay_inserted_total"] <= actor["apex_actor_transitions_total"]
        assert actor['apex_actor_return{epsilon="0.4"}'] != 0
        assert min(learner[f"apex_learner_{each}"] for each in ("td_error", "gradient_norm")) > 0
        names.append({*learner, *replay, *actor})
    assert names[0] == names[1]


def test_by_default_only_the_owner_can_reach_the_roles(prices, tmp_path, launch, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    replay = launch("apex-replay")
    eventually(lambda: "listening" in replay.log.read_text())
    (folder,) = tmp_path.glob("apex-user-*")
    assert f"listening on unix:{folder}/replay" in replay.log.read_text()
    assert folder.stat().st_mode & 0o077 == 0
    second = launch("apex-replay")
    assert (second.wait(60), "is it in use" in second.log.read_text()) == (1, True)
    lead = launch("apex-learner", prices, "--out", tmp_path / "run", *SETTINGS)
    assert [role.wait(60) for role in (launch("apex-actor"), lead, replay)] == [0, 0, 0]
    folder.chmod(0o777)
    assert launch("apex-actor").wait(60) == 2


def test_a_helper_can_be_asked_to_succeed_when_it_is_dismissed(prices, tmp_path, launch):
    site = Site(tmp_path, "home")
    helpers = site.helpers(launch, "--succeed-when-dismissed")
    run = ["--out", tmp_path / "run", "--set=train.updats=1", "--linger", 3]
    lead = launch("apex-learner", prices, *run, *site.options)
    assert [role.wait(60) for role in (lead, *helpers)] == [2, 0, 0]
    assert launch("apex-actor", "--succeed-when-dismissed", "--tls", tmp_path).wait(60) == 2


def test_probes_are_answered_over_ipv6_too(tmp_path, launch):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6")
    assert apex("certs", "--out", tmp_path / "tls").returncode == 0
    port = free_ports(1)
    nowhere = ["--learner", f"unix:{tmp_path}/none"]
    launch("apex-actor", *nowhere, "--tls", tmp_path / "tls", "--metrics", f"0.0.0.0:{port}")
    eventually(lambda: page(port, "/healthz")[0] == 200)
    assert page(port, "/healthz", "[::1]")[0] == 200


@needs_promtool
def test_every_role_follows_the_conventions_for_metrics(prices, tmp_path, launch):
    port = free_ports(3)
    options = ["--out", tmp_path / "run", "--metrics", f"127.0.0.1:{port}"]
    launch("apex", "train", prices, *options, *ENDLESS)
    eventually(lambda: series(port).get("apex_learner_loss"))
    for role in range(3):
        own = re.sub(r"(?m)^.*exposer_.*\n", "", page(port + role, "/metrics")[1])
        assert "apex_build_info" in own
        subprocess.run(["promtool", "check", "metrics"], input=own, text=True, check=True)


@needs_promtool
def test_the_alerts_pass_their_own_tests():
    subprocess.run(["promtool", "test", "rules", ROOT / "deploy/test/alerts_test.yml"], check=True)


def test_prometheus_notices_a_role_that_dies_and_leaves_its_list(prices, tmp_path, launch):
    port, site = free_ports(4), Site(tmp_path, "home")
    metrics = [["--metrics", f"127.0.0.1:{port + role}"] for role in range(3)]
    launch("apex-learner", prices, "--out", tmp_path / "run", *ENDLESS, *site.options, *metrics[0])
    launch("apex-replay", "--listen", site.replay, *metrics[1])
    actor = launch("apex-actor", "--learner", site.learner, *metrics[2])

    def list_targets(count):
        targets = [{"targets": [address for _, address in metrics[:count]]}]
        (tmp_path / "targets.json").write_text(json.dumps(targets))

    def query(expression):
        text = page(port + 3, "/api/v1/query?" + urllib.parse.urlencode({"query": expression}))[1]
        return [each["metric"] for each in json.loads(text)["data"]["result"]] if text else []

    # A file stands in for DNS, and seconds for minutes.
    rules = (ROOT / "deploy/monitoring/prometheus/alerts.yml").read_text()
    (tmp_path / "alerts.yml").write_text(
        rules.replace("for: 1m", "for: 1s").replace(":5s]", ":1s]")
    )
    discovery = {"job_name": "apex", "file_sd_configs": [{"files": ["targets.json"]}]}
    often = {"scrape_interval": "500ms", "evaluation_interval": "500ms"}
    config = {"global": often, "rule_files": ["alerts.yml"], "scrape_configs": [discovery]}
    (tmp_path / "prometheus.yml").write_text(json.dumps(config))
    list_targets(3)
    files = [f"--config.file={tmp_path}/prometheus.yml", f"--storage.tsdb.path={tmp_path}/data"]
    launch(TOOLS / "prometheus", *files, f"--web.listen-address=127.0.0.1:{port + 3}")
    eventually(lambda: len(query("count_over_time(apex_build_info[1m]) > 5")) == 3)
    assert query("ALERTS") == []
    end(actor)
    list_targets(2)
    eventually(lambda: len(query("up")) == 2)
    (alert,) = eventually(lambda: query('ALERTS{alertstate="firing"}'))
    assert (alert["alertname"], alert["role"]) == ("ApexRoleDown", "actor")
