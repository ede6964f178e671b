// What every page shares: charts that follow the theme and zoom together, and tables that sort.
const byId = (id) => document.getElementById(id);
const tone = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const PERCENT = { tickformat: ".3~%", hoverformat: "+.2%" };
const MONEY = { tickformat: ",.9~r", hoverformat: ",.2f" };

const HUES = {
  long: "#ab47bc", long_every_day: "#ab47bc", long_short: "#ab47bc", momentum: "#d81b60", moving_average: "#ef6c00",
  random_timing: "#26a69a", cash: "#90a4ae",
};
const TONES = { buy_and_hold: "holding", only_long: "gain", only_short: "loss" };
const colorOf = (key) => HUES[key] ?? tone(TONES[key] ?? "strategy");
const NAMES = { long: "Long, same sizing", long_short: "Long and short", swing: "Fixed threshold" };
const label = (key) => NAMES[key] ?? key[0].toUpperCase() + key.slice(1).replaceAll("_", " ");

// Times are seconds on the price file's own clock, so no time zone may touch them.
const stamp = (seconds) => new Date(1000 * seconds).toISOString().slice(0, 16).replace("T", " ").replace(" 00:00", "");
const secondsOf = (text) => Date.parse(text.length > 10 ? `${text.replace(" ", "T")}${text.length === 13 ? ":00" : ""}Z` : text) / 1000;
const HOVER_TIME = data.times.every((time) => time % 86400 === 0) ? "%Y-%m-%d" : "%Y-%m-%d %H:%M";

function draw(id, traces, layout = {}) {
  if (!byId(id)) return;
  const axis = { gridcolor: tone("rule"), zerolinecolor: tone("soft"), automargin: true, fixedrange: true };
  Plotly.react(id, traces, {
    margin: { l: 8, r: 8, t: 8, b: 8 },
    font: { family: "system-ui, sans-serif", size: 12, color: tone("text") },
    paper_bgcolor: tone("card"),
    plot_bgcolor: tone("card"),
    legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom" },
    hovermode: "x unified",
    dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",  // A finger scrolls the page.
    ...layout,
    xaxis: { ...axis, ...layout.xaxis },
    yaxis: { ...axis, ...layout.yaxis },
  }, { responsive: true, displayModeBar: false, showTips: false, doubleClick: false });
}

// Charts over time are drawn again for each zoom from the points in view, so their heights rescale.
let zoom = null;  // From and to, in seconds.
const timeCharts = new Map();

function inView(times) {
  if (!zoom) return (values) => values;
  const first = Math.max(0, times.findIndex((time) => time >= zoom[0]) - 1);
  const last = times.findLastIndex((time) => time <= zoom[1]) + 1;
  return (values) => values.slice(first, last + 1);
}

function setZoom(range) {
  zoom = range;
  byId("reset").hidden = !zoom;
  for (const redraw of timeCharts.values()) redraw();
}

// `make` gives the traces and the layout for the present zoom.
function drawOverTime(id, make) {
  if (!byId(id)) return;
  const redraw = () => {
    const [traces, layout] = make();
    const range = (zoom ?? [data.times[0], data.times.at(-1)]).map(stamp);
    draw(id, traces, { ...layout, xaxis: { type: "date", hoverformat: HOVER_TIME, fixedrange: false, range } });
  };
  redraw();
  if (!timeCharts.has(id)) {
    byId(id).on("plotly_relayout", (change) => {
      const range = change["xaxis.range"] ?? [change["xaxis.range[0]"], change["xaxis.range[1]"]];
      if (range[0] !== undefined) setZoom(range.map(secondsOf));
    });
  }
  timeCharts.set(id, redraw);
}

function lines(times, byName) {
  const cut = inView(times);
  const x = cut(times).map(stamp);
  return Object.entries(byName).map(([name, values], i) => ({
    x, y: cut(values), name: label(name), mode: "lines", zorder: i === 0 ? 1 : 0,
    line: { color: colorOf(name), width: i === 0 ? 2.2 : 1.2 },
  }));
}

// An axis of money, which is logarithmic where the values span more than a factor of ten.
function moneyAxis(traces, title) {
  let [least, most] = [Infinity, -Infinity];
  for (const trace of traces) for (const y of trace.y) [least, most] = [Math.min(least, y), Math.max(most, y)];
  const log = least > 0 && most > 10 * least;
  return { ...MONEY, type: log ? "log" : "linear", title: { text: log ? `${title} (log scale)` : title }, ...(log && { dtick: most > 1000 * least ? 1 : "D2" }) };
}

function sortBy(table, heading) {
  const direction = heading.ariaSort === "descending" ? 1 : -1;
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = direction > 0 ? "ascending" : "descending";
  const text = (row) => row.cells[heading.cellIndex].textContent;
  const number = (row) => Number(text(row).replace(/[,%]| \(chosen\)/g, ""));
  const rows = [...table.tBodies[0].rows];
  const numeric = rows.some((row) => !Number.isNaN(number(row)));
  const order = (a, b) => (numeric ? number(a) - number(b) : text(a).localeCompare(text(b)));
  const missing = (row) => numeric && Number.isNaN(number(row));
  table.tBodies[0].append(...rows.sort((a, b) => missing(a) - missing(b) || direction * order(a, b)));
}

function fitTables() {
  for (const table of document.querySelectorAll(".figures")) {
    table.classList.remove("cards");
    table.classList.toggle("cards", table.offsetWidth > table.parentNode.clientWidth + 1);
  }
}

for (const table of document.querySelectorAll(".figures")) {
  const headings = [...table.rows[0].cells];
  for (const row of table.tBodies[0].rows) {
    row.classList.toggle("used", / \((used|chosen)\)$/.test(row.cells[0].textContent));
    for (const cell of row.cells) cell.dataset.heading = headings[cell.cellIndex].textContent;
  }
  if (!table.classList.contains("sorts")) continue;
  for (const heading of headings) {
    heading.tabIndex = 0;
    heading.onclick = () => sortBy(table, heading);
    heading.onkeydown = (event) => event.key === "Enter" && sortBy(table, heading);
  }
}
fitTables();
addEventListener("resize", fitTables);
byId("reset").onclick = () => setZoom(null);

// A page's own script calls this with what draws all of its charts.
function show(drawAll) {
  drawAll();
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawAll);
}
