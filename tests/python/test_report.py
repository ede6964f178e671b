import html
import os
import re
import shutil
import subprocess

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")

# Frames the report at a given width, and writes what its scripts made of it into the title.
HARNESS = """<iframe src="run/report.html" width="%d" height="800"></iframe><script>
onload = () => setTimeout(() => {
  const page = frames[0].document;
  document.title = [
    [...page.querySelectorAll(".chart")]
      .map((c) => c.id + ":" + !!c.querySelector(".trace, .hm")).join(" "),
    page.documentElement.scrollWidth <= page.documentElement.clientWidth,
    page.querySelector("h1").textContent, page.querySelector(".file").textContent,
    page.querySelectorAll("img").length, frames[0].performance.getEntriesByType("resource").length,
    !!page.querySelector(".flag"),
  ].join("|");
}, 500);</script>"""


def render(folder, width):
    (folder / "harness.html").write_text(HARNESS % width)
    flags = [
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--allow-file-access-from-files",
        "--enable-logging=stderr",
        "--virtual-time-budget=20000",
        "--dump-dom",
    ]
    flags += ["--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={folder / 'profile'}"]
    flags += ["--no-sandbox"] * (os.geteuid() == 0)
    command = [CHROMIUM, *flags, (folder / "harness.html").as_uri()]
    done = subprocess.run(command, capture_output=True, text=True, timeout=200, check=True)
    assert "Uncaught" not in done.stderr
    return html.unescape(re.search("<title>(.*)</title>", done.stdout).group(1)).split("|")


@pytest.mark.parametrize("width", [1280, 375])
def test_every_chart_draws_offline_and_names_stay_text(apex, train, tmp_path, width):
    prices = tmp_path / "<img src=x onerror=alert(1)>{{ 7 }}<!--scripts-->.csv"
    symbol = "</script><img src=x>"
    lines = apex("synth", "--bars", 2600).splitlines()
    prices.write_text(
        "\n".join(["Symbol," + lines[0], *(f"{symbol},{line}" for line in lines[1:])])
    )
    _, summary = train(prices, "market.style=intraday", "walk.mode=rolling")
    charts, fits, verdict, file, images, requests, _ = render(tmp_path, width)
    names = "equity drawdown trades months sortino thresholds walks td-error validation"
    assert charts.split() == [f"{name}:true" for name in names.split()]
    assert (fits, images, requests) == ("true", "0", "0")
    assert verdict.lower() == summary["verdict"].replace("_", " ")
    assert file == f"Apex Trader on {prices.name}"


def test_several_symbols_get_a_table_and_stay_text(apex, train, tmp_path):
    lines = []
    for seed, symbol in enumerate(["A", "</option></select><img src=x>"]):
        header, *rows = apex("synth", "--bars", 500, "--seed", seed).splitlines()
        lines += [f"{symbol},{row}" for row in rows]
    (tmp_path / "two.csv").write_text("\n".join([f"Symbol,{header}", *lines]))
    run, _ = train(tmp_path / "two.csv")
    charts, fits, _, _, images, *_ = render(tmp_path, 375)
    assert ("false" in charts, fits, images) == (False, "true", "0")
    assert (run / "report.html").read_text().count("&lt;/option&gt;") == 2


def test_a_constant_policy_is_flagged(apex, sp500, tmp_path):
    apex("backtest", sp500, "--policy", "buy_and_hold", "--out", tmp_path / "run")
    charts, _, verdict, *_, flagged = render(tmp_path, 1280)
    assert "false" not in charts
    assert (verdict, flagged) == ("No edge", "true")
