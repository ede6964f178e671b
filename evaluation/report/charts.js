// Draws `data`, which evaluation/report/charts.cc and report.cc make.
const COLORS = {
  strategy: "#1565c0", buy_and_hold: "#37474f", long_every_day: "#8e24aa", moving_average: "#ef6c00",
  random_timing: "#26a69a", cash: "#b0bec5",
  swing: "#1565c0", full: "#1565c0", long_short: "#8e24aa", only_long: "#177245", only_short: "#b3261e",
};
const PERCENT = { tickformat: ".3~%", hoverformat: ".2%" };

const label = (key) => key[0].toUpperCase() + key.slice(1).replace("ong_short", "ong+short").replaceAll("_", " ");

function draw(id, traces, layout = {}) {
  if (!document.getElementById(id)) return;
  const axis = { gridcolor: "#edf0f4", zerolinecolor: "#cfd6df", automargin: true };
  Plotly.newPlot(id, traces, {
    margin: { l: 8, r: 8, t: 8, b: 8 },
    font: { family: "system-ui, sans-serif", size: 12 },
    legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom" },
    hovermode: "x unified",
    dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",  // A finger scrolls the page.
    ...layout,
    xaxis: { ...axis, ...layout.xaxis },
    yaxis: { ...axis, ...layout.yaxis },
  }, { responsive: true, displayModeBar: false });
}

const lines = (byName) => Object.entries(byName).map(([name, series], i) => ({
  ...series, name: label(name), mode: "lines", zorder: i === 0 ? 1 : 0,
  line: { color: COLORS[name], width: i === 0 ? 2.2 : 1.2 },
}));

// A logarithmic axis where the values span more than a factor of ten.
function scaleFor(values) {
  const least = Math.min(...values);
  return least > 0 && Math.max(...values) > 10 * least ? { type: "log" } : {};
}

function drawTrades({ price, trades }) {
  const marks = (name, series, symbol, color) =>
    ({ ...series, name, mode: "markers", marker: { symbol, color, size: series.x.length > 200 ? 5 : 8 } });
  draw("trades", [
    { ...price, name: "Close", mode: "lines", line: { color: "#78909c", width: 1.2 } },
    marks("Long", trades.long, "triangle-up", "#177245"),
    marks("Short", trades.short, "triangle-down", "#b3261e"),
    marks("Exit", trades.exit, "circle-open", "#37474f"),
  ], { hovermode: "closest", yaxis: scaleFor(price.y) });
  document.getElementById("trades-note").textContent =
    trades.every > 1 ? `One trade in ${trades.every} is marked; trades.csv has them all.` : "";
}

function drawMonths() {
  if (data.months[0][1] === 0) {
    document.getElementById("months").previousElementSibling.textContent = "Yearly returns";
    draw("months", [{ type: "bar", x: data.months.map((m) => m[0]), y: data.months.map((m) => m[2]) }], { yaxis: PERCENT });
    return;
  }
  const years = [...new Set(data.months.map((m) => m[0]))];
  const z = years.map(() => Array(12).fill(null));
  for (const [year, month, change] of data.months) z[years.indexOf(year)][month - 1] = change;
  const element = document.getElementById("months");
  element.style.height = `${50 + 26 * years.length}px`;
  draw("months", [{
    type: "heatmap", z, y: years.map(String), x: "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" "),
    colorscale: [[0, "#e5736b"], [0.5, "#f7f8fa"], [1, "#52b383"]], zmid: 0, showscale: false, xgap: 2, ygap: 2,
    text: z.map((row) => row.map((v) => (v === null ? "" : (100 * v).toFixed(1) + "%"))),
    texttemplate: element.clientWidth > 600 ? "%{text}" : "", hoverongaps: false,
    hovertemplate: "%{x} %{y}: %{text}<extra></extra>",
  }], { hovermode: "closest", xaxis: { showgrid: false }, yaxis: { type: "category", autorange: "reversed", showgrid: false } });
}

function drawThresholds() {
  const kinds = [...new Set(data.ensembles.map((e) => e.kind))];
  draw("thresholds", kinds.map((kind) => {
    const rows = data.ensembles.filter((e) => e.kind === kind);
    return { name: label(kind), x: rows.map((e) => e.threshold), y: rows.map((e) => e.total_return), line: { color: COLORS[kind] } };
  }), { xaxis: { tickformat: ".0%", dtick: 0.1 }, yaxis: { ...PERCENT, rangemode: "tozero" } });
}

function drawWalks() {
  const bars = (name, key) => ({
    type: "bar", name: label(name), marker: { color: COLORS[name] },
    x: data.walks.map((w) => w.test.first), y: data.walks.map((w) => w[key]),
  });
  draw("walks", [bars("strategy", "total_return"), bars("buy_and_hold", "buy_and_hold_return")], { yaxis: PERCENT });
}

function drawEpochs(id, key, title) {
  const x = data.epochs.map((_, i) => i + 1);
  const part = (name) => ({ x, name, y: data.epochs.map((e) => e[key][name]), mode: "lines" });
  draw(id, [
    { ...part("lowest"), line: { width: 0 } },
    { ...part("highest"), line: { width: 0 }, fill: "tonexty", fillcolor: "#1565c026" },
    { ...part("mean"), mode: "lines+markers", marker: { size: 4 }, line: { color: COLORS.strategy } },
  ], { showlegend: false, xaxis: { title: { text: "Epoch" } }, yaxis: { title: { text: title } } });
}

draw("equity", lines(data.equity), { yaxis: scaleFor(Object.values(data.equity).flatMap((s) => s.y)) });
draw("drawdown", lines(data.drawdown), { yaxis: PERCENT });
drawTrades(data.markets[0]);
document.getElementById("symbol")?.addEventListener("change", (e) => drawTrades(data.markets[e.target.selectedIndex]));
drawMonths();
draw("sortino", lines(data.sortino));
document.getElementById("sortino-note").textContent =
  `Yearly, over the last ${data.sortino_window.toLocaleString("en")} bars. A gap is a stretch with no loss.`;
drawThresholds();
drawWalks();
drawEpochs("td-error", "td_error", "TD error in training");
drawEpochs("validation", "validation_return", "Log return in validation");
