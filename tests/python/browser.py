"""Opens a page in Chromium, with no network, and asks it questions."""

import html
import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")

# The script sees the page as `view` and `page`. Its answer comes back in the title.
HARNESS = """<iframe src="%s" width="%d" height="800"></iframe><script>
const pause = () => new Promise((resolve) => setTimeout(resolve, 300));
onload = async () => {
  await pause();
  const view = frames[0], page = view.document;
  const one = (query) => view.document.querySelector(query);
  const all = (query) => [...view.document.querySelectorAll(query)];
  document.title = JSON.stringify(await (async () => { %s })());
};</script>"""


def ask(report, script, width=1280, dark=False):
    with tempfile.TemporaryDirectory() as name:
        harness = Path(name) / "harness.html"
        harness.write_text(HARNESS % (report.as_uri(), width, script))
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
            "--host-resolver-rules=MAP * ~NOTFOUND",
            f"--user-data-dir={name}/profile",
            f"--blink-settings=preferredColorScheme={0 if dark else 1}",
        ]
        flags += ["--no-sandbox"] * (os.geteuid() == 0)
        command = [CHROMIUM, *flags, harness.as_uri()]
        done = subprocess.run(command, capture_output=True, text=True, timeout=200, check=True)
    assert "Uncaught" not in done.stderr, done.stderr
    return json.loads(html.unescape(re.search("<title>(.*)</title>", done.stdout).group(1)))
