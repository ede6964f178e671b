// Draws a run's `data`, which evaluation/report/charts.cc and report.cc make.
const count = (number) => number.toLocaleString("en");
const money = (value) => value.toLocaleString("en", { minimumFractionDigits: 2, maximumFractionDigits: 2, signDisplay: "exceptZero" });
const chosenMarket = () => data.markets[byId("symbol")?.selectedIndex ?? 0];

function equityChart(times, byName) {
  const traces = lines(times, byName);
  return [traces, { yaxis: moneyAxis(traces, "Equity") }];
}

// Marks only the largest trades in view, so that they never run into each other.
function tradesChart() {
  const market = chosenMarket();
  const cut = inView(market.times);
  const price = { x: cut(market.times).map(stamp), y: cut(market.close), name: "Close", mode: "lines", line: { color: tone("soft"), width: 1 } };
  const shown = market.trades
    .map(([entry, exit, side, entryPrice, exitPrice, profit]) => ({ entry, exit, side, entryPrice, exitPrice, profit }))
    .filter((trade) => !zoom || (trade.exit >= zoom[0] && trade.entry <= zoom[1]))
    .sort((a, b) => Math.abs(b.profit) - Math.abs(a.profit))
    .slice(0, Math.max(15, byId("trades").clientWidth / 20));
  const marks = (name, trades, end, symbol, color) => ({
    name, mode: "markers", x: trades.map((trade) => stamp(trade[end])), y: trades.map((trade) => trade[`${end}Price`]),
    marker: { symbol, color: tone(color), size: 9 }, hovertemplate: "%{text}<extra></extra>",
    text: trades.map((t) => `${t.side > 0 ? "Long" : "Short"} from ${stamp(t.entry)} to ${stamp(t.exit)}<br>Profit ${money(t.profit)}`),
  });
  byId("trades-note").textContent = [
    shown.length < market.trade_count ? `Of ${count(market.trade_count)} trades, the largest in view are marked.` : "",
    shown.length > 0 ? "Point at a mark for its profit." : "",
    market.times.length < market.bars ? "The line keeps the peaks and troughs, and not every bar." : "",
  ].join(" ");
  return [[
    price,
    marks("Long", shown.filter((trade) => trade.side > 0), "entry", "triangle-up", "gain"),
    marks("Short", shown.filter((trade) => trade.side < 0), "entry", "triangle-down", "loss"),
    marks("Exit", shown, "exit", "circle-open", "holding"),
  ], { hovermode: "closest", yaxis: { ...moneyAxis([price], "Price"), hoverformat: ",.8~r" } }];
}

function drawMarket() {
  drawOverTime("trades", tradesChart);
  drawOverTime("symbol-equity", () => equityChart(chosenMarket().times, chosenMarket().equity));
}

// Each walk's two bars stand side by side over its test span.
function walksChart() {
  const spans = data.walks.map((walk) => [secondsOf(walk.test.first), secondsOf(walk.test.last)]);
  const bars = (name, key, half) => ({
    type: "bar", name: label(name), marker: { color: colorOf(name) }, y: data.walks.map((walk) => walk[key]),
    x: spans.map(([first, last]) => stamp(first + half * (last - first) / 2)), offset: 0,
    width: spans.map(([first, last]) => 500 * (last - first)),
    customdata: data.walks.map((walk) => `${walk.test.first} to ${walk.test.last}`), hovertemplate: "%{customdata}: %{y}",
  });
  const traces = [bars("strategy", "total_return", 0), bars("buy_and_hold", "buy_and_hold_return", 1)];
  return [traces, { barmode: "overlay", hovermode: "closest", yaxis: PERCENT }];
}

function drawMonths() {
  if (data.months[0][1] === 0) {
    byId("months").previousElementSibling.textContent = "Yearly returns";
    const bars = { type: "bar", name: "", x: data.months.map((m) => m[0]), y: data.months.map((m) => m[2]), marker: { color: tone("strategy") } };
    draw("months", [bars], { yaxis: PERCENT });
    return;
  }
  const years = [...new Set(data.months.map((m) => m[0]))];
  const z = years.map(() => Array(12).fill(null));
  for (const [year, month, change] of data.months) z[years.indexOf(year)][month - 1] = change;
  const percent = (share) => `${Math.round(1000 * share) === 0 ? "0.0" : (100 * share).toFixed(1)}%`;
  byId("months").style.height = `${50 + 26 * years.length}px`;
  draw("months", [{
    type: "heatmap", z, y: years.map(String), x: "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" "),
    colorscale: [[0, "#e5736b"], [0.5, tone("page")], [1, "#52b383"]], zmid: 0, showscale: false, xgap: 2, ygap: 2,
    text: z.map((row) => row.map((share) => (share === null ? "" : percent(share)))),
    texttemplate: byId("months").clientWidth > 600 ? "%{text}" : "", hoverongaps: false,
    hovertemplate: "%{x} %{y}: %{text}<extra></extra>",
  }], { hovermode: "closest", xaxis: { showgrid: false }, yaxis: { type: "category", autorange: "reversed", showgrid: false } });
}

