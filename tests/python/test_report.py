import re

import numpy
import pandas
import pytest
from browser import CHROMIUM, ask

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")

LOOK = """const seen = {
  blank: all(".chart").filter((c) => !c.querySelector(".trace, .hm")).map((c) => c.id),
  charts: all(".chart").map((c) => c.id),
  too_wide: all("html, .scroll, .chart").filter((e) => e.scrollWidth > e.clientWidth + 1).length,
  foreign: all("img").length + view.performance.getEntriesByType("resource").length,
  header: one("header").innerText,
  header_bottom: one("header").getBoundingClientRect().bottom,
  text: one("main").innerText,
  background: view.getComputedStyle(page.body).backgroundColor,
  chart_background: one("#equity").layout.paper_bgcolor,
};"""


def check_is_whole(seen):
    assert (seen["blank"], seen["too_wide"], seen["foreign"]) == ([], 0, 0)
    assert seen["header_bottom"] < 800
    assert not re.search(r"undefined|NaN|[-\u2212]0\.0%|long_short|only_long|next_", seen["text"])


def test_a_walk_forward_report_in_the_dark_on_a_phone(apex, train, tmp_path):
    prices = tmp_path / "<img src=x onerror=alert(1)>{{ 7 }}<!--scripts-->.csv"
    header, *rows = apex("synth", "--bars", 2600).splitlines()
    prices.write_text("\n".join([f"Symbol,{header}", *(f"</script><img src=x>,{r}" for r in rows)]))
    run, summary = train(prices, "market.style=intraday", "walk.mode=rolling")
    script = """const [left, right] = one("#walks").data;
        return {...seen, used: all(".used").map((row) => [...row.cells].map((c) => c.textContent)),
                starts: left.x,
                ends: right.x.map((x, i) => Date.parse(x + "Z") + right.width[i])};"""
    seen = ask(run / "report.html", LOOK + script, width=390, dark=True)
    check_is_whole(seen)
    names = "equity drawdown trades costs months sortino thresholds walks td-error validation"
    assert {*names.split(), "response-0"} <= set(seen["charts"])
    assert (seen["background"], seen["chart_background"]) == ("rgb(17, 21, 27)", "#1b212a")

    assert prices.name in seen["header"]
    returns = [
        f"{summary['test'][key]['total_return']:+,.1%}" for key in ("strategy", "buy_and_hold")
    ]
    assert all(each in seen["header"] for each in returns)
    assert [row[1] for row in seen["used"]] == [returns[0]] * 2  # The cost, and the rule.
    assert "No agent diverged, and no process was restarted" in seen["text"]
    tests = [walk["test"] for walk in summary["walks"]]
    assert seen["starts"] == [test["first"] for test in tests]
    assert seen["ends"] == [pandas.Timestamp(test["last"]).value // 10**6 for test in tests]


def test_sixty_years_zoom_together_to_each_days_own_values(apex, tmp_path):
    apex("synth", "--bars", 21900, "--drift", 0.0003, "--out", tmp_path / "p.csv")
    apex("backtest", tmp_path / "p.csv", "--policy=moving_average", "--out", tmp_path / "run")
    script = """const spans = () => ["equity", "drawdown", "trades"]
          .map((id) => one("#" + id)._fullLayout)
          .map(({ xaxis, yaxis }) => [xaxis.range, yaxis.range, yaxis.title.text]);
        const whole = spans(), marks = one("#trades").data[1].text;
        await view.Plotly.relayout(one("#drawdown"), {"xaxis.range": ["2030-03-01", "2030-06-01"]});
        await pause();
        const zoomed = spans(), { x, y } = one("#equity").data[0];
        view.Plotly.Fx.hover(one("#equity"), [{ curveNumber: 0, pointNumber: 5 }]);
        await pause();
        const hover = one("#equity .hoverlayer").textContent;
        one("#reset").click();
        const table = one(".sorts"), best = table.rows[1].cells[5].textContent;
        table.rows[0].cells[5].click();
        table.rows[0].cells[5].click();
        return {...seen, whole, zoomed, reset: spans(), x, y, hover, marks, best,
                worst: table.rows[1].cells[5].textContent};"""
    seen = ask(tmp_path / "run/report.html", LOOK + script)
    check_is_whole(seen)
    assert "Walks" not in seen["text"]
    assert seen["whole"][0][2] == "Equity (log scale)"
    assert [chart[0] for chart in seen["zoomed"]] == [["2030-03-01", "2030-06-01"]] * 3
    assert all(a[1] != b[1] for a, b in zip(seen["zoomed"], seen["whole"], strict=True))
    assert seen["reset"] == seen["whole"]
    equity = pandas.read_csv(tmp_path / "run/equity.csv", index_col="time")["equity"]
    assert seen["x"] == list(equity["2030-02-28":"2030-06-02"].index)
    numpy.testing.assert_allclose(seen["y"], equity[seen["x"]], atol=0.006)
    assert seen["x"][5] in seen["hover"]
    assert f"{seen['y'][5]:,.2f}" in seen["hover"]
    profits = pandas.read_csv(tmp_path / "run/trades.csv")["profit"]
    assert (seen["best"], seen["worst"]) == (f"{profits.max():,.2f}", f"{profits.min():,.2f}")
    assert f"{profits[profits.abs().idxmax()]:+,.2f}" in seen["marks"][0]


def test_each_of_500_symbols_has_its_chart_and_a_return_finds_it(apex, save, tmp_path):
    walks = 100 * numpy.exp(numpy.random.default_rng(1).normal(0, 0.01, (100, 500)).cumsum(axis=0))
    names = [*(f"S{i:03}" for i in range(499)), "Z</option></select><img src=x>"]
    closes = pandas.DataFrame(
        walks, pandas.bdate_range("2020-01-01", periods=100, name="Date"), names
    )
    prices = save(closes.stack().rename_axis(["Date", "Symbol"]).rename("Close"))
    apex("backtest", prices, "--policy=buy_and_hold", "--out", tmp_path / "run")
    script = """one("#symbol").selectedIndex = 499;
        one("#symbol").dispatchEvent(new view.Event("change"));
        const frame = document.querySelector("iframe"), address = view.location.href;
        for (const next of ["about:blank", address]) {
          await new Promise((resolve) => { frame.onload = resolve; frame.src = next; });
        }
        return {...seen, name: one("#symbol").value, close: one("#trades").data[0].y.at(-1),
                equity: one("#symbol-equity").data[0].y.at(-1)};"""
    seen = ask(tmp_path / "run/report.html", LOOK + script, width=390)
    check_is_whole(seen)
    assert "constant in effect" in seen["header"]
    own = pandas.read_csv(tmp_path / "run/symbol_equity.csv").iloc[-1]
    assert seen["name"] == names[-1]
    assert (seen["close"], seen["equity"]) == pytest.approx((walks[-1, -1], own["equity"]))


def test_doubts_head_the_page_and_a_run_on_paper_has_its_own(apex, train, sp500, save):
    frame = pandas.read_csv(sp500, index_col="Date")
    frame = frame.drop(frame.index[4300:4330])
    run, _ = train(save(frame[:-100]), "search.over=features.window=[2,3]")
    seen = ask(run / "report.html", LOOK + "return seen;")
    check_is_whole(seen)
    assert "The prices are in doubt: gaps longer than a holiday" in seen["header"]
    assert "Of 2 tries" in seen["text"]

    apex("paper", save(frame), "--run", run)
    seen = ask(run / "paper/report.html", LOOK + "return seen;", width=390)
    check_is_whole(seen)
    assert "In 100 bars" in seen["header"]