function drawThresholds() {
  const kinds = [...new Set(data.ensembles.map((rule) => rule.kind))];
  const traces = kinds.map((kind) => {
    const rules = data.ensembles.filter((rule) => rule.kind === kind);
    return { name: label(kind), x: rules.map((rule) => rule.threshold), y: rules.map((rule) => rule.total_return), line: { color: colorOf(kind) } };
  });
  const x = traces[0]?.x ?? [];
  traces.push({ name: "The rule used", x, y: x.map(() => data.headline_return), mode: "lines", line: { color: tone("doubt"), dash: "dash" } });
  draw("thresholds", traces, {
    xaxis: { tickformat: ".0%", dtick: 0.1, title: { text: "Votes needed" } },
    yaxis: { ...PERCENT, rangemode: "tozero", title: { text: "Total return" } },
  });
}

function drawCosts() {
  const x = data.costs.map((row) => row.cost_bps);
  const marker = { size: x.map((cost) => (cost === data.cost_used ? 12 : 6)) };
  draw("costs", [{ name: "", x, y: data.costs.map((row) => row.total_return), marker, line: { color: tone("strategy") } }], {
    xaxis: { title: { text: "Cost a side, in basis points" }, zeroline: false },
    yaxis: { ...PERCENT, rangemode: "tozero", title: { text: "Total return" } },
  });
}

function drawEpochs(id, key, title) {
  const x = data.epochs.map((_, i) => i + 1);
  const part = (name) => ({ x, name, y: data.epochs.map((epoch) => epoch[key][name]), mode: "lines" });
  draw(id, [
    { ...part("lowest"), line: { width: 0 } },
    { ...part("highest"), line: { width: 0 }, fill: "tonexty", fillcolor: "#4a90d933" },
    { ...part("mean"), mode: "lines+markers", marker: { size: 4 }, line: { color: tone("strategy") } },
  ], { showlegend: false, xaxis: { title: { text: "Epoch" }, ...(x.length < 10 && { dtick: 1 }) }, yaxis: { title: { text: title }, hoverformat: ".3f" } });
}

// The symbol is kept in the address, so that Back and a reload return to it.
if (byId("symbol")) {
  const names = [...byId("symbol").options].map((option) => option.text);
  byId("symbol").selectedIndex = Math.max(0, names.findIndex((name) => `#${encodeURIComponent(name)}` === location.hash));
  byId("symbol").onchange = () => {
    history.replaceState(null, "", `#${encodeURIComponent(names[byId("symbol").selectedIndex])}`);
    drawMarket();
  };
}
if (data.times.length < data.bars) byId("thinned").textContent = `Of ${count(data.bars)} bars, the peaks and troughs are drawn; equity.csv has them all.`;
byId("sortino-note").textContent = `Yearly, over the last ${count(data.sortino_window)} bars. A gap is a stretch with no loss.`;

show(() => {
  drawOverTime("equity", () => equityChart(data.times, data.equity));
  drawOverTime("drawdown", () => [lines(data.times, data.drawdown), { yaxis: PERCENT }]);
  drawOverTime("sortino", () => [lines(data.times, data.sortino), { yaxis: { hoverformat: ".2f" } }]);
  drawOverTime("walks", walksChart);
  drawMarket();
  data.responses.forEach(({ values, wishes }, i) => draw(`response-${i}`, [{ name: "", x: values, y: wishes, line: { color: tone("strategy") } }], {
    xaxis: { title: { text: "Its value" }, hoverformat: ".3~r", zeroline: false },
    yaxis: { title: { text: "Wish to hold" }, hoverformat: ".3f", rangemode: "tozero" },
  }));
  drawCosts();
  drawMonths();
  drawThresholds();
  drawEpochs("td-error", "td_error", "TD error in training");
  drawEpochs("validation", "validation_return", "Log return in validation");
});
